/* Access to the elements of an f32, f64 or i32 buffer as doubles. */
#ifndef COMMON_ELEMENT_H
#define COMMON_ELEMENT_H

#include <assay/base.h>

static inline double load_element(assay_type type, const void *buffer, int64_t index) {
    if (type == ASSAY_F32) {
        return ((const float *)buffer)[index];
    }
    return type == ASSAY_F64 ? ((const double *)buffer)[index] : ((const int32_t *)buffer)[index];
}

/* An i32 value wraps modulo 2^32, as integer sums do. */
static inline void store_element(assay_type type, void *buffer, int64_t index, double value) {
    if (type == ASSAY_F32) {
        ((float *)buffer)[index] = (float)value;
    } else if (type == ASSAY_F64) {
        ((double *)buffer)[index] = value;
    } else {
        ((uint32_t *)buffer)[index] = (uint32_t)(int64_t)value;
    }
}

#endif
