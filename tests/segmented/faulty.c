/* Fault injection: segmented f32 kernels with one fault each, which verification must detect. */
#include <assay/segmented.h>

#include <math.h>

typedef enum fault {
    NONE,
    DROPS_FIRST,
    DROPS_MIDDLE,
    DROPS_LAST,
    CACHES_OFFSETS,
    TF32_ITEMS
} fault;

enum { MAX_SEGMENT_COUNT = 15 };

/* Keeps the offsets that setup saw. Both args structs begin with the segments. */
static assay_status setup(assay_call *call) {
    const assay_segments *in = call->args;
    if (in->type != ASSAY_F32 || in->segments > MAX_SEGMENT_COUNT) {
        return assay_skip(call->reason, "needs a few segments of f32");
    }
    memcpy(call->state, in->offsets, (in->segments + 1) * sizeof(int32_t));
    return ASSAY_OK;
}

static const int32_t *get_offsets(const assay_call *call) {
    const assay_segments *in = call->args;
    return *(const fault *)call->data == CACHES_OFFSETS ? call->state : in->offsets;
}

static bool is_dropped(const assay_call *call, int32_t item, int32_t start, int32_t end) {
    const fault kind = *(const fault *)call->data;
    return (kind == DROPS_FIRST && item == start) || (kind == DROPS_LAST && item == end - 1) ||
           (kind == DROPS_MIDDLE && item == (start + end) / 2);
}

static float load_item(const assay_call *call, int32_t item) {
    enum { TF32_DROPPED_BITS = 13 };
    const assay_segments *in = call->args;
    uint32_t bits = ((const uint32_t *)in->values)[item];
    if (*(const fault *)call->data == TF32_ITEMS) {
        bits = (bits + (1U << (TF32_DROPPED_BITS - 1))) >> TF32_DROPPED_BITS << TF32_DROPPED_BITS;
    }
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static assay_status run_reduce(assay_call *call) {
    const assay_segmented_reduce *args = call->args;
    const int32_t *offsets = get_offsets(call);
    for (int32_t segment = 0; segment < args->in.segments; segment++) {
        float results[] = {[ASSAY_SEGMENT_SUM] = 0,
                           [ASSAY_SEGMENT_MIN] = INFINITY,
                           [ASSAY_SEGMENT_MAX] = -INFINITY};
        for (int32_t i = offsets[segment]; i < offsets[segment + 1]; i++) {
            if (!is_dropped(call, i, offsets[segment], offsets[segment + 1])) {
                const float value = load_item(call, i);
                results[ASSAY_SEGMENT_SUM] += value;
                results[ASSAY_SEGMENT_MIN] = fminf(results[ASSAY_SEGMENT_MIN], value);
                results[ASSAY_SEGMENT_MAX] = fmaxf(results[ASSAY_SEGMENT_MAX], value);
            }
        }
        ((float *)args->out)[segment] = results[args->reduction];
    }
    return ASSAY_OK;
}

static assay_status run_scan(assay_call *call) {
    const assay_segmented_scan *args = call->args;
    const int32_t *offsets = get_offsets(call);
    for (int32_t segment = 0; segment < args->in.segments; segment++) {
        float sum = 0;
        for (int32_t i = offsets[segment]; i < offsets[segment + 1]; i++) {
            const float before = sum;
            if (!is_dropped(call, i, offsets[segment], offsets[segment + 1])) {
                sum += load_item(call, i);
            }
            ((float *)args->out)[i] = args->inclusive ? sum : before;
        }
    }
    return ASSAY_OK;
}

#define FAULTY(op, variant, kind)                                                  \
    ASSAY_IMPLEMENTATION(.name = "faulty." variant, .operation = "segmented_" #op, \
                         .state_size = (MAX_SEGMENT_COUNT + 1) * sizeof(int32_t),  \
                         .data = &(const fault){kind}, .setup = setup, .run = run_##op)

static const assay_implementation implementations[] = {
    FAULTY(reduce, "none", NONE),
    FAULTY(reduce, "drops_first", DROPS_FIRST),
    FAULTY(reduce, "drops_middle", DROPS_MIDDLE),
    FAULTY(reduce, "drops_last", DROPS_LAST),
    FAULTY(reduce, "caches_offsets", CACHES_OFFSETS),
    FAULTY(scan, "none", NONE),
    FAULTY(scan, "drops_middle", DROPS_MIDDLE),
    FAULTY(scan, "caches_offsets", CACHES_OFFSETS),
    FAULTY(reduce, "tf32", TF32_ITEMS),
    FAULTY(scan, "tf32", TF32_ITEMS),
    ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
