/* The host's sort is both the reference and the CPU implementations, so qsort checks it here. */
#include "common/element.h"
#include "segmented/sort/cpu/radix.h"
#include "segmented/sort/ops/patterns.h"
#include "segmented/sort/ops/zeros.h"

#include <math.h>
#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

static const assay_type TYPES[] = {ASSAY_F32, ASSAY_F64, ASSAY_I32};

static int compare_keys(const void *left, const void *right, void *type) {
    const double first = load_element(*(assay_type *)type, left, 0);
    const double second = load_element(*(assay_type *)type, right, 0);
    if (first == second) {
        return (signbit(second) != 0) - (signbit(first) != 0);
    }
    return first < second ? -1 : 1;
}

static char *generate_keys(key_pattern pattern, assay_type type, int32_t count) {
    unsigned short seed[3] = {1, 2, 3};
    void *keys = test_malloc(count * assay_type_size(type));
    for (int32_t index = 0; index < count; index++) {
        const double random = 2 * erand48(seed) - 1;
        store_element(type, keys, index, type == ASSAY_I32 ? random * INT32_MAX : random);
    }
    apply_key_pattern(pattern, type, keys, count);
    return keys;
}

static void check_against_qsort(assay_type type, key_pattern pattern, const int32_t *offsets,
                                int32_t segments) {
    const int32_t items = offsets[segments];
    const size_t size = assay_type_size(type);
    char *values = generate_keys(pattern, type, items);
    char *expected = generate_keys(pattern, type, items);
    for (int32_t segment = 0; segment < segments; segment++) {
        qsort_r(expected + offsets[segment] * size, offsets[segment + 1] - offsets[segment], size,
                compare_keys, &type);
    }
    for (int32_t threads = 1; threads <= 3; threads += 2) {
        const assay_segmented_sort args = {{type, items, segments, offsets, values},
                                           test_malloc(items * size)};
        void *scratch = test_malloc(radix_get_scratch_bytes(&args.in, threads));
        radix_sort_segments(&args, scratch, threads);
        assert_int_equal(memcmp(args.out, expected, items * size), 0);
        test_free(scratch);
        test_free(args.out);
    }
    test_free(expected);
    test_free(values);
}

static void test_short_segments_of_every_length_and_pattern(void **state) {
    (void)state;
    enum { SEGMENTS = 130 };
    int32_t offsets[SEGMENTS + 1] = {0};
    for (int32_t segment = 0; segment < SEGMENTS; segment++) {
        offsets[segment + 1] = offsets[segment] + segment;
    }
    for (int32_t type = 0; type < 3; type++) {
        for (key_pattern pattern = KEYS_RANDOM; pattern <= KEYS_SPECIAL; pattern++) {
            check_against_qsort(TYPES[type], pattern, offsets, SEGMENTS);
        }
    }
}

/* The longest segment that one thread sorts, and one more item, among empty segments. */
static void test_long_segments(void **state) {
    (void)state;
    static const int32_t offsets[] = {0, 0, 1 << 18, 1 << 18, (1 << 19) + 1, 530000, 530000};
    for (int32_t type = 0; type < 3; type++) {
        check_against_qsort(TYPES[type], KEYS_SPECIAL, offsets, 6);
    }
}

/* How many keys are less than, equal to and greater than the one before. */
static void count_steps(key_pattern pattern, assay_type type, int32_t steps[3]) {
    enum { COUNT = 1001 };
    char *keys = generate_keys(pattern, type, COUNT);
    memset(steps, 0, 3 * sizeof *steps);
    for (int32_t index = 1; index < COUNT; index++) {
        const double step = load_element(type, keys, index) - load_element(type, keys, index - 1);
        steps[1 + (step > 0) - (step < 0)]++;
    }
    test_free(keys);
}

static void test_patterns_are_monotonic(void **state) {
    (void)state;
    int32_t steps[3];
    for (int32_t type = 0; type < 3; type++) {
        count_steps(KEYS_REVERSED, TYPES[type], steps);
        assert_int_equal(steps[0], 1000);
        count_steps(KEYS_EQUAL, TYPES[type], steps);
        assert_int_equal(steps[1], 1000);
        count_steps(KEYS_SORTED, TYPES[type], steps);
        assert_int_equal(steps[2], 1000);
    }
}

static void test_zeros_are_reordered_only_within_runs(void **state) {
    (void)state;
    static const int32_t offsets[] = {0, 5, 6, 9};
    static const double expected[] = {-1, -0.0, -0.0, 0, 0, -0.0, 0, 1, -0.0};
    double out[] = {-1, 0, -0.0, 0, -0.0, -0.0, 0, 1, -0.0};
    order_zeros(&(assay_segments){ASSAY_F64, 9, 3, offsets, NULL}, out);
    assert_memory_equal(out, expected, sizeof out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_short_segments_of_every_length_and_pattern),
        cmocka_unit_test(test_long_segments), cmocka_unit_test(test_patterns_are_monotonic),
        cmocka_unit_test(test_zeros_are_reordered_only_within_runs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
