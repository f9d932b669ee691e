/* When sampling stops, and what it then reports. */
#include "measure/stopping_rule.h"
#include "unit.h"

static const stopping_rule rule = {.max_time = 0.25, .interval = 0.01, .clock_step = 1e-9};

/* `count` repeats whose times are spread evenly over 1 ms +/- `spread`. */
static sampling_progress make_progress(size_t count, double spread, double elapsed_seconds) {
    sampling_progress progress = {
        .repeat_count = count, .call_count = 100, .elapsed_seconds = elapsed_seconds};
    for (size_t i = 0; i < count; i++) {
        double time = 1e-3 * (1 + spread * (2 * (double)i / (double)count - 1));
        sample_set_add(&progress.repeat_times, &time, 1);
    }
    return progress;
}

static void test_stops_at_convergence_or_max_time(void **state) {
    (void)state;
    static const struct {
        size_t count;
        double spread;
        double elapsed_seconds;
        bool has_budget;
        bool needs_repeat;
    } cases[] = {{5, 0, 9, true, true},       /* No interval yet, whatever the time. */
                 {6, 0.5, 9, false, false},   /* An interval, and no time left. */
                 {9, 0, 0.1, true, true},     /* Narrow, but perhaps by chance. */
                 {10, 0, 0.1, true, false},   /* Narrow. */
                 {10, 0.02, 0.1, true, true}, /* Wide, until there are more. */
                 {100, 0.02, 0.1, true, false}, {100, 0.5, 0.24, true, true},
                 {100, 0.5, 0.26, false, false}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sampling_progress progress =
            make_progress(cases[i].count, cases[i].spread, cases[i].elapsed_seconds);
        assert_int_equal(has_budget(&rule, &progress), cases[i].has_budget);
        assert_int_equal(needs_repeat(&rule, &progress), cases[i].needs_repeat);
        sample_set_free(&progress.repeat_times);
    }
}

static void test_continues_until_enough_calls_are_verified(void **state) {
    (void)state;
    sampling_progress progress = make_progress(10, 0, 9);
    progress.call_count = MIN_CONSECUTIVE_CALLS - 1;
    assert_true(needs_repeat(&rule, &progress));
    progress.call_count++;
    assert_false(needs_repeat(&rule, &progress));
    sample_set_free(&progress.repeat_times);
}

static void test_gives_up_on_discarded_repeats(void **state) {
    (void)state;
    sampling_progress progress = {.repeat_count = 1000, .call_count = 1000, .elapsed_seconds = 0.9};
    assert_true(has_budget(&rule, &progress));
    progress.elapsed_seconds = 1.1;
    assert_false(has_budget(&rule, &progress));
}

static void test_interval_is_at_least_one_clock_step(void **state) {
    (void)state;
    const stopping_rule coarse = {.max_time = 1, .interval = 0.01, .clock_step = 2e-4};
    sampling_progress progress = make_progress(10, 0.05, 0);
    assert_false(has_converged(&rule, &progress));
    assert_true(has_converged(&coarse, &progress));
    const estimate time = estimate_time(&coarse, &progress);
    assert_true(time.low == time.value - 2e-4 && time.high == time.value + 2e-4);
    sample_set_free(&progress.repeat_times);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_stops_at_convergence_or_max_time),
        cmocka_unit_test(test_continues_until_enough_calls_are_verified),
        cmocka_unit_test(test_gives_up_on_discarded_repeats),
        cmocka_unit_test(test_interval_is_at_least_one_clock_step)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
