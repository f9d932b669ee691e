#include "segmented/sort/ops/zeros.h"

#include "common/parallel.h"

static const uint64_t NEGATIVE_ZERO = UINT64_C(1) << 63;

/* An item's bits, with the sign in the highest. */
static uint64_t load_bits(assay_type type, const void *items, int32_t index) {
    if (type == ASSAY_F64) {
        return ((const uint64_t *)items)[index];
    }
    return (uint64_t)((const uint32_t *)items)[index] << 32;
}

static void store_zero(assay_type type, void *items, int32_t index, uint64_t bits) {
    if (type == ASSAY_F64) {
        ((uint64_t *)items)[index] = bits;
    } else {
        ((uint32_t *)items)[index] = (uint32_t)(bits >> 32);
    }
}

static void order_segment(assay_type type, void *out, int32_t first, int32_t end) {
    int32_t positive = first; /* The items from here to `index` are positive zeros. */
    for (int32_t index = first; index < end; index++) {
        const uint64_t bits = load_bits(type, out, index);
        if (bits == NEGATIVE_ZERO) {
            store_zero(type, out, index, 0);
            store_zero(type, out, positive++, NEGATIVE_ZERO);
        } else if (bits != 0) {
            positive = index + 1;
        }
    }
}

/* Most results have no negative zero. The search is parallel however few the segments are. */
static void count_negative_zeros(const assay_segments *in, const void *out, int32_t *total) {
    int32_t count = 0;
#pragma omp for nowait
    for (int32_t index = 0; index < in->items; index++) {
        count += load_bits(in->type, out, index) == NEGATIVE_ZERO;
    }
#pragma omp atomic
    *total += count;
}

static void order_segments(const assay_segments *in, void *out) {
#pragma omp for schedule(static, 16) nowait
    for (int32_t segment = 0; segment < in->segments; segment++) {
        order_segment(in->type, out, in->offsets[segment], in->offsets[segment + 1]);
    }
}

void order_zeros(const assay_segments *in, void *out) {
    int32_t negative_zero_count = 0;
    if (in->type != ASSAY_I32) {
        CALL_IN_PARALLEL(in->items, count_negative_zeros(in, out, &negative_zero_count));
    }
    if (negative_zero_count > 0) {
        CALL_IN_PARALLEL(in->items, order_segments(in, out));
    }
}
