/* The textbook CSR kernels, as a yardstick. They read the matrix as it is given. */
#include "sparse/cuda/spmv/plan.cuh"

namespace {

constexpr int32_t block_threads = 256;

/* `Lanes` neighbouring threads stride over one row and add up their sums. One lane is the scalar
 * kernel, whose loads do not coalesce; more lanes coalesce, but idle on short rows. */
template <typename Real, int32_t Lanes>
__global__ void multiply_rows(assay_csr a, operands<Real> dense) {
    const int64_t row = (int64_t{blockIdx.x} * block_threads + threadIdx.x) / Lanes;
    const uint32_t lane = threadIdx.x % Lanes;
    const auto *values = static_cast<const Real *>(a.values);
    Real sum = 0;
    if (row < a.rows) {
        const uint32_t end = a.offsets[row + 1];
        for (uint32_t entry = a.offsets[row] + lane; entry < end; entry += Lanes) {
            sum += __ldg(&values[entry]) * __ldg(&dense.x[__ldg(&a.columns[entry])]);
        }
    }
    for (int32_t distance = Lanes / 2; distance > 0; distance /= 2) {
        sum += __shfl_down_sync(all_lanes, sum, distance, Lanes);
    }
    if (row < a.rows && lane == 0) {
        dense.finish_row(row, sum);
    }
}

template <typename Real, int32_t Lanes>
struct textbook_plan {
    assay_csr matrix;

    void launch(const assay_spmv &args, cudaStream_t stream) const {
        const uint32_t blocks = divide_up(matrix.rows, block_threads / Lanes);
        multiply_rows<Real, Lanes>
            <<<blocks, block_threads, 0, stream>>>(matrix, operands<Real>(args));
    }
};

/* Plans the kernel for `lanes`, a power of two no greater than `Lanes`. */
template <typename Real, int32_t Lanes = warp_lanes>
assay_status plan_lanes(const assay_csr &matrix, int32_t lanes, void *state) {
    if constexpr (Lanes > 1) {
        if (lanes < Lanes) {
            return plan_lanes<Real, Lanes / 2>(matrix, lanes, state);
        }
    }
    return keep_plan(state, textbook_plan<Real, Lanes>{matrix});
}

} // namespace

assay_status spmv_plan_textbook(assay_call *call, const assay_spmv *args, int32_t lanes,
                                void *state) {
    assay_csr matrix;
    ASSAY_TRY(applied_matrix(call, *args, &matrix));
    if (matrix.rows == 0) {
        return ASSAY_OK;
    }
    return args->type == ASSAY_F32 ? plan_lanes<float>(matrix, lanes, state)
                                   : plan_lanes<double>(matrix, lanes, state);
}
