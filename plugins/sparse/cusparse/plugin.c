/* cuSPARSE's algorithms for the sparse operations. */
#include "sparse/cusparse/routines.h"

#define VARIANT(op, variant, text, ...)                                                   \
    ASSAY_IMPLEMENTATION(.name = "cusparse." variant, .operation = #op, .summary = text,  \
                         .device = "cuda", .state_size = sizeof(library_context),         \
                         .setup = op##_setup, .run = op##_run, .teardown = context_close, \
                         __VA_ARGS__)
#define ROUTINE(op, variant, text, ...) \
    VARIANT(op, variant, text, .supported_types = ASSAY_FLOAT_TYPES, .data = __VA_ARGS__)
#define METHOD(op, variant, text, ...) ROUTINE(op, variant, text, &(const method){__VA_ARGS__})

static const assay_parameter chunk_tunables[] = {
    ASSAY_PARAMETER(.name = "chunk_fraction",
                    .summary = "Fraction of the products that are computed at once",
                    .kind = ASSAY_REAL, .preset = "0.2", .minimum = 0.001, .maximum = 1),
    ASSAY_END};

static const assay_implementation implementations[] = {
    METHOD(spmv, "csr_alg1", "cusparseSpMV on CSR, algorithm 1", describe_csr,
           CUSPARSE_SPMV_CSR_ALG1),
    METHOD(spmv, "csr_alg2", "cusparseSpMV on CSR, algorithm 2 (deterministic)", describe_csr,
           CUSPARSE_SPMV_CSR_ALG2),
    METHOD(spmv, "csr_transposed", "cusparseSpMV on CSR that setup has transposed", describe_csr,
           CUSPARSE_SPMV_ALG_DEFAULT, ONLY_IN_SETUP),
    METHOD(spmv, "coo_alg1", "cusparseSpMV on COO, algorithm 1", describe_coo,
           CUSPARSE_SPMV_COO_ALG1),
    METHOD(spmv, "coo_alg2", "cusparseSpMV on COO, algorithm 2 (deterministic)", describe_coo,
           CUSPARSE_SPMV_COO_ALG2),
#if HAS_SLICED_ELL
    METHOD(spmv, "sell", "cusparseSpMV on sliced ELL, 32 rows a slice", describe_sliced_ell,
           CUSPARSE_SPMV_SELL_ALG1, IN_SETUP),
#endif
#if HAS_BSR_PRODUCTS
    METHOD(spmv, "bsr", "cusparseSpMV on block CSR, for a matrix of full blocks", describe_bsr,
           CUSPARSE_SPMV_BSR_ALG1, IN_SETUP),
    METHOD(spmm, "bsr", "cusparseSpMM on block CSR, for a matrix of full blocks", describe_bsr,
           CUSPARSE_SPMM_BSR_ALG1, IN_SETUP),
#endif
    METHOD(spmm, "csr_alg1", "cusparseSpMM on CSR, algorithm 1 (suits column-major)", describe_csr,
           CUSPARSE_SPMM_CSR_ALG1),
    METHOD(spmm, "csr_alg2", "cusparseSpMM on CSR, algorithm 2 (suits row-major)", describe_csr,
           CUSPARSE_SPMM_CSR_ALG2),
    VARIANT(spmm, "csr_alg2_f32_output",
            "csr_alg2 into an f32 matrix, which a kernel rounds to 16 bits",
            .data = &(const method){describe_csr, CUSPARSE_SPMM_CSR_ALG2, IN_SETUP, true},
            .supported_types = ASSAY_TYPE_BIT(ASSAY_F16) | ASSAY_TYPE_BIT(ASSAY_BF16)),
    METHOD(spmm, "csr_alg3", "cusparseSpMM on CSR, algorithm 3 (deterministic)", describe_csr,
           CUSPARSE_SPMM_CSR_ALG3, IN_SETUP),
    METHOD(spmm, "csr_transposed", "cusparseSpMM on CSR that setup has transposed", describe_csr,
           CUSPARSE_SPMM_ALG_DEFAULT, ONLY_IN_SETUP),
    METHOD(spmm, "coo_alg1", "cusparseSpMM on COO, algorithm 1", describe_coo,
           CUSPARSE_SPMM_COO_ALG1),
    METHOD(spmm, "coo_alg2", "cusparseSpMM on COO, algorithm 2 (deterministic)", describe_coo,
           CUSPARSE_SPMM_COO_ALG2),
    METHOD(spmm, "coo_alg3", "cusparseSpMM on COO, algorithm 3", describe_coo,
           CUSPARSE_SPMM_COO_ALG3),
    METHOD(spmm, "coo_alg4", "cusparseSpMM on COO, algorithm 4 (suits row-major)", describe_coo,
           CUSPARSE_SPMM_COO_ALG4),
    ROUTINE(sddmm, "csr", "cusparseSDDMM on CSR", NULL),
    METHOD(spgemm, "alg1", "cusparseSpGEMM, algorithm 1 (the default)",
           .algorithm = CUSPARSE_SPGEMM_ALG1),
    METHOD(spgemm, "alg2", "cusparseSpGEMM, algorithm 2 (less memory)",
           .algorithm = CUSPARSE_SPGEMM_ALG2),
    VARIANT(spgemm, "alg3", "cusparseSpGEMM, algorithm 3 (in chunks)",
            .data = &(const method){.algorithm = CUSPARSE_SPGEMM_ALG3}, .tunables = chunk_tunables),
    METHOD(spgemm, "reuse_deterministic", "cusparseSpGEMMreuse, all phases, deterministic",
           .algorithm = CUSPARSE_SPGEMM_CSR_ALG_DETERMINITIC),
    METHOD(spgemm, "reuse_nondeterministic", "cusparseSpGEMMreuse, all phases, nondeterministic",
           .algorithm = CUSPARSE_SPGEMM_CSR_ALG_NONDETERMINITIC),
    METHOD(spsv, "csr", "cusparseSpSV on CSR", describe_csr, CUSPARSE_SPSV_ALG_DEFAULT),
    METHOD(spsv, "csr_transposed", "cusparseSpSV on CSR that setup has transposed", describe_csr,
           CUSPARSE_SPSV_ALG_DEFAULT, ONLY_IN_SETUP),
    ROUTINE(doti, "spvv", "cusparseSpVV", NULL),
    ROUTINE(roti, "rot", "cusparseRot", NULL),
    ROUTINE(dense_nnz, "nnz", "cusparseSnnz and cusparseDnnz", NULL),
    ROUTINE(csr2dense, "sparse_to_dense", "cusparseSparseToDense", NULL),
    ROUTINE(dense2csr, "dense_to_sparse", "cusparseDenseToSparse: analysis and conversion", NULL),
    ROUTINE(csr2coo, "csr2coo", "cusparseXcsr2coo", NULL),
    ROUTINE(csr2csc, "alg1", "cusparseCsr2cscEx2, algorithm 1 (the only one)", NULL),
    ASSAY_END};

static void note_versions(const assay_services *services) {
    int major = 0;
    int minor = 0;
    int patch = 0;
    char text[64];
    cusparseGetProperty(MAJOR_VERSION, &major);
    cusparseGetProperty(MINOR_VERSION, &minor);
    cusparseGetProperty(PATCH_LEVEL, &patch);
    snprintf(text, sizeof text, "%d.%d.%d", major, minor, patch);
    services->note("cusparse", text);
}

ASSAY_PLUGIN(.implementations = implementations, .note_versions = note_versions);
