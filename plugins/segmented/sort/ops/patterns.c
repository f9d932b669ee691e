#include "segmented/sort/ops/patterns.h"

#include "common/element.h"
#include "common/parallel.h"

#include <float.h>
#include <math.h>

/* Keys are computed in double. Patterns that span the type cover (-1, 1) times this scale. */
static double get_key_scale(assay_type type) {
    return type == ASSAY_I32 ? INT32_MAX : 1;
}

/* The random value at `index`, between -1 and 1. */
static double load_random(assay_type type, const void *keys, int32_t index) {
    return load_element(type, keys, index) * (type == ASSAY_I32 ? 0x1p-31 : 1);
}

static double get_special_key(assay_type type, double random) {
    static const double specials[][8] = {
        [ASSAY_I32] = {0, 0, 1, -1, INT32_MAX - 1, INT32_MIN + 1, INT32_MAX, INT32_MIN},
        [ASSAY_F32] = {0.0, -0.0, FLT_TRUE_MIN, -FLT_TRUE_MIN, FLT_MAX, -FLT_MAX, INFINITY,
                       -INFINITY},
        [ASSAY_F64] = {0.0, -0.0, DBL_TRUE_MIN, -DBL_TRUE_MIN, DBL_MAX, -DBL_MAX, INFINITY,
                       -INFINITY}};
    const int32_t choice = (int32_t)(fabs(random) * 16);
    return choice < 8 ? specials[type][choice] : random * get_key_scale(type);
}

/* The 15th power keeps the sign, and puts half the keys in 1/32768 of the range. */
static double get_skewed_key(double random) {
    const double cube = random * random * random;
    return cube * cube * cube * cube * cube;
}

/* `first` is the first random value, which makes the deterministic patterns differ between inputs.
 */
static void write_keys(key_pattern pattern, assay_type type, void *keys, int32_t count,
                       double first) {
    const double scale = get_key_scale(type);
    const double step = (pattern == KEYS_REVERSED ? -scale : scale) * (1.5 + first / 4) / count;
#pragma omp for nowait
    for (int32_t index = 0; index < count; index++) {
        const double random = load_random(type, keys, index);
        double key = first * scale;
        if (pattern == KEYS_SORTED || pattern == KEYS_REVERSED) {
            key = (index - count / 2.0) * step;
        } else if (pattern == KEYS_FEW) {
            key = (int32_t)(random * 15.999);
        } else if (pattern == KEYS_SKEWED) {
            key = get_skewed_key(random) * scale;
        } else if (pattern == KEYS_SPECIAL) {
            key = get_special_key(type, random);
        }
        store_element(type, keys, index, key);
    }
}

void apply_key_pattern(key_pattern pattern, assay_type type, void *keys, int32_t count) {
    if (pattern != KEYS_RANDOM && count > 0) {
        const double first = load_random(type, keys, 0);
        CALL_IN_PARALLEL(count, write_keys(pattern, type, keys, count, first));
    }
}
