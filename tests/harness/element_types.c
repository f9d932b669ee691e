/* The conversions and error bounds of f16 and bf16. */
#include "measure/random.h"
#include "unit.h"

#include <assay/operation.h>

#include <math.h>

static const assay_type narrow_types[] = {ASSAY_F16, ASSAY_BF16};

static double decode(assay_type type, uint32_t bits) {
    return type == ASSAY_F16 ? assay_f16_to_float((uint16_t)bits)
                             : assay_bf16_to_float((uint16_t)bits);
}

static uint16_t encode(assay_type type, double value) {
    return type == ASSAY_F16 ? assay_round_to_f16(value) : assay_round_to_bf16(value);
}

static void test_known_values(void **state) {
    (void)state;
    assert_true(decode(ASSAY_F16, 0x3C00) == 1 && decode(ASSAY_BF16, 0x3F80) == 1);
    assert_true(decode(ASSAY_F16, 0x7BFF) == 65504 && decode(ASSAY_F16, 0x8001) == -0x1p-24);
    assert_true(decode(ASSAY_F16, 0xFC00) == -INFINITY && decode(ASSAY_BF16, 1) == 0x1p-133);
    assert_int_equal(encode(ASSAY_F16, 65519.99), 0x7BFF);
    assert_int_equal(encode(ASSAY_F16, 65520), 0x7C00);
    assert_int_equal(encode(ASSAY_BF16, -1e300), 0xFF80);
    assert_int_equal(encode(ASSAY_F16, -1e-300), 0x8000);
    for (size_t t = 0; t < 2; t++) {
        assert_true(isnan(decode(narrow_types[t], encode(narrow_types[t], NAN))));
        assert_true(
            isnan(decode(narrow_types[t], 0x101U * get_poison_byte(narrow_types[t], false))));
    }
}

static void test_every_value_and_midpoint_rounds_to_nearest_even(void **state) {
    (void)state;
    for (size_t t = 0; t < 2; t++) {
        const assay_type type = narrow_types[t];
        for (uint32_t bits = 0; isfinite(decode(type, bits + 1)); bits++) {
            const double midpoint = (decode(type, bits) + decode(type, bits + 1)) / 2;
            assert_int_equal(encode(type, -decode(type, bits)), bits | 0x8000U);
            assert_int_equal(encode(type, midpoint), bits + bits % 2);
            assert_int_equal(encode(type, nextafter(midpoint, 0)), bits);
            assert_int_equal(encode(type, nextafter(midpoint, INFINITY)), bits + 1);
        }
    }
}

static double get_bound(assay_type type, double value, double error) {
    uint16_t output = 0;
    uint16_t bound = 0;
    assay_store_result(type, &output, &bound, 0, value, error);
    return decode(type, bound);
}

static void test_a_bound_admits_only_roundings_of_allowed_values(void **state) {
    (void)state;
    assert_true(get_bound(ASSAY_F16, 2048.5, 0.25) == 0);
    assert_true(get_bound(ASSAY_F16, 2048.9, 0.25) == 2);
    assert_true(get_bound(ASSAY_BF16, 256.9, 0.25) == 2);
    assert_true(get_bound(ASSAY_BF16, 0.25, 256.25) == 258);
}

static void test_random_values_are_normal_and_use_the_last_bit(void **state) {
    (void)state;
    enum { COUNT = 1 << 16 };
    static uint16_t values[COUNT];
    for (size_t t = 0; t < 2; t++) {
        random_fill(&(random_source){1, 1, narrow_types[t], RANGE_UNIT}, 0, COUNT, values);
        int32_t odd_count = 0;
        for (size_t i = 0; i < COUNT; i++) {
            const double magnitude = fabs(decode(narrow_types[t], values[i]));
            assert_true(magnitude >= 0x1p-14 && magnitude < 1);
            odd_count += values[i] % 2;
        }
        assert_in_range(odd_count, COUNT * 2 / 5, COUNT * 3 / 5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_known_values),
        cmocka_unit_test(test_every_value_and_midpoint_rounds_to_nearest_even),
        cmocka_unit_test(test_a_bound_admits_only_roundings_of_allowed_values),
        cmocka_unit_test(test_random_values_are_normal_and_use_the_last_bit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
