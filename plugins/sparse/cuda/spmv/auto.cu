/* cuda.auto: surveys the matrix and picks a format for it. */
#include "sparse/cuda/spmv/formats.cuh"
#include "sparse/cuda/spmv/lanes.cuh"

namespace {

/* A sample is about as many consecutive entries as pass through an SM while L1 still holds x. */
constexpr int32_t sample_entries = 16384;
constexpr int32_t most_samples = 128;
constexpr int32_t sample_threads = 1024;

/* Below this many entries a call is a few memory latencies long, and short strips have the fewest.
 */
constexpr int64_t least_streamed_entries = 1 << 20;

/* Panels take longer to start and finish, so short strips last up to here if their blocks are
 * small. */
constexpr int64_t least_scattered_entries = 3 << 19;
constexpr int32_t longest_short_row = 512;

/* Counts the runs in each block's sample, and the sectors of x that it touches. Those are hashed
 * into a bitmap with 16 bits for each entry, so collisions hide at most 3% of them. */
__global__ void __launch_bounds__(sample_threads)
    sample_columns(assay_csr a, int32_t sector_elements, matrix_survey *survey) {
    constexpr int32_t hash_bits = 18;
    constexpr int32_t words = (1 << hash_bits) / 32;
    __shared__ uint32_t seen[words];
    for (int32_t word = threadIdx.x; word < words; word += sample_threads) {
        seen[word] = 0;
    }
    __syncthreads();
    const int32_t *columns = a.columns + int64_t{a.nnz} / gridDim.x * blockIdx.x;
    int32_t sectors = 0;
    int32_t runs = 0;
    for (int32_t entry = threadIdx.x; entry < sample_entries; entry += sample_threads) {
        const uint32_t hash = columns[entry] / sector_elements * 0x9e3779b1U >> (32 - hash_bits);
        const uint32_t bit = 1U << hash % 32;
        sectors += (atomicOr(&seen[hash / 32], bit) & bit) == 0;
        runs += entry == 0 || columns[entry] != columns[entry - 1] + 1;
    }
    sectors = __reduce_add_sync(all_lanes, sectors);
    runs = __reduce_add_sync(all_lanes, runs);
    if (lane_index() == 0) {
        atomicAdd(&survey->sampled_sectors, sectors);
        atomicAdd(&survey->sampled_runs, runs);
        atomicAdd(&survey->sampled_entries, sample_entries / sample_threads * warp_lanes);
    }
}

__global__ void measure_rows(assay_csr a, matrix_survey *survey) {
    int32_t longest = 0;
    int32_t empty = 0;
    for (int64_t row = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; row < a.rows;
         row += int64_t{gridDim.x} * blockDim.x) {
        const int32_t length = a.offsets[row + 1] - a.offsets[row];
        longest = max(longest, length);
        empty += length == 0;
    }
    longest = __reduce_max_sync(all_lanes, longest);
    empty = __reduce_add_sync(all_lanes, empty);
    if (lane_index() == 0) {
        atomicMax(&survey->longest_row, longest);
        atomicAdd(&survey->empty_rows, empty);
    }
}

assay_status take_survey(assay_call *call, const assay_csr &a, size_t value_bytes,
                         matrix_survey *survey) {
    const cudaStream_t stream = assay_stream(call);
    matrix_survey *found = nullptr;
    ASSAY_TRY(device_allocate_zeros(call, &found, 1));
    measure_rows<<<most_samples, sample_threads, 0, stream>>>(a, found);
    const int32_t samples = std::min(a.nnz / sample_entries, most_samples);
    if (samples > 0) {
        const int32_t sector_elements = sector_bytes / value_bytes;
        sample_columns<<<samples, sample_threads, 0, stream>>>(a, sector_elements, found);
    }
    return device_take(call, survey, found);
}

/* Patterns pad every row to the longest and give each a single thread, so rows must be many,
 * the more so the longer they are, and even enough that the padding costs less than 16-bit columns
 * would. */
bool may_suit_patterns(const assay_csr &a, const matrix_survey &survey, size_t value_bytes) {
    const double padded = static_cast<double>(a.rows) * survey.longest_row;
    const int64_t least_rows = int64_t{1024} * std::max(survey.longest_row, 64);
    return a.rows >= least_rows && a.nnz >= least_streamed_entries / 2 &&
           padded * value_bytes <= a.nnz * (value_bytes + 2.0);
}

/* Panels cost two more bytes and an atomic for each entry. That pays where many gathers in row
 * order would miss L1, or where strips would be largely the padding of empty rows. */
spmv_format general_format(const assay_csr &a, const matrix_survey &survey) {
    const int64_t positions = strip_positions(a, survey);
    const bool scattered = survey.scatter() > 1.0 / 3;
    const bool lasts_longer = scattered && survey.longest_row <= longest_short_row;
    if (positions < (lasts_longer ? least_scattered_entries : least_streamed_entries)) {
        return SPMV_FORMAT_SHORT_STRIPS;
    }
    return scattered || survey.empty_rows > a.nnz / 2 || positions > INT32_MAX
               ? SPMV_FORMAT_PANELS
               : SPMV_FORMAT_LONG_STRIPS;
}

template <typename Real>
assay_status plan_format(assay_call *call, const assay_csr &a, spmv_format format, void *state) {
    matrix_survey survey;
    ASSAY_TRY(take_survey(call, a, sizeof(Real), &survey));
    if (format == SPMV_FORMAT_AUTO) {
        if (may_suit_patterns(a, survey, sizeof(Real))) {
            const assay_status status = patterns_setup<Real>(call, a, survey, state);
            if (status != ASSAY_SKIP) {
                return status;
            }
        }
        format = general_format(a, survey);
    }
    format_setup *const setups[] = {short_strips_setup<Real>, long_strips_setup<Real>,
                                    panels_setup<Real>, patterns_setup<Real>};
    return setups[format - SPMV_FORMAT_SHORT_STRIPS](call, a, survey, state);
}

} // namespace

assay_status spmv_plan(assay_call *call, const assay_spmv *args, spmv_format format, void *state) {
    assay_csr a;
    ASSAY_TRY(applied_matrix(call, *args, &a));
    if (a.rows > 0) {
        ASSAY_TRY(args->type == ASSAY_F32 ? plan_format<float>(call, a, format, state)
                                          : plan_format<double>(call, a, format, state));
    }
    if (args->transpose) {
        device_release_csr(call, &a);
    }
    return ASSAY_OK;
}
