#include <assay/cuda.h>
#include <assay/sparse.h>

/* Each block has one thread and its own dense accumulator. Parallelize this further. */
constexpr int32_t block_count = 128;

static __device__ void insert_sorted(int32_t *columns, int32_t length, int32_t column) {
    for (; length > 0 && columns[length - 1] > column; length--) {
        columns[length] = columns[length - 1];
    }
    columns[length] = column;
}

/* Returns the length of a row of C, and writes the row unless `columns` is NULL. marks[j] is the
 * last row that had column j, and sums[j] its value there. */
static __device__ int32_t multiply_row(assay_csr a, assay_csr b, int32_t row, int32_t *marks,
                                       double *sums, int32_t *columns, double *values) {
    int32_t length = 0;
    for (int32_t i = a.offsets[row]; i < a.offsets[row + 1]; i++) {
        for (int32_t j = b.offsets[a.columns[i]]; j < b.offsets[a.columns[i] + 1]; j++) {
            const int32_t column = b.columns[j];
            if (marks[column] != row) {
                marks[column] = row;
                sums[column] = 0;
                if (columns) {
                    insert_sorted(columns, length, column);
                }
                length++;
            }
            sums[column] +=
                static_cast<const double *>(a.values)[i] * static_cast<const double *>(b.values)[j];
        }
    }
    for (int32_t i = 0; columns && i < length; i++) {
        values[i] = sums[columns[i]];
    }
    return length;
}

/* Without `columns`, writes the length of each row to c_offsets[row + 1]. */
static __global__ void kernel(assay_spgemm args, int32_t *marks, double *sums, int32_t *columns,
                              double *values) {
    marks += int64_t{blockIdx.x} * args.b.cols;
    sums += int64_t{blockIdx.x} * args.b.cols;
    memset(marks, -1, sizeof *marks * args.b.cols);
    for (auto row = static_cast<int32_t>(blockIdx.x); row < args.a.rows; row += block_count) {
        if (columns) {
            const int32_t first = args.c_offsets[row];
            multiply_row(args.a, args.b, row, marks, sums, columns + first, values + first);
        } else {
            args.c_offsets[row + 1] =
                multiply_row(args.a, args.b, row, marks, sums, nullptr, nullptr);
        }
    }
}

/* A prefix sum on a single thread. Parallelize this. */
static __global__ void scan_lengths(int32_t *offsets, int32_t rows) {
    offsets[0] = 0;
    for (int32_t row = 0; row < rows; row++) {
        offsets[row + 1] += offsets[row];
    }
}

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const auto *args = static_cast<const assay_spgemm *>(call->args);
    return args->type == ASSAY_F64 ? ASSAY_OK : assay_skip(call->reason, "only f64");
}

/* The timed call. It waits for the size of C, which the allocation needs. */
static assay_status run(assay_call *call) {
    const auto &args = *static_cast<const assay_spgemm *>(call->args);
    cudaStream_t stream = assay_stream(call);
    int32_t nnz = 0;
    int32_t *marks = nullptr;
    double *sums = nullptr;
    int32_t *columns = nullptr;
    double *values = nullptr;
    ASSAY_TRY(assay_allocate_temporary(call, &marks, sizeof *marks * block_count * args.b.cols));
    ASSAY_TRY(assay_allocate_temporary(call, &sums, sizeof *sums * block_count * args.b.cols));
    kernel<<<block_count, 1, 0, stream>>>(args, marks, sums, nullptr, nullptr);
    scan_lengths<<<1, 1, 0, stream>>>(args.c_offsets, args.a.rows);
    ASSAY_TRY_CUDA(call, cudaMemcpyAsync(&nnz, args.c_offsets + args.a.rows, sizeof nnz,
                                         cudaMemcpyDeviceToHost, stream));
    ASSAY_TRY_CUDA(call, cudaStreamSynchronize(stream));
    ASSAY_TRY(assay_allocate_output(call, &columns, "c_columns", nnz));
    ASSAY_TRY(assay_allocate_output(call, &values, "c_values", nnz));
    kernel<<<block_count, 1, 0, stream>>>(args, marks, sums, columns, values);
    return ASSAY_OK;
}
