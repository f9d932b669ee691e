/* Merge-path partitioning of segments among threads. A partition has a fixed number of items plus
 * segment ends, so a long segment spans partitions and its partial result is carried across. */
#ifndef SEGMENTED_CPU_PARTITIONS_H
#define SEGMENTED_CPU_PARTITIONS_H

#include <assay/segmented.h>

/* The segments that end in a partition. The first may begin before `first_item`. */
typedef struct segment_partition {
    int32_t first_segment;
    int32_t end_segment;
    int32_t first_item;
    int32_t end_item; /* Items past the last end belong to `end_segment`. */
} segment_partition;

/* The partial result of one segment. */
typedef struct segment_carry {
    double value;     /* Holds any item exactly. */
    double magnitude; /* The sum of their absolute values, where a bound needs it. */
} segment_carry;

/* The callbacks of a partitioned operation. Each receives the caller's `job`. */
typedef struct partition_callbacks {
    /* Reduces items first..end-1; an empty range gives the identity. */
    segment_carry (*reduce)(const void *job, int32_t first, int32_t end);
    segment_carry (*combine)(const void *job, segment_carry left, segment_carry right);
    /* Writes a partition's outputs. `carry` is the reduction of its first segment's earlier items.
     */
    void (*finish)(const void *job, segment_partition partition, segment_carry carry);
} partition_callbacks;

/* Processes all partitions in parallel. The partitioning does not depend on the thread count. */
void run_partitioned(const assay_segments *in, const partition_callbacks *callbacks,
                     const void *job);

#endif
