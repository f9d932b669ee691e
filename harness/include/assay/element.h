/* Conversions between double and the elements of any assay_type, in host and device code. An f16
 * or bf16 element is a uint16_t with the bits of CUDA's __half or __nv_bfloat16. */
#ifndef ASSAY_ELEMENT_H
#define ASSAY_ELEMENT_H

#include <assay/base.h>

ASSAY_HOST_DEVICE static inline float assay_bits_to_float(uint32_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

ASSAY_HOST_DEVICE static inline float assay_bf16_to_float(uint16_t element) {
    return assay_bits_to_float((uint32_t)element << 16U);
}

ASSAY_HOST_DEVICE static inline float assay_f16_to_float(uint16_t element) {
    const uint32_t magnitude = element & 0x7FFFU;
    const uint32_t sign = (uint32_t)(element & 0x8000U) << 16U;
    if (magnitude < 0x400U) {
        return (float)magnitude * assay_bits_to_float(sign | 0x33800000U); /* 2^-24 */
    }
    const uint32_t exponent_offset = magnitude < 0x7C00U ? 127 - 15 : 255 - 31;
    return assay_bits_to_float(sign | ((magnitude << 13U) + (exponent_offset << 23U)));
}

/* Rounds to the nearest, ties to even, in a 16-bit format with `fraction_bits` fraction bits. */
ASSAY_HOST_DEVICE static inline uint16_t assay_round_to_16_bits(double value,
                                                                uint32_t fraction_bits) {
    const uint64_t implicit_bit = UINT64_C(1) << 52U;
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    const uint64_t sign = bits >> 63U << 15U;
    const uint64_t magnitude = bits << 1U >> 1U;
    if (magnitude > 0x7FFU * implicit_bit) {
        return (uint16_t)(sign | 0x7FFFU);
    }
    const int32_t bias = (int32_t)(0x3FFFU >> fraction_bits);
    const int32_t exponent = (int32_t)(magnitude >> 52U) - 1023 + bias;
    const uint32_t exact_shift = 52 - fraction_bits + (uint32_t)(exponent < 1 ? 1 - exponent : 0);
    const uint32_t shift = exact_shift < 63 ? exact_shift : 63;
    const uint64_t significand = magnitude % implicit_bit + implicit_bit;
    const uint64_t increment = (UINT64_C(1) << (shift - 1)) - 1 + (significand >> shift & 1U);
    /* The implicit bit, and any carry, add to the exponent field. */
    const uint64_t rounded = ((significand + increment) >> shift) +
                             ((uint64_t)(exponent < 1 ? 0 : exponent - 1) << fraction_bits);
    const uint64_t infinity = 0x7FFFU >> fraction_bits << fraction_bits;
    return (uint16_t)(sign | (rounded < infinity ? rounded : infinity));
}

ASSAY_HOST_DEVICE static inline uint16_t assay_round_to_f16(double value) {
    return assay_round_to_16_bits(value, 10);
}

ASSAY_HOST_DEVICE static inline uint16_t assay_round_to_bf16(double value) {
    return assay_round_to_16_bits(value, 7);
}

/* The nearest value of a floating-point `type`. */
ASSAY_HOST_DEVICE static inline double assay_round(assay_type type, double value) {
    if (type == ASSAY_F16) {
        return assay_f16_to_float(assay_round_to_f16(value));
    }
    if (type == ASSAY_BF16) {
        return assay_bf16_to_float(assay_round_to_bf16(value));
    }
    return type == ASSAY_F32 ? (float)value : value;
}

/* Element `index` of an array of `type`. */
ASSAY_HOST_DEVICE static inline double assay_load(assay_type type, const void *elements,
                                                  int64_t index) {
    switch (type) {
    case ASSAY_F64:
        return ((const double *)elements)[index];
    case ASSAY_F32:
        return ((const float *)elements)[index];
    case ASSAY_F16:
        return assay_f16_to_float(((const uint16_t *)elements)[index]);
    case ASSAY_BF16:
        return assay_bf16_to_float(((const uint16_t *)elements)[index]);
    case ASSAY_I64:
        return (double)((const int64_t *)elements)[index];
    case ASSAY_I32:
        return ((const int32_t *)elements)[index];
    default:
        return ((const uint8_t *)elements)[index];
    }
}

/* Sets that element. Floating-point types round to the nearest. Integer types truncate and wrap
 * around; `value` must then be within the range of int64_t. */
ASSAY_HOST_DEVICE static inline void assay_store(assay_type type, void *elements, int64_t index,
                                                 double value) {
    switch (type) {
    case ASSAY_F64:
        ((double *)elements)[index] = value;
        break;
    case ASSAY_F32:
        ((float *)elements)[index] = (float)value;
        break;
    case ASSAY_F16:
        ((uint16_t *)elements)[index] = assay_round_to_f16(value);
        break;
    case ASSAY_BF16:
        ((uint16_t *)elements)[index] = assay_round_to_bf16(value);
        break;
    case ASSAY_I64:
        ((int64_t *)elements)[index] = (int64_t)value;
        break;
    case ASSAY_I32:
        ((uint32_t *)elements)[index] = (uint32_t)(int64_t)value;
        break;
    default:
        ((uint8_t *)elements)[index] = (uint8_t)(int64_t)value;
    }
}

#endif
