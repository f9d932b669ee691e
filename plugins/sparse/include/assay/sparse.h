/* The args of the sparse operations. Indices are 32-bit and 0-based. Every `void *` points to
 * elements of `type`: ASSAY_F32 or ASSAY_F64. spmm and sddmm also have ASSAY_F16 and ASSAY_BF16,
 * whose sums must be accumulated in f32 and rounded once. */
#ifndef ASSAY_SPARSE_H
#define ASSAY_SPARSE_H

#include <assay/plugin.h>

/* A matrix in CSR format. Column indices are strictly increasing within a row. */
typedef struct assay_csr {
    int32_t rows;
    int32_t cols;
    int32_t nnz;
    const int32_t *offsets; /* rows + 1 */
    const int32_t *columns; /* nnz */
    const void *values;     /* nnz */
} assay_csr;

/* For an operation of your own: the rows `matrix` and `min_nnz` of its parameter table. */
#define ASSAY_MATRIX_PARAMETERS                                                                    \
    ASSAY_PARAMETER(.name = "matrix", .summary = "A matrix file or glob, or a generator",          \
                    .kind = ASSAY_INPUT, .provider = "sparse"),                                    \
        ASSAY_PARAMETER(.name = "min_nnz",                                                         \
                        .summary = "Repeat the matrix along the diagonal up to this many entries", \
                        .flags = ASSAY_OPTIONAL)

/* In its `prepare`: reads or generates that matrix into `a`, a member of the args, with values of a
 * floating-point `type`. It declares the buffers "offsets", "columns" and "values", which `setup`
 * may analyse, adds their size to `problem->bytes` and reports rows, cols, nnz and value_sum. */
static inline assay_status assay_declare_matrix(assay_problem *problem, assay_csr *a,
                                                assay_type type) {
    return assay_declare_input(problem, "matrix", a, type);
}

/* The order of a dense matrix's elements. There is no padding between rows or columns. */
typedef int32_t assay_layout;
enum { ASSAY_ROW_MAJOR = 0, ASSAY_COLUMN_MAJOR = 1 };

/* spmv: y = alpha op(A) x + beta y, where op(A) is A or its transpose. With beta = 0, y is not
 * read. `setup` may analyse A and convert it to another lossless format; x and y change between
 * calls. */
typedef struct assay_spmv {
    assay_type type;
    assay_csr a;
    bool transpose;
    double alpha;
    double beta;
    const void *x; /* One for each column of op(A). */
    void *y;       /* One for each row of op(A). */
} assay_spmv;

/* spmm: C = alpha op(A) B + beta C, under the same rules as spmv. */
typedef struct assay_spmm {
    assay_type type;
    assay_csr a;
    bool transpose;
    double alpha;
    double beta;
    int32_t k;           /* Columns of B and C. */
    assay_layout layout; /* Of both B and C. */
    const void *b;       /* Columns of op(A), by k. */
    void *c;             /* Rows of op(A), by k. */
} assay_spmm;

/* spsv: solves op(A) y = alpha x. A is square and holds only its triangle, with the whole diagonal:
 * a row's last entry if `lower`, else its first. `setup` may analyse A and convert it to another
 * lossless format. */
typedef struct assay_spsv {
    assay_type type;
    assay_csr a;
    bool lower; /* Which triangle A itself is, before op. */
    bool transpose;
    double alpha;
    const void *x; /* The right-hand side, which may hold NaN. */
    void *y;
} assay_spsv;

/* doti: *result = the sum of values[i] * y[indices[i]]. */
typedef struct assay_doti {
    assay_type type;
    int32_t size;           /* Elements of y. */
    int32_t nnz;            /* Elements of indices and values. */
    const int32_t *indices; /* Ascending and distinct. */
    const void *values;
    const void *y;
    void *result; /* One element, in device memory. */
} assay_doti;

/* roti: a Givens rotation. With v = values[i] and w = y[indices[i]], values[i] becomes c v + s w
 * and y[indices[i]] becomes c w - s v. */
typedef struct assay_roti {
    assay_type type;
    int32_t size;
    int32_t nnz;
    double c;
    double s;
    const int32_t *indices; /* Ascending and distinct. */
    void *values;
    void *y;
} assay_roti;

/* dense_nnz: counts the elements that are not zero in each row or column, and their total. */
typedef struct assay_dense_nnz {
    assay_type type;
    int32_t rows;
    int32_t cols;
    assay_layout layout;
    bool by_column;
    const void *dense;
    int32_t *counts; /* `cols` if by_column, else `rows`. */
    int32_t *total;  /* One element, in device memory. */
} assay_dense_nnz;

/* csr2dense: writes every element of the dense form. A changes between calls. */
typedef struct assay_csr2dense {
    assay_type type;
    assay_csr a;
    assay_layout layout;
    void *dense;
} assay_csr2dense;

/* dense2csr: writes the elements that are not zero as CSR; within a row any order is accepted. The
 * dense matrix changes between calls; only `nnz` is constant. */
typedef struct assay_dense2csr {
    assay_type type;
    int32_t rows;
    int32_t cols;
    int32_t nnz;
    assay_layout layout;
    const void *dense;
    int32_t *offsets; /* rows + 1 */
    int32_t *columns; /* nnz */
    void *values;     /* nnz */
} assay_dense2csr;

/* csr2coo: writes the row of each entry. The offsets change between calls. */
typedef struct assay_csr2coo {
    int32_t rows;
    int32_t nnz;
    const int32_t *offsets; /* rows + 1 */
    int32_t *row_indices;   /* nnz */
} assay_csr2coo;

/* csr2csc: writes A in CSC format, which is the CSR format of its transpose. Explicit zeros are
 * kept. A changes between calls. */
typedef struct assay_csr2csc {
    assay_type type;
    assay_csr a;
    int32_t *offsets;     /* a.cols + 1 */
    int32_t *row_indices; /* a.nnz; strictly increasing within a column. */
    void *values;         /* a.nnz */
} assay_csr2csc;

/* sddmm: for each entry (i, j) of a CSR pattern, its value is the dot product of row i of X and row
 * j of Y. `setup` may analyse the pattern; X and Y change between calls. */
typedef struct assay_sddmm {
    assay_type type;
    int32_t rows;
    int32_t cols;
    int32_t nnz;
    int32_t k;
    const int32_t *offsets; /* rows + 1 */
    const int32_t *columns; /* nnz */
    const void *x;          /* rows by k, row-major. */
    const void *y;          /* cols by k, row-major. */
    void *values;           /* nnz, in the order of `columns`. */
} assay_sddmm;

/* spgemm: C = A B in CSR format, with strictly increasing columns. C has an entry wherever two
 * entries are multiplied, even if its value is zero. A and B change between calls, and so does the
 * size of C. In timed calls B has the structure of A, or of A^T if A is not square. */
typedef struct assay_spgemm {
    assay_type type;
    assay_csr a;
    assay_csr b;
    int32_t *c_offsets; /* a.rows + 1 */
    /* NULL. `run` gets them from assay_allocate_output, as "c_columns" and "c_values". */
    int32_t *c_columns;
    void *c_values;
} assay_spgemm;

#endif
