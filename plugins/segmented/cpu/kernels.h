/* The CPU's loops for one type of item. This file is a template: it is included once for each type,
 * after defining
 *
 *     ITEM               the type
 *     ADD(left, right)   the sum of two items
 *     ITEM_MIN, ITEM_MAX the identities of max and min
 *     TYPED(name)        `name` with a suffix for the type */

/* Reduces items first..end-1 sequentially. */
static inline ITEM TYPED(reduce_sequential)(const ITEM *values, int32_t first, int32_t end,
                                            int32_t reduction) {
    if (reduction == ASSAY_SEGMENT_SUM) {
        ITEM sum = 0;
        for (int32_t i = first; i < end; i++) {
            sum = ADD(sum, values[i]);
        }
        return sum;
    }
    if (reduction == ASSAY_SEGMENT_MIN) {
        ITEM minimum = ITEM_MAX;
        for (int32_t i = first; i < end; i++) {
            minimum = values[i] < minimum ? values[i] : minimum;
        }
        return minimum;
    }
    ITEM maximum = ITEM_MIN;
    for (int32_t i = first; i < end; i++) {
        maximum = values[i] > maximum ? values[i] : maximum;
    }
    return maximum;
}

static inline ITEM TYPED(combine_items)(ITEM left, ITEM right, int32_t reduction) {
    return TYPED(reduce_sequential)((const ITEM[]){left, right}, 0, 2, reduction);
}

/* The same with independent accumulators, which the compiler vectorizes. */
static inline ITEM TYPED(reduce_vectorized)(const ITEM *values, int32_t first, int32_t end,
                                            int32_t reduction) {
    ITEM lanes[LANE_COUNT];
    memcpy(lanes, values + first, sizeof lanes);
    for (first += LANE_COUNT; end - first >= LANE_COUNT; first += LANE_COUNT) {
#pragma GCC unroll 16
        for (int32_t lane = 0; lane < LANE_COUNT; lane++) {
            const ITEM value = values[first + lane];
            lanes[lane] = reduction == ASSAY_SEGMENT_SUM ? ADD(lanes[lane], value)
                          : reduction == ASSAY_SEGMENT_MIN
                              ? (lanes[lane] < value ? lanes[lane] : value)
                              : (lanes[lane] > value ? lanes[lane] : value);
        }
    }
    return TYPED(combine_items)(TYPED(reduce_sequential)(lanes, 0, LANE_COUNT, reduction),
                                TYPED(reduce_sequential)(values, first, end, reduction), reduction);
}

static ITEM TYPED(reduce_long)(const ITEM *values, int32_t first, int32_t end, int32_t reduction) {
    switch (reduction) {
    case ASSAY_SEGMENT_MIN:
        return TYPED(reduce_vectorized)(values, first, end, ASSAY_SEGMENT_MIN);
    case ASSAY_SEGMENT_MAX:
        return TYPED(reduce_vectorized)(values, first, end, ASSAY_SEGMENT_MAX);
    default:
        return TYPED(reduce_vectorized)(values, first, end, ASSAY_SEGMENT_SUM);
    }
}

static inline ITEM TYPED(reduce_adaptive)(const ITEM *values, int32_t first, int32_t end,
                                          int32_t reduction) {
    return end - first < MIN_VECTORIZED_LENGTH
               ? TYPED(reduce_sequential)(values, first, end, reduction)
               : TYPED(reduce_long)(values, first, end, reduction);
}

static inline void TYPED(scan_sequential)(const cpu_job *job, int32_t first, int32_t end,
                                          ITEM sum) {
    const ITEM *values = job->in->values;
    ITEM *out = job->out;
    const bool inclusive = job->inclusive;
    for (int32_t i = first; i < end; i++) {
        const ITEM next = ADD(sum, values[i]);
        out[i] = inclusive ? next : sum;
        sum = next;
    }
}

static void TYPED(reduce_serial)(const cpu_job *job) {
    const assay_segments in = *job->in;
    const int32_t reduction = job->reduction;
    ITEM *out = job->out;
    for (int32_t segment = 0; segment < in.segments; segment++) {
        out[segment] = TYPED(reduce_sequential)(in.values, in.offsets[segment],
                                                in.offsets[segment + 1], reduction);
    }
}

static void TYPED(scan_serial)(const cpu_job *job) {
    const assay_segments in = *job->in;
    for (int32_t segment = 0; segment < in.segments; segment++) {
        TYPED(scan_sequential)(job, in.offsets[segment], in.offsets[segment + 1], 0);
    }
}

static segment_carry TYPED(reduce_range)(const void *data, int32_t first, int32_t end) {
    const cpu_job *job = data;
    return (segment_carry){.value =
                               TYPED(reduce_adaptive)(job->in->values, first, end, job->reduction)};
}

static segment_carry TYPED(combine_carries)(const void *data, segment_carry left,
                                            segment_carry right) {
    const int32_t reduction = ((const cpu_job *)data)->reduction;
    return (segment_carry){
        .value = TYPED(combine_items)(GET_CARRY_VALUE(left), GET_CARRY_VALUE(right), reduction)};
}

static void TYPED(finish_reduce)(const void *data, segment_partition partition,
                                 segment_carry carry) {
    const cpu_job job = *(const cpu_job *)data;
    const assay_segments in = *job.in;
    ITEM *out = job.out;
    int32_t first = partition.first_item;
    for (int32_t segment = partition.first_segment; segment < partition.end_segment; segment++) {
        const int32_t end = in.offsets[segment + 1];
        out[segment] = TYPED(reduce_adaptive)(in.values, first, end, job.reduction);
        first = end;
    }
    if (partition.first_segment < partition.end_segment) {
        out += partition.first_segment;
        *out = TYPED(combine_items)(GET_CARRY_VALUE(carry), *out, job.reduction);
    }
}

static void TYPED(finish_scan)(const void *data, segment_partition partition, segment_carry carry) {
    const cpu_job job = *(const cpu_job *)data;
    const int32_t *offsets = job.in->offsets;
    ITEM sum = GET_CARRY_VALUE(carry);
    int32_t first = partition.first_item;
    for (int32_t segment = partition.first_segment; segment < partition.end_segment; segment++) {
        const int32_t end = offsets[segment + 1];
        TYPED(scan_sequential)(&job, first, end, sum);
        sum = 0;
        first = end;
    }
    TYPED(scan_sequential)(&job, first, partition.end_item, sum);
}

static const cpu_kernels TYPED(kernels) = {
    .reduce_serial = TYPED(reduce_serial),
    .scan_serial = TYPED(scan_serial),
    .reduce_callbacks = {TYPED(reduce_range), TYPED(combine_carries), TYPED(finish_reduce)},
    .scan_callbacks = {TYPED(reduce_range), TYPED(combine_carries), TYPED(finish_scan)}};

#undef ITEM
#undef ADD
#undef ITEM_MIN
#undef ITEM_MAX
#undef TYPED
