/* Turns a few columns of B into rows of whole vectors. A stray entry of the matrix then costs one
 * cache line of a column-major B, not a sector for each column; and a row-major B of an odd width
 * is read with wide loads. */
#include "memory.cuh"
#include "spmm.h"

namespace {

constexpr int32_t pack_threads = 256;

/* With this many vectors of a row, a warp reads and writes whole sectors. */
constexpr int32_t run_vectors = 4;

/* A thread writes 16 bytes. A block takes one `run` of vectors in each of its rows. */
template <typename Value>
__global__ void pack_kernel(spmm_dense dense, int32_t row_vectors, int32_t run, void *packed) {
    constexpr int32_t width = VECTOR_BYTES / sizeof(Value);
    const uint32_t runs = (row_vectors + run - 1) / run;
    const int64_t row = int64_t{blockIdx.x / runs} * (pack_threads / run) + threadIdx.x / run;
    const int64_t place = blockIdx.x % runs * run + threadIdx.x % run;
    const int64_t first = place * width;
    if (row >= dense.b_rows || place >= row_vectors) {
        return;
    }
    const Value *own = static_cast<const Value *>(dense.b) + row * dense.b_row_stride;
    Vector<Value, width> vector = {};
#pragma unroll
    for (int32_t element = 0; element < width; element++) {
        if (first + element < dense.k) {
            vector.at[element] = __ldcs(own + (first + element) * dense.b_column_stride);
        }
    }
    static_cast<Vector<Value, width> *>(packed)[row * row_vectors + place] = vector;
}

} // namespace

void spmm_pack(cudaStream_t stream, const spmm_dense *dense, int32_t width, void *packed) {
    const int32_t row_vectors = width * assay_type_size(dense->type) / VECTOR_BYTES;
    const int32_t run = row_vectors > 2 ? run_vectors : row_vectors;
    const auto blocks = static_cast<uint32_t>(divide_up(dense->b_rows, pack_threads / run) *
                                              divide_up(row_vectors, run));
    const auto kernel = dense->type == ASSAY_F32 ? pack_kernel<float> : pack_kernel<double>;
    kernel<<<blocks, pack_threads, 0, stream>>>(*dense, row_vectors, run, packed);
}
