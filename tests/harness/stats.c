#include "stats/sample_set.h"
#include "unit.h"

#include <math.h>

/* Exponential times, whose median is ln 2: as skewed as real ones. */
static sample_set draw_samples(random_generator *generator, size_t count, double scale) {
    sample_set set = {0};
    while (set.count < count) {
        double burst[7];
        const size_t length =
            count - set.count < 7 ? count - set.count : 1 + draw_random_below(generator, 7);
        for (size_t i = 0; i < length; i++) {
            burst[i] = -scale * log(draw_random_fraction(generator));
        }
        sample_set_add(&set, burst, length);
    }
    return set;
}

static estimate estimate_drawn_median(random_generator *generator, size_t count, double scale) {
    sample_set set = draw_samples(generator, count, scale);
    const estimate median = sample_set_estimate_median(&set);
    sample_set_free(&set);
    return median;
}

static void test_bursts_merge_in_order(void **state) {
    (void)state;
    random_generator generator = {1};
    sample_set set = draw_samples(&generator, 500, 1);
    assert_int_equal(set.count, 500);
    for (size_t i = 1; i < set.count; i++) {
        assert_true(set.values[i - 1] <= set.values[i]);
    }
    sample_set_free(&set);
}

/* The ranks are those of the published tables for the sign test. */
static void test_intervals_have_the_tabulated_ranks(void **state) {
    (void)state;
    static const struct {
        size_t count;
        double low;
        double high;
    } table[] = {{6, 1, 6}, {9, 2, 8}, {20, 6, 15}, {100, 40, 61}};
    for (size_t t = 0; t < sizeof table / sizeof *table; t++) {
        sample_set set = {0};
        for (size_t i = table[t].count; i > 0; i--) {
            sample_set_add(&set, &(double){(double)i}, 1);
        }
        const estimate median = sample_set_estimate_median(&set);
        assert_true(median.value == (1 + (double)table[t].count) / 2);
        assert_true(median.low == table[t].low && median.high == table[t].high);
        assert_true(sample_set_get_quantile(&set, 1) == (double)table[t].count);
        sample_set_free(&set);
    }
}

static void test_intervals_cover_the_true_median(void **state) {
    (void)state;
    static const size_t counts[] = {6, 25, 300, 1100};
    random_generator generator = {2};
    for (size_t c = 0; c < sizeof counts / sizeof *counts; c++) {
        int32_t covered_count = 0;
        for (int32_t trial = 0; trial < 1000; trial++) {
            const estimate median = estimate_drawn_median(&generator, counts[c], 1);
            covered_count += median.low <= log(2) && log(2) <= median.high;
        }
        assert_in_range(covered_count, 935, 985);
    }
}

static void test_ratio_intervals_cover_the_true_ratio(void **state) {
    (void)state;
    random_generator generator = {3};
    int32_t covered_count = 0;
    for (int32_t trial = 0; trial < 1000; trial++) {
        const estimate slow = estimate_drawn_median(&generator, 80, 3);
        const estimate ratio = estimate_ratio(slow, estimate_drawn_median(&generator, 200, 1));
        covered_count += ratio.low <= 3 && 3 <= ratio.high;
    }
    assert_in_range(covered_count, 930, 985);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_bursts_merge_in_order),
                                       cmocka_unit_test(test_intervals_have_the_tabulated_ranks),
                                       cmocka_unit_test(test_intervals_cover_the_true_median),
                                       cmocka_unit_test(test_ratio_intervals_cover_the_true_ratio)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
