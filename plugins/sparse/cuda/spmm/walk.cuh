/* What the gather and sweep kernels share: a walk through a bundle of single rows that reads both
 * it and B from global memory, and the joining of rows that are split over several bundles. */
#ifndef SPARSE_CUDA_SPMM_WALK_CUH
#define SPARSE_CUDA_SPMM_WALK_CUH

#include "lane.cuh"

/* Counts an arrival, after this warp's earlier writes. The one that finds `last` others resets the
 * count and sees all their writes. Only that one pays for acquiring, which empties L1. */
__device__ inline bool arrive(uint32_t *count, uint32_t last) {
    uint32_t earlier;
    asm volatile("atom.release.gpu.global.inc.u32 %0, [%1], %2;"
                 : "=r"(earlier)
                 : "l"(count), "r"(last)
                 : "memory");
    if (earlier == last) {
#if __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ >= 13
        asm volatile("fence.acquire.gpu;" ::: "memory");
#else
        asm volatile("fence.acq_rel.gpu;" ::: "memory");
#endif
    }
    return earlier == last;
}

/* An atomic addition that nothing waits for. Before a fence, atomicAdd waits for each. */
__device__ inline void add_blindly(float *total, float value) {
    asm volatile("red.relaxed.gpu.global.add.f32 [%0], %1;" ::"l"(total), "f"(value) : "memory");
}

__device__ inline void add_blindly(double *total, double value) {
    asm volatile("red.relaxed.gpu.global.add.f64 [%0], %1;" ::"l"(total), "d"(value) : "memory");
}

/* Loads a chunk's values and its rows of B, and then consumes them. `origin` is this lane's first
 * element in the row of B from which the columns count. */
template <int32_t slot_bits, typename Worker, int32_t steps, typename Consume>
__device__ void multiply_chunk(const Worker &worker, const typename Worker::Value *origin,
                               const int32_t (&words)[steps], const typename Worker::Value *values,
                               Consume consume) {
    using Value = typename Worker::Value;
    const int64_t part_stride = Worker::lane_count * Worker::part_width * worker.b_column_stride();
    Value factors[steps];
    worker.template load_chunk<steps, Source::streamed>(values, factors);
    typename Worker::Row b_rows[steps] = {};
#pragma unroll
    for (int32_t step = 0; step < steps; step++) {
        const auto *b_row = reinterpret_cast<const Value *>(reinterpret_cast<const char *>(origin) +
                                                            int64_t{words[step] >> slot_bits} *
                                                                worker.launch.b_row_bytes);
#pragma unroll
        for (int32_t part = 0; part < Worker::part_count; part++) {
            if (words[step] != no_column && worker.covers(part)) {
                b_rows[step][part] =
                    load<typename Worker::Part, Source::cached>(b_row + part * part_stride);
            }
        }
    }
    /* Stops the compiler from saving registers by waiting for one load before it issues the next.
     */
    __syncwarp();
#pragma unroll
    for (int32_t step = 0; step < steps; step++) {
        consume(words[step], factors[step], b_rows[step]);
    }
}

/* Calls consume(column word, value, this lane's parts of B's row) for each step of a bundle.
 * Columns are read one chunk ahead, so a chunk waits for memory only once. */
template <int32_t slot_bits, Source pattern_source, typename Worker, typename Consume>
__device__ void for_each_entry(const Worker &worker, const spmm_bundle &bundle, int32_t slots,
                               Consume consume) {
    using Value = typename Worker::Value;
    constexpr int32_t groups = Worker::groups;
    constexpr int32_t chunk_items = CHUNK_STEPS * groups;
    const spmm_dense &dense = worker.launch.dense;
    const Value *origin =
        keep(static_cast<const Value *>(dense.b) + int64_t{bundle.origin} * dense.b_row_stride +
             worker.first_column * worker.b_column_stride());
    const int32_t *odd_columns =
        keep(worker.pattern(bundle) + (slots * header_steps * groups + worker.group));
    const Value *odd_values = keep(worker.values(bundle) + worker.group);
    const uint32_t odd_steps = static_cast<uint32_t>(bundle.length) % CHUNK_STEPS;
    const int32_t *columns = keep(worker.first_whole_chunk(odd_columns, odd_steps));
    const Value *values = keep(worker.first_whole_chunk(odd_values, odd_steps));
    int32_t chunks = static_cast<uint32_t>(bundle.length) / CHUNK_STEPS;
    int32_t next_words[CHUNK_STEPS] = {};
    if (chunks > 0) {
        worker.template load_chunk<CHUNK_STEPS, pattern_source>(columns, next_words);
    }
    with_odd_steps(odd_steps, [&](auto steps) {
        int32_t words[steps];
        worker.template load_chunk<steps, pattern_source>(odd_columns, words);
        multiply_chunk<slot_bits>(worker, origin, words, odd_values, consume);
    });
#pragma unroll 1
    for (; chunks > 0; chunks--, values += chunk_items) {
        int32_t words[CHUNK_STEPS];
        memcpy(words, next_words, sizeof words);
        columns += chunk_items;
        if (chunks > 1) {
            worker.template load_chunk<CHUNK_STEPS, pattern_source>(columns, next_words);
        }
        multiply_chunk<slot_bits>(worker, origin, words, values, consume);
    }
}

/* Adds this bundle's sums to those of its split row. The last bundle to do so takes the total,
 * leaves zeros for the next call, and alone returns true. */
template <typename Worker>
__device__ bool join_bundles(const Worker &worker, Header header, typename Worker::Row &sums) {
    using Value = typename Worker::Value;
    const auto &launch = worker.launch;
    const int64_t split = header.split - 1;
    Value *totals = keep(static_cast<Value *>(launch.layout.partial_sums) + split * launch.dense.k +
                         worker.first_column);
    const auto for_each_total = [&](auto visit) {
        Worker::for_each_sum([&](int32_t, int32_t part, int32_t element) {
            if (header.rows > 0 && worker.covers(part, element)) {
                visit(totals + Worker::column_offset(part, element), sums[part].at[element]);
            }
        });
    };
    const uint32_t last = __ldg(&launch.layout.parts[split]) - 1;
    uint32_t *arrivals = &launch.layout.arrivals[split * launch.slices + worker.slice];
    for_each_total([](Value *total, Value &sum) { add_blindly(total, sum); });
    __syncwarp();
    if (!__any_sync(all_lanes, lane_index() == 0 && arrive(arrivals, last))) {
        return false;
    }
    __syncwarp();
    for_each_total([](Value *total, Value &sum) { sum = __ldcg(total); });
    for_each_total([](Value *total, Value &) { __stcg(total, Value{0}); });
    return true;
}

/* Takes a piece's sums to C. The whole warp calls this together. */
template <typename Worker>
__device__ void finish_piece(const Worker &worker, int32_t origin, Header header,
                             typename Worker::Sums &sums) {
    worker.join_groups(header, sums);
    if (header.split == 0 || join_bundles(worker, header, sums[0])) {
        worker.store_panel(origin, header, sums);
    }
}

#endif
