/* The sparse operations and their parameters. */
#include "sparse/matrix/generators.h"
#include "sparse/ops/edge_cases.h"
#include "sparse/ops/matrix_provider.h"
#include "sparse/ops/operations.h"
#include "sparse/ops/spgemm.h"

#define CHOICE(identifier, text, first, others)                                                 \
    ASSAY_PARAMETER(.name = identifier, .summary = text, .kind = ASSAY_CHOICE, .preset = first, \
                    .choices = first ", " others)
#define SCALAR(identifier, text, value) \
    ASSAY_PARAMETER(.name = identifier, .summary = text, .kind = ASSAY_REAL, .preset = value)

#define MATRIX                                                                                     \
    ASSAY_PARAMETER(.name = "matrix", .summary = "A matrix file or glob, or a generator",          \
                    .kind = ASSAY_INPUT, .generators = matrix_generators),                         \
        ASSAY_PARAMETER(.name = "min_nnz",                                                         \
                        .summary = "Repeat the matrix along the diagonal up to this many entries", \
                        .flags = ASSAY_OPTIONAL)
#define DTYPE CHOICE("dtype", "Type of the values", "f64", "f32")
#define ANY_DTYPE \
    CHOICE("dtype", "Type of the values; f16 and bf16 are summed in f32", "f64", "f32, f16, bf16")
#define DENSE_WIDTH                                                                          \
    ASSAY_PARAMETER(.name = "k", .summary = "Columns of the dense matrices", .preset = "32", \
                    .minimum = 1, .maximum = 1 << 20)
#define ALPHA SCALAR("alpha", "Factor of the product or right-hand side", "1")
#define BETA SCALAR("beta", "Factor of the output's old value", "0")
#define TRANSPOSE                                                                      \
    ASSAY_PARAMETER(.name = "transpose", .summary = "Use the transpose of the matrix", \
                    .kind = ASSAY_BOOLEAN, .preset = "false")
/* In the order of assay_layout. */
#define LAYOUT CHOICE("layout", "Dense matrices are row-major or column-major", "row", "column")

static const assay_parameter spmv_parameters[] = {MATRIX, DTYPE, ALPHA, BETA, TRANSPOSE, ASSAY_END};

static const assay_parameter spmm_parameters[] = {MATRIX,    ANY_DTYPE,   ALPHA,  BETA,
                                                  TRANSPOSE, DENSE_WIDTH, LAYOUT, ASSAY_END};

static const assay_parameter sddmm_parameters[] = {MATRIX, ANY_DTYPE, DENSE_WIDTH, ASSAY_END};

static const assay_parameter typed_parameters[] = {MATRIX, DTYPE, ASSAY_END};

static const assay_parameter spsv_parameters[] = {
    MATRIX,
    DTYPE,
    CHOICE("triangle", "The triangle of the matrix to keep", "lower", "upper"),
    ALPHA,
    TRANSPOSE,
    ASSAY_PARAMETER(.name = "nans", .summary = "NaNs to put in the right-hand side",
                    .flags = ASSAY_OPTIONAL),
    ASSAY_END};

static const assay_parameter vector_parameters[] = {
    ASSAY_PARAMETER(.name = "size", .summary = "Elements of the dense vector", .minimum = 1),
    ASSAY_PARAMETER(.name = "density", .summary = "nnz of the sparse vector, as a fraction of size",
                    .kind = ASSAY_REAL, .preset = "0.25", .maximum = 1),
    DTYPE, ASSAY_END};

static const assay_parameter count_parameters[] = {
    MATRIX, DTYPE, LAYOUT, CHOICE("direction", "Count in each row or each column", "row", "column"),
    ASSAY_END};

static const assay_parameter dense_parameters[] = {MATRIX, DTYPE, LAYOUT, ASSAY_END};

static const assay_parameter structure_parameters[] = {MATRIX, ASSAY_END};

#define OPERATION(identifier, text, table, cases, ...)                                          \
    ASSAY_OPERATION(.name = #identifier, .summary = text, .parameters = table, .checks = cases, \
                    .args_size = sizeof(assay_##identifier), .prepare = identifier##_prepare,   \
                    .generate = identifier##_generate, .reference = identifier##_reference,     \
                    __VA_ARGS__)
#define ON_MATRIX                                                                \
    .facts = "rows, cols, nnz, value_sum", .state_size = sizeof(matrix_operand), \
    .release = operand_release

static const assay_operation operations[] = {
    OPERATION(spmv, "Sparse matrix times vector: y = alpha op(A) x + beta y", spmv_parameters,
              SPMV_CHECKS, ON_MATRIX, .exact = true),
    OPERATION(spmm, "Sparse matrix times dense matrix: C = alpha op(A) B + beta C", spmm_parameters,
              SPMM_CHECKS, ON_MATRIX, .exact = true),
    OPERATION(sddmm, "Sampled dense-dense product: X Y^T at the entries of a matrix",
              sddmm_parameters, SDDMM_CHECKS, ON_MATRIX, .exact = true),
    OPERATION(spgemm, "Sparse times sparse matrix: A A, or A A^T if A is not square",
              typed_parameters, SPGEMM_CHECKS,
              .facts = "rows, cols, nnz, value_sum, products, result_nnz",
              .state_size = sizeof(spgemm_state), .release = spgemm_release, .exact = true),
    OPERATION(spsv, "Sparse triangular solve: op(A) y = alpha x", spsv_parameters, SPSV_CHECKS,
              ON_MATRIX, .exact = true),
    OPERATION(doti, "Dot product of a sparse and a dense vector", vector_parameters, VECTOR_CHECKS,
              .facts = "nnz", .exact = true),
    OPERATION(roti, "Givens rotation of a sparse and a dense vector", vector_parameters,
              VECTOR_CHECKS, .facts = "nnz", .exact = true),
    OPERATION(dense_nnz, "Count the non-zeros in each row or column of a dense matrix",
              count_parameters, DENSE_CHECKS("direction = row, column\n"), ON_MATRIX),
    OPERATION(csr2dense, "Convert CSR to a dense matrix", dense_parameters, CSR2DENSE_CHECKS,
              ON_MATRIX),
    OPERATION(dense2csr, "Convert a dense matrix to CSR", dense_parameters, DENSE_CHECKS(""),
              ON_MATRIX, .normalise = dense2csr_normalise),
    OPERATION(csr2coo, "Expand CSR offsets into the row of each entry", structure_parameters,
              CSR2COO_CHECKS, ON_MATRIX),
    OPERATION(csr2csc, "Convert CSR to CSC, which transposes the matrix", typed_parameters,
              CSR2CSC_CHECKS, ON_MATRIX),
    ASSAY_END};

ASSAY_PLUGIN(.operations = operations, .input_providers = matrix_providers);
