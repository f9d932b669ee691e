/* Fault injection: one correct sort of f32 keys, and three with one fault each. */
#include <assay/segmented.h>
#include <float.h>
#include <math.h>

/* A stable insertion sort, which keeps the input order of the two zeros. */
static void sort_range(const float *values, float *out, int32_t first, int32_t end,
                       float (*transform)(float key)) {
    for (int32_t next = first; next < end; next++) {
        const float key = transform(values[next]);
        int32_t position = next;
        for (; position > first && key < out[position - 1]; position--) {
            out[position] = out[position - 1];
        }
        out[position] = key;
    }
}

static assay_status sort_transformed(const assay_call *call, float (*transform)(float key)) {
    const assay_segmented_sort *args = call->args;
    const int32_t *offsets = args->in.offsets;
    for (int32_t segment = 0; segment < args->in.segments; segment++) {
        sort_range(args->in.values, args->out, offsets[segment], offsets[segment + 1], transform);
    }
    return ASSAY_OK;
}

static float keep_key(float key) {
    return key;
}

static float drop_zero_sign(float key) {
    return key == 0 ? 0 : key;
}

static float clamp_infinity(float key) {
    return fminf(key, FLT_MAX);
}

static assay_status run_stable(assay_call *call) {
    return sort_transformed(call, keep_key);
}

static assay_status run_unsigned_zero(assay_call *call) {
    return sort_transformed(call, drop_zero_sign);
}

static assay_status run_finite(assay_call *call) {
    return sort_transformed(call, clamp_infinity);
}

static assay_status run_unsegmented(assay_call *call) {
    const assay_segmented_sort *args = call->args;
    sort_range(args->in.values, args->out, 0, args->in.items, keep_key);
    return ASSAY_OK;
}

#define SORT(variant)                                                             \
    ASSAY_IMPLEMENTATION(.name = "test." #variant, .operation = "segmented_sort", \
                         .summary = "For tests", .run = run_##variant)

static const assay_implementation implementations[] = {SORT(stable), SORT(unsigned_zero),
                                                       SORT(finite), SORT(unsegmented), ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
