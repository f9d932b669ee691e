/* Random operands, precision probes and the comparison of outputs. */
#include "measure/host_comparison.h"
#include "unit.h"

#include <math.h>
#include <stdlib.h>

enum { COUNT = 200000 };

static void fill_with_probes(const random_source *source, int64_t first, int64_t count,
                             void *values) {
    random_fill(source, first, count, values);
    if (source->type == ASSAY_F32) {
        insert_precision_probes(source, COUNT, 1, first, count, values);
    }
}

static void test_partial_fills_match_the_whole(void **state) {
    (void)state;
    random_generator random = {6};
    void *whole = malloc(COUNT * sizeof(double));
    void *part = malloc(COUNT * sizeof(double));
    for (assay_type type = ASSAY_U8; type <= ASSAY_BF16; type++) {
        const random_source source = {9, 3, type, RANGE_UNIT};
        const size_t size = assay_type_size(type);
        fill_with_probes(&source, 0, COUNT, whole);
        for (int32_t trial = 0; trial < 20; trial++) {
            const uint32_t first = draw_random_below(&random, COUNT);
            const uint32_t count = draw_random_below(&random, COUNT - first);
            fill_with_probes(&source, first, count, part);
            assert_memory_equal(part, (char *)whole + first * size, count * size);
        }
    }
    free(part);
    free(whole);
}

static void test_values_are_in_range_and_not_zero(void **state) {
    (void)state;
    static float floats[COUNT];
    static double doubles[COUNT];
    double mean = 0;
    random_fill(&(random_source){1, 1, ASSAY_F32, RANGE_UNIT}, 0, COUNT, floats);
    random_fill(&(random_source){1, 1, ASSAY_F64, RANGE_UNIT}, 0, COUNT, doubles);
    for (size_t i = 0; i < COUNT; i++) {
        assert_true(floats[i] != 0 && fabsf(floats[i]) < 1);
        assert_true(doubles[i] != 0 && fabs(doubles[i]) < 1);
        mean += (floats[i] + doubles[i]) / COUNT;
    }
    assert_true(fabs(mean) < 0.01);
    random_fill(&(random_source){1, 1, ASSAY_F32, RANGE_SMALL}, 0, COUNT, floats);
    random_fill(&(random_source){1, 1, ASSAY_F64, RANGE_WIDE}, 0, COUNT, doubles);
    for (size_t i = 0; i < COUNT; i++) {
        assert_true(fabsf(floats[i]) == 1 || fabsf(floats[i]) == 2);
        assert_true(doubles[i] == floor(doubles[i]) && (float)doubles[i] != doubles[i]);
    }
}

static void test_probes_have_13_bits_and_a_limited_count(void **state) {
    (void)state;
    static const int64_t cases[][2] = {{1, 1}, {9, 2}, {16384, 2048}, {COUNT, 2041}};
    static float values[COUNT];
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        memset(values, 0, sizeof values);
        insert_precision_probes(&(random_source){1, c, ASSAY_F32}, cases[c][0], 1, 0, cases[c][0],
                                values);
        int64_t probe_count = 0;
        for (size_t i = 0; i < COUNT; i++) {
            probe_count += values[i] != 0;
            assert_true(values[i] == 0 ||
                        (ilogbf(values[i]) == 12 && ((int32_t)values[i] & 31) == 1));
        }
        assert_int_equal(probe_count, cases[c][1]);
    }
}

static int64_t count_mismatches(double expected, double actual, double bound, bool by_value) {
    return compare_on_host(
               &(assay_comparison){0, ASSAY_F64, 1, &actual, &expected, &bound, by_value})
        .count;
}

static void test_no_bound_admits_nan_or_infinity(void **state) {
    (void)state;
    assert_int_equal(count_mismatches(1, 1.5, 0.5, true), 0);
    assert_int_equal(count_mismatches(1, 1.6, 0.5, true), 1);
    assert_int_equal(count_mismatches(1, NAN, INFINITY, true), 1);
    assert_int_equal(count_mismatches(1, INFINITY, INFINITY, true), 1);
    assert_int_equal(count_mismatches(1, 2, NAN, true), 1);
    assert_int_equal(count_mismatches(NAN, 1, INFINITY, true), 1);
    assert_int_equal(count_mismatches(NAN, -NAN, 0, true), 0);
    assert_int_equal(count_mismatches(0.0, -0.0, 0, true), 0);
    assert_int_equal(count_mismatches(0.0, -0.0, 0, false), 1);
}

static void test_first_mismatch_is_described(void **state) {
    (void)state;
    static int32_t expected[COUNT];
    static int32_t actual[COUNT];
    actual[COUNT - 1] = actual[70001] = actual[70000] = 5;
    const assay_comparison comparison = {0, ASSAY_I32, COUNT, actual, expected};
    assert_string_equal(describe_mismatches("y", &comparison, compare_on_host(&comparison)).text,
                        "y[70000]: expected 0, got 5 (3 of 200000 elements differ)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_partial_fills_match_the_whole),
        cmocka_unit_test(test_values_are_in_range_and_not_zero),
        cmocka_unit_test(test_probes_have_13_bits_and_a_limited_count),
        cmocka_unit_test(test_no_bound_admits_nan_or_infinity),
        cmocka_unit_test(test_first_mismatch_is_described)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
