/* cpu.serial and cpu.openmp for segmented_reduce and segmented_scan. */
#include "segmented/cpu/partitions.h"

#include <math.h>

enum {
    LANE_COUNT = 16, /* Independent accumulators: enough to hide the latency of an addition. */
    MIN_VECTORIZED_LENGTH =
        64, /* For shorter segments, combining the lanes costs more than it saves. */
    MIN_PARALLEL_WORK =
        1 << 15 /* With fewer items and segments, cpu.openmp runs the serial loop. */
};

typedef struct cpu_job {
    const assay_segments *in;
    void *out;
    int32_t reduction;
    bool inclusive;
} cpu_job;

typedef struct cpu_kernels {
    void (*reduce_serial)(const cpu_job *job);
    void (*scan_serial)(const cpu_job *job);
    partition_callbacks reduce_callbacks;
    partition_callbacks scan_callbacks;
} cpu_kernels;

#define GET_CARRY_VALUE(carry) ((ITEM)(carry).value)

#define ITEM float
#define ADD(left, right) ((left) + (right))
#define ITEM_MIN (-INFINITY)
#define ITEM_MAX INFINITY
#define TYPED(name) name##_f32
#include "segmented/cpu/kernels.h"

#define ITEM double
#define ADD(left, right) ((left) + (right))
#define ITEM_MIN (-INFINITY)
#define ITEM_MAX INFINITY
#define TYPED(name) name##_f64
#include "segmented/cpu/kernels.h"

#define ITEM int32_t
#define ADD(left, right) ((int32_t)((uint32_t)(left) + (uint32_t)(right)))
#define ITEM_MIN INT32_MIN
#define ITEM_MAX INT32_MAX
#define TYPED(name) name##_i32
#include "segmented/cpu/kernels.h"

static const cpu_kernels *const kernels[] = {
    [ASSAY_I32] = &kernels_i32, [ASSAY_F32] = &kernels_f32, [ASSAY_F64] = &kernels_f64};

/* The `data` of cpu.openmp. */
static const bool with_threads = true;

static bool should_run_serially(const assay_call *call, const assay_segments *in) {
    return (int64_t)in->items + in->segments < MIN_PARALLEL_WORK || call->data != &with_threads;
}

static assay_status run_reduce(assay_call *call) {
    const assay_segmented_reduce *args = call->args;
    const cpu_job job = {.in = &args->in, .out = args->out, .reduction = args->reduction};
    if (should_run_serially(call, job.in)) {
        kernels[job.in->type]->reduce_serial(&job);
    } else {
        run_partitioned(job.in, &kernels[job.in->type]->reduce_callbacks, &job);
    }
    return ASSAY_OK;
}

static assay_status run_scan(assay_call *call) {
    const assay_segmented_scan *args = call->args;
    const cpu_job job = {.in = &args->in, .out = args->out, .inclusive = args->inclusive};
    if (should_run_serially(call, job.in)) {
        kernels[job.in->type]->scan_serial(&job);
    } else {
        run_partitioned(job.in, &kernels[job.in->type]->scan_callbacks, &job);
    }
    return ASSAY_OK;
}

static const char SERIAL[] = "One loop over the segments, on one core";
static const char OPENMP[] = "Merge-path partitions of items and segments on all cores";

static const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "cpu.serial", .operation = "segmented_reduce", .summary = SERIAL,
                         .run = run_reduce),
    ASSAY_IMPLEMENTATION(.name = "cpu.openmp", .operation = "segmented_reduce", .summary = OPENMP,
                         .data = &with_threads, .run = run_reduce),
    ASSAY_IMPLEMENTATION(.name = "cpu.serial", .operation = "segmented_scan", .summary = SERIAL,
                         .run = run_scan),
    ASSAY_IMPLEMENTATION(.name = "cpu.openmp", .operation = "segmented_scan", .summary = OPENMP,
                         .data = &with_threads, .run = run_scan),
    ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
