#include "kernels.h"

#include "backends/digest.h"

namespace {

constexpr int block_size = 256;
constexpr int loads_in_flight = 4;
constexpr int line_bytes = 128;

/* Long enough for the global timer's steps, which are aligned to, and short beside a repeat. */
constexpr uint64_t probe_nanoseconds = 4000;

__device__ uint64_t read_nanoseconds() {
    uint64_t now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

/* A block reads 16 KiB, with all its loads in flight at once. The store never happens, but the
 * compiler cannot know that, so the lines that are left in L2 are clean. */
__global__ void read_kernel(uint4 *zeros) {
    const uint4 *first_load =
        zeros + size_t{blockIdx.x} * block_size * loads_in_flight + threadIdx.x;
    uint32_t bits = 0;
#pragma unroll
    for (int i = 0; i < loads_in_flight; i++) {
        const uint4 loaded = __ldcg(first_load + ptrdiff_t{i} * block_size);
        bits |= loaded.x | loaded.y | loaded.z | loaded.w;
    }
    if (bits != 0) {
        zeros->x = 0;
    }
}

__global__ void demote_kernel(assay_span span) {
    const uint64_t step = uint64_t{gridDim.x} * block_size * line_bytes;
    for (uint64_t offset = (uint64_t{blockIdx.x} * block_size + threadIdx.x) * line_bytes;
         offset < span.bytes; offset += step) {
        asm volatile("applypriority.global.L2::evict_normal [%0], 128;" ::"l"(
            static_cast<char *>(span.start) + offset));
    }
}

struct span_table {
    assay_span spans[ASSAY_MOST_DIGESTS];
};

/* A row of the grid takes one span. */
__global__ void digest_kernel(const __grid_constant__ span_table table, uint64_t *results) {
    const assay_span span = table.spans[blockIdx.y];
    const digest_parts parts = split_for_digest(span);
    const auto *pairs =
        reinterpret_cast<const ulonglong2 *>(static_cast<const char *>(span.start) + parts.head);
    const uint64_t first = uint64_t{blockIdx.x} * block_size + threadIdx.x;
    unsigned long long sum = first == 0 ? digest_unaligned_bytes(span, parts) : 0;
#pragma unroll loads_in_flight
    for (uint64_t offset = first; offset < parts.pairs;
         offset += uint64_t{gridDim.x} * block_size) {
        const ulonglong2 pair = pairs[offset];
        sum += digest_word(pair.x, 2 * offset) + digest_word(pair.y, 2 * offset + 1);
    }
    for (int distance = warpSize / 2; distance > 0; distance /= 2) {
        sum += __shfl_down_sync(~0U, sum, distance);
    }
    if (threadIdx.x % warpSize == 0 && sum != 0) {
        atomicAdd(reinterpret_cast<unsigned long long *>(results + blockIdx.y), sum);
    }
}

template <assay_type type>
__device__ bool match_values(const assay_comparison &comparison, uint64_t first, uint64_t step,
                             double *worst_ratio) {
    const void *bounds = comparison.bounds;
    bool matches = true;
#pragma unroll loads_in_flight
    for (uint64_t i = first; i < static_cast<uint64_t>(comparison.count); i += step) {
        const auto index = static_cast<int64_t>(i);
        matches &= assay_match_value(assay_load(type, comparison.expected, index),
                                     assay_load(type, comparison.actual, index),
                                     bounds ? assay_load(type, bounds, index) : 0, worst_ratio);
    }
    return matches;
}

/* Both arrays are aligned to 256 bytes. */
__device__ bool match_bits(const assay_comparison &comparison, uint64_t bytes, uint64_t first,
                           uint64_t step) {
    const uint64_t vector_count = bytes / sizeof(ulonglong2);
    uint64_t differences = 0;
#pragma unroll loads_in_flight
    for (uint64_t i = first; i < vector_count; i += step) {
        const ulonglong2 actual = static_cast<const ulonglong2 *>(comparison.actual)[i];
        const ulonglong2 expected = static_cast<const ulonglong2 *>(comparison.expected)[i];
        differences |= (actual.x ^ expected.x) | (actual.y ^ expected.y);
    }
    const uint64_t tail = vector_count * sizeof(ulonglong2) + first;
    if (tail < bytes) {
        differences |= static_cast<const uint8_t *>(comparison.actual)[tail] ^
                       static_cast<const uint8_t *>(comparison.expected)[tail];
    }
    return differences == 0;
}

/* One kernel serves all types, so that running it once loads it for all. */
__global__ void compare_kernel(const __grid_constant__ assay_comparison comparison, uint64_t bytes,
                               assay_comparison_result *result) {
    const uint64_t first = uint64_t{blockIdx.x} * block_size + threadIdx.x;
    const uint64_t step = uint64_t{gridDim.x} * block_size;
    double worst_ratio = 0;
    bool matches = false;
    if (!comparison.by_value) {
        matches = match_bits(comparison, bytes, first, step);
    } else if (comparison.type == ASSAY_F32) {
        matches = match_values<ASSAY_F32>(comparison, first, step, &worst_ratio);
    } else if (comparison.type == ASSAY_F64) {
        matches = match_values<ASSAY_F64>(comparison, first, step, &worst_ratio);
    } else if (comparison.type == ASSAY_F16) {
        matches = match_values<ASSAY_F16>(comparison, first, step, &worst_ratio);
    } else if (comparison.type == ASSAY_BF16) {
        matches = match_values<ASSAY_BF16>(comparison, first, step, &worst_ratio);
    }
    if (!matches) {
        result->mismatch_count = 1;
    }
    for (int distance = warpSize / 2; distance > 0; distance /= 2) {
        worst_ratio = fmax(worst_ratio, __shfl_down_sync(~0U, worst_ratio, distance));
    }
    /* Non-negative doubles are ordered as their bits are. */
    if (threadIdx.x % warpSize == 0 && worst_ratio > 0) {
        atomicMax(reinterpret_cast<long long *>(&result->worst_error_ratio),
                  __double_as_longlong(worst_ratio));
    }
}

__global__ void hold_kernel(shared_state *shared, uint32_t ticket, uint64_t limit) {
    const uint64_t start = read_nanoseconds();
    while (shared->resumed != ticket) {
        if (read_nanoseconds() - start > limit) {
            shared->expired = ticket;
            __threadfence_system();
            return;
        }
    }
}

__global__ void empty_kernel() {
}

/* Waits for the global timer's first step after `time`, and gives its new value. */
__device__ uint64_t wait_for_tick(uint64_t time) {
    uint64_t now = time;
    while (now <= time) {
        now = read_nanoseconds();
    }
    return now;
}

__global__ void clock_probe_kernel(shared_state *shared) {
    const uint64_t start = wait_for_tick(read_nanoseconds());
    const int64_t cycles = clock64();
    const uint64_t end = wait_for_tick(start + probe_nanoseconds);
    shared->clock_hertz =
        1e9 * static_cast<double>(clock64() - cycles) / static_cast<double>(end - start);
}

unsigned count_blocks(uint64_t bytes, uint64_t bytes_per_thread, int32_t sm_count) {
    const uint64_t needed = bytes / (bytes_per_thread * block_size) + 1;
    const uint64_t resident = uint64_t{8} * sm_count;
    return static_cast<unsigned>(needed < resident ? needed : resident);
}

} // namespace

void launch_read(cudaStream_t stream, assay_span span) {
    const auto blocks =
        static_cast<unsigned>(span.bytes / (sizeof(uint4) * block_size * loads_in_flight));
    read_kernel<<<blocks, block_size, 0, stream>>>(static_cast<uint4 *>(span.start));
}

void launch_demote(cudaStream_t stream, assay_span span, int32_t sm_count) {
    demote_kernel<<<count_blocks(span.bytes, line_bytes, sm_count), block_size, 0, stream>>>(span);
}

void launch_digest(cudaStream_t stream, const assay_span *spans, int32_t count, uint64_t *results,
                   int32_t sm_count) {
    span_table table{};
    uint64_t largest = 0;
    for (int32_t i = 0; i < count; i++) {
        table.spans[i] = spans[i];
        largest = spans[i].bytes > largest ? spans[i].bytes : largest;
    }
    const dim3 grid(count_blocks(largest, sizeof(ulonglong2) * loads_in_flight, sm_count), count);
    digest_kernel<<<grid, block_size, 0, stream>>>(table, results);
}

void launch_compare(cudaStream_t stream, const assay_comparison *comparison,
                    assay_comparison_result *result, int32_t sm_count) {
    const uint64_t bytes = comparison->count * assay_type_size(comparison->type);
    compare_kernel<<<count_blocks(bytes, sizeof(ulonglong2), sm_count), block_size, 0, stream>>>(
        *comparison, bytes, result);
}

void launch_hold(cudaStream_t stream, shared_state *shared, uint32_t ticket, double limit) {
    hold_kernel<<<1, 1, 0, stream>>>(shared, ticket, static_cast<uint64_t>(limit * 1e9));
}

void launch_empty(cudaStream_t stream) {
    empty_kernel<<<1, 1, 0, stream>>>();
}

void launch_clock_probe(cudaStream_t stream, shared_state *shared) {
    clock_probe_kernel<<<1, 1, 0, stream>>>(shared);
}
