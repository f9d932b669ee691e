#include "analysis/comparison.h"
#include "analysis/value_labels.h"
#include "base/number_format.h"
#include "base/string_util.h"
#include "base/utf8.h"
#include "render/plot/axis.h"

#include <math.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { TRIAL_COUNT = 3000 };

static void test_number_formatting(void **state) {
    (void)state;
    assert_string_equal(format_parameter("bytes", 65536).text, "64 KiB");
    assert_string_equal(format_parameter("bytes", 1000).text, "1000 B");
    assert_string_equal(format_parameter("bytes", 1025).text, "1025 B");
    assert_string_equal(format_parameter("items", 0x1p26).text, "64M");
    assert_string_equal(format_parameter("size", 64e6).text, "6.4×10⁷");
    assert_string_equal(format_parameter("k", 2048).text, "2048");
    assert_string_equal(format_parameter("alpha", -0.5).text, "-0.5");
    assert_string_equal(format_decimal(1e-4).text, "10⁻⁴");
    assert_string_equal(format_significant(9.996).text, "10.0");
    assert_string_equal(format_significant(0.05123).text, "0.0512");
    assert_string_equal(format_significant(31415).text, "31400");
}

static void test_labels_keep_directories_only_on_collision(void **state) {
    (void)state;
    memory_arena arena = {0};
    const string_list values =
        split_string(&arena, "a/x.mtx|b/x.mtx.gz|d.e/y.1.tar.gz|pareto(a=1.1)", "|");
    const string_list labels = format_value_labels(&arena, "matrix", &values);
    assert_string_equal(join_strings(&arena, &labels, "|"), "a/x.mtx|b/x.mtx.gz|y.1|pareto(a=1.1)");
    arena_free(&arena);
}

static void test_printable_text_is_one_valid_line(void **state) {
    (void)state;
    memory_arena arena = {0};
    assert_string_equal(make_printable(&arena, "é\n中\t😀"), "é 中 😀");
    assert_string_equal(make_printable(&arena, "caf\xE9 \xC0\x80 \xE4\xB8"),
                        "caf\uFFFD \uFFFD\uFFFD \uFFFD\uFFFD");
    arena_free(&arena);
}

static void test_ticks_are_few_and_within_range(void **state) {
    (void)state;
    unsigned seed = 1;
    for (unsigned trial = 0; trial < TRIAL_COUNT; trial++) {
        memory_arena arena = {0};
        const double low = pow(10, rand_r(&seed) % 1200 / 100.0 - 4);
        const double high = low * pow(10, 0.05 * pow(200, rand_r(&seed) % 100 / 100.0));
        plot_axis axis = {trial % 2, trial % 2 ? low : 0, high};
        axis_add_ticks(&arena, &axis, 8);
        assert_in_range(axis.ticks.count, 2, 13);
        for (size_t i = 0; i < axis.ticks.count; i++) {
            assert_true(fabs(axis_get_fraction(&axis, axis.ticks.items[i].value) - 0.5) < 0.5001);
            assert_true(i == 0 || axis.ticks.items[i].value > axis.ticks.items[i - 1].value);
        }
        arena_free(&arena);
    }
}

static void test_verdict_needs_magnitude_and_confidence(void **state) {
    (void)state;
    assert_int_equal(classify_ratio((estimate){1.10, 1.08, 1.12}, 0.05), VERDICT_SLOWER);
    assert_int_equal(classify_ratio((estimate){0.90, 0.88, 0.92}, 0.05), VERDICT_FASTER);
    assert_int_equal(classify_ratio((estimate){1.04, 1.03, 1.05}, 0.05), VERDICT_SAME);
    assert_int_equal(classify_ratio((estimate){3.18, 0.99, 9.00}, 0.05), VERDICT_INCONCLUSIVE);
    assert_int_equal(classify_ratio((estimate){0.50, 0.20, 1.00}, 0.05), VERDICT_INCONCLUSIVE);
    assert_int_equal(classify_ratio((estimate){NAN, NAN, NAN}, 0.05), VERDICT_INCONCLUSIVE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_verdict_needs_magnitude_and_confidence),
        cmocka_unit_test(test_number_formatting),
        cmocka_unit_test(test_labels_keep_directories_only_on_collision),
        cmocka_unit_test(test_printable_text_is_one_valid_line),
        cmocka_unit_test(test_ticks_are_few_and_within_range)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
