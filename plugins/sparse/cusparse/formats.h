/* Describes a matrix to cuSPARSE in one of its formats, converting it where needed. */
#ifndef SPARSE_CUSPARSE_FORMATS_H
#define SPARSE_CUSPARSE_FORMATS_H

#include "sparse/cusparse/context.h"

/* Describes `a`, in the context's type. */
assay_status create_csr_descriptor(const assay_call *call, const assay_csr *a,
                                   cusparseSpMatDescr_t *descriptor);

/* Sets the context's `matrix`. */
typedef assay_status format_function(assay_call *call, const assay_csr *a);

format_function describe_csr, describe_coo, describe_bsr, describe_sliced_ell;

/* The arguments of both steps of cusparseCsr2cscEx2, from an assay_csr2csc. */
#define CSR2CSC_ARGUMENTS(state, args)                                                         \
    (state)->handle, (args)->a.rows, (args)->a.cols, (args)->a.nnz, (args)->a.values,          \
        (args)->a.offsets, (args)->a.columns, (args)->values, (args)->offsets,                 \
        (args)->row_indices, (state)->type, CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO, \
        CUSPARSE_CSR2CSC_ALG1

/* An implementation's `data`: one algorithm on one format. */
typedef struct method {
    format_function *describe;
    int32_t algorithm;
    enum {
        BY_LIBRARY = 0, /* Each call applies the transpose. */
        IN_SETUP,       /* The format is built from op(A). */
        ONLY_IN_SETUP   /* The same, but skipped without a transpose, where it duplicates another
                           method. */
    } transpose_mode;
    bool has_f32_output; /* For SpMM in f16 and bf16. */
} method;

static inline int32_t get_algorithm(const assay_call *call) {
    return ((const method *)call->data)->algorithm;
}

/* Opens the context, and sets its `matrix` and `operation` for the call's method. */
assay_status context_open_matrix(assay_call *call, assay_type type, const assay_csr *a,
                                 bool transpose);

#endif
