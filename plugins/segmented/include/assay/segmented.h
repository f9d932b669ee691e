/* The args of the segmented operations: arrays of varying length, contiguous in one buffer. */
#ifndef ASSAY_SEGMENTED_H
#define ASSAY_SEGMENTED_H

#include <assay/plugin.h>

/* Segment s is values[offsets[s]] up to values[offsets[s + 1]], and may be empty. The offsets start
 * at 0 and end at `items`. Offsets and values change between calls; the two counts do not. */
typedef struct assay_segments {
    assay_type type; /* ASSAY_F32, ASSAY_F64 or ASSAY_I32. */
    int32_t items;
    int32_t segments;
    const int32_t *offsets; /* segments + 1 */
    const void *values;     /* items */
} assay_segments;

/* For an operation of your own: the rows `items` and `lengths` of its parameter table. */
#define ASSAY_LENGTHS_PARAMETERS                                                              \
    ASSAY_PARAMETER(.name = "items", .summary = "Items in all segments together, below 2^31", \
                    .flags = ASSAY_ON_DEMAND, .maximum = INT32_MAX),                          \
        ASSAY_PARAMETER(.name = "lengths",                                                    \
                        .summary = "The segments' lengths: a generator or a text file",       \
                        .kind = ASSAY_INPUT, .provider = "segmented")

/* In its `prepare`: reads or generates those segments into `in`, a member of the args, with random
 * values of any `type`. It declares the buffers "offsets" and "values", adds their size to
 * `problem->bytes` and reports the fact `segments`. */
static inline assay_status assay_declare_segments(assay_problem *problem, assay_segments *in,
                                                  assay_type type) {
    return assay_declare_input(problem, "lengths", in, type);
}

/* How segmented_reduce combines items. Integer sums wrap around. */
enum { ASSAY_SEGMENT_SUM = 0, ASSAY_SEGMENT_MIN = 1, ASSAY_SEGMENT_MAX = 2 };

/* segmented_reduce: one result for each segment. An empty segment gives the identity: 0 for a sum,
 * infinity (or INT32_MAX) for min, and minus infinity (or INT32_MIN) for max. */
typedef struct assay_segmented_reduce {
    assay_segments in;
    int32_t reduction; /* ASSAY_SEGMENT_* */
    void *out;         /* segments */
} assay_segmented_reduce;

/* segmented_scan: the prefix sums of each segment. */
typedef struct assay_segmented_scan {
    assay_segments in;
    bool inclusive; /* Whether a sum includes its own item; if not, each segment starts with 0. */
    void *out;      /* items */
} assay_segmented_scan;

/* segmented_sort: each segment in ascending order. There is no NaN; the two zeros are equal, so
 * they may come in any order, but each keeps its sign. */
typedef struct assay_segmented_sort {
    assay_segments in;
    void *out; /* items */
} assay_segmented_sort;

#endif
