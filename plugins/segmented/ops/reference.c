#include "segmented/ops/reference.h"
#include "common/element.h"
#include "segmented/cpu/partitions.h"
#include "segmented/input/segments.h"

#include <math.h>

typedef struct reference_job {
    assay_segments in;
    int32_t reduction;
    bool inclusive;
    void *out;
    void *bounds;    /* NULL in the exact round and for outputs that must match exactly. */
    bool is_rounded; /* False in the changed rounds, whose sums are exact. */
} reference_job;

static inline segment_carry load_item(const assay_segments *in, int32_t index) {
    const double value = load_element(in->type, in->values, index);
    return (segment_carry){value, fabs(value)};
}

static inline segment_carry get_identity(const reference_job *job) {
    const bool integer = job->in.type == ASSAY_I32;
    switch (job->reduction) {
    case ASSAY_SEGMENT_MIN:
        return (segment_carry){.value = integer ? INT32_MAX : (double)INFINITY};
    case ASSAY_SEGMENT_MAX:
        return (segment_carry){.value = integer ? INT32_MIN : -(double)INFINITY};
    default:
        return (segment_carry){0};
    }
}

static inline segment_carry combine_carries(const void *data, segment_carry left,
                                            segment_carry right) {
    const reference_job *job = data;
    if (job->reduction == ASSAY_SEGMENT_MIN) {
        return (segment_carry){.value = left.value < right.value ? left.value : right.value};
    }
    if (job->reduction == ASSAY_SEGMENT_MAX) {
        return (segment_carry){.value = left.value > right.value ? left.value : right.value};
    }
    const double sum = left.value + right.value;
    if (job->in.type == ASSAY_I32) {
        return (segment_carry){.value = (int32_t)(uint32_t)(int64_t)sum};
    }
    return (segment_carry){sum, left.magnitude + right.magnitude};
}

static inline segment_carry reduce_range(const void *data, int32_t first, int32_t end) {
    const reference_job *job = data;
    segment_carry total = get_identity(job);
    for (int32_t i = first; i < end; i++) {
        total = combine_carries(job, total, load_item(&job->in, i));
    }
    return total;
}

static inline void store_result(const reference_job *job, int32_t index, segment_carry total,
                                int32_t terms) {
    const assay_type type = job->in.type;
    store_element(type, job->out, index, total.value);
    if (job->bounds != NULL) {
        const double bound = job->is_rounded ? assay_sum_bound(type, terms, total.magnitude) : 0;
        store_element(type, job->bounds, index, bound);
    }
}

static void finish_reduce(const void *data, segment_partition partition, segment_carry carry) {
    const reference_job job = *(const reference_job *)data;
    const int32_t *offsets = job.in.offsets;
    int32_t first = partition.first_item;
    for (int32_t segment = partition.first_segment; segment < partition.end_segment; segment++) {
        const int32_t end = offsets[segment + 1];
        store_result(&job, segment, combine_carries(&job, carry, reduce_range(&job, first, end)),
                     end - offsets[segment]);
        carry = get_identity(&job);
        first = end;
    }
}

static void finish_scan(const void *data, segment_partition partition, segment_carry carry) {
    const reference_job job = *(const reference_job *)data;
    int32_t item = partition.first_item;
    for (int32_t segment = partition.first_segment; item < partition.end_item; segment++) {
        const int32_t start = job.in.offsets[segment];
        const int32_t end =
            segment < partition.end_segment ? job.in.offsets[segment + 1] : partition.end_item;
        for (; item < end; item++) {
            const segment_carry next = combine_carries(&job, carry, load_item(&job.in, item));
            store_result(&job, item, job.inclusive ? next : carry, item - start + job.inclusive);
            carry = next;
        }
        carry = get_identity(&job);
    }
}

void reduce_reference(const assay_problem *problem, const void *bounds) {
    const assay_segmented_reduce *args = problem->args;
    reference_job job = {.in = args->in, .reduction = args->reduction, .out = args->out};
    if (bounds != NULL && args->in.type != ASSAY_I32 && args->reduction == ASSAY_SEGMENT_SUM) {
        job.bounds = ((const assay_segmented_reduce *)bounds)->out;
        job.is_rounded = !is_changed_round(problem);
    }
    run_partitioned(&job.in, &(partition_callbacks){reduce_range, combine_carries, finish_reduce},
                    &job);
}

void scan_reference(const assay_problem *problem, const void *bounds) {
    const assay_segmented_scan *args = problem->args;
    reference_job job = {.in = args->in, .inclusive = args->inclusive, .out = args->out};
    if (bounds != NULL && args->in.type != ASSAY_I32) {
        job.bounds = ((const assay_segmented_scan *)bounds)->out;
        job.is_rounded = !is_changed_round(problem);
    }
    run_partitioned(&job.in, &(partition_callbacks){reduce_range, combine_carries, finish_scan},
                    &job);
}
