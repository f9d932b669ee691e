#include "segmented/cpu/partitions.h"

#include "common/merge_path.h"

enum {
    MAX_PARTITIONS = 512, /* Enough to balance the cores of a large node. */
    MIN_PARTITION_WORK =
        4096, /* Items plus segment ends per partition; amortizes its two binary searches. */
    MIN_PARTITIONS = 8 /* With fewer, a serial loop is faster than waking threads. */
};

static segment_partition find_partition(const assay_segments *in, int64_t from, int64_t to) {
    const int32_t first = merge_path_search(in->offsets, in->segments, from);
    const int32_t end = merge_path_search(in->offsets, in->segments, to);
    return (segment_partition){first, end, (int32_t)(from - first), (int32_t)(to - end)};
}

void run_partitioned(const assay_segments *in, const partition_callbacks *callbacks,
                     const void *job) {
    const int64_t work = (int64_t)in->items + in->segments;
    const int64_t count =
        work / MIN_PARTITION_WORK < MAX_PARTITIONS ? work / MIN_PARTITION_WORK : MAX_PARTITIONS;
    const segment_carry identity = callbacks->reduce(job, 0, 0);
    if (count < MIN_PARTITIONS) {
        callbacks->finish(job, (segment_partition){0, in->segments, 0, in->items}, identity);
        return;
    }
    segment_partition partitions[MAX_PARTITIONS];
    segment_carry carries[MAX_PARTITIONS];
#pragma omp parallel
    {
#pragma omp for schedule(guided)
        for (int64_t i = 0; i < count; i++) {
            partitions[i] = find_partition(in, work * i / count, work * (i + 1) / count);
            const int32_t last_segment_start = in->offsets[partitions[i].end_segment];
            const int32_t first = last_segment_start > partitions[i].first_item
                                      ? last_segment_start
                                      : partitions[i].first_item;
            carries[i] = callbacks->reduce(job, first, partitions[i].end_item);
        }
#pragma omp single
        for (int64_t i = 1; i < count; i++) {
            if (partitions[i].first_segment == partitions[i].end_segment) {
                carries[i] = callbacks->combine(job, carries[i - 1], carries[i]);
            }
        }
#pragma omp for schedule(guided) nowait
        for (int64_t i = 0; i < count; i++) {
            callbacks->finish(job, partitions[i], i == 0 ? identity : carries[i - 1]);
        }
    }
}
