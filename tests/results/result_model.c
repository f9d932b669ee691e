/* Metrics, flags, baselines, case identity and redaction, on made-up measurements. */
#include "base/redact.h"
#include "model/case_identity.h"
#include "model/metrics.h"
#include "model/row_flags.h"
#include "model/settings.h"
#include "session/case_result.h"

#include <math.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static memory_arena arena;

static row_measurement create_measurement(double seconds) {
    return (row_measurement){.status = ROW_OK,
                             .samples = 10,
                             .thread_count = 1,
                             .median = {seconds, 0.9 * seconds, 1.1 * seconds},
                             .peak_bandwidth = 4e9};
}

static void test_rates_follow_from_the_work_and_the_median(void **state) {
    (void)state;
    const result_file file = {0};
    result_row *row = result_row_create(&arena, &file);
    const row_measurement measurement = create_measurement(1e-3);
    result_row_set_measurement(row, &measurement, &(case_facts){.bytes = 2e6, .flops = 3e6});
    assert_string_equal(result_row_get_cell(&arena, row, "median_us"), "1000");
    assert_string_equal(result_row_get_cell(&arena, row, "gb_per_s"), "2");
    assert_string_equal(result_row_get_cell(&arena, row, "gflop_per_s"), "3");
    assert_string_equal(result_row_get_cell(&arena, row, "peak_pct"), "50");
    assert_string_equal(result_row_get_cell(&arena, row, "bus_gb_per_s"), "");
    assert_true(fabs(result_row_get_metric(row, METRIC_BANDWIDTH).low - 2 / 1.1) < 1e-9);
}

static void test_every_flag_has_a_code_and_a_description(void **state) {
    (void)state;
    for (uint32_t flag = 1; flag <= FLAG_INPUT_REUSE; flag *= 2) {
        assert_int_equal(parse_flag_codes(format_flag_codes(&arena, flag)), flag);
        assert_int_equal(recover_flags(describe_flags(&arena, flag, &(flag_context){0})), flag);
    }
}

/* Completes a case of three variants, of which those with a time of 0 are skipped. Returns the
 * index of its baseline, or -1. With `has_baseline`, the key matches the last two. */
static ptrdiff_t find_baseline(const double seconds[3], bool has_baseline,
                               ptrdiff_t *default_index) {
    const implementation_entry entry = {"impl"};
    benchmark_variant variants[] = {{&entry}, {&entry, {0}, true}, {&entry, {0}, true}};
    const assay_operation operation = {.name = "op"};
    const planned_benchmark benchmark = {
        .operation = &operation, .variants = {variants, 3}, .has_baseline = has_baseline};
    row_context context = {0};
    APPEND(&arena, context.layout.columns, (result_column){get_setting_name(SETTING_THREADS)});
    row_measurement measurements[3];
    case_result result = {&benchmark};
    for (size_t i = 0; i < 3; i++) {
        variants[i].index = i;
        measurements[i] = create_measurement(seconds[i]);
        measurements[i].status = seconds[i] > 0 ? ROW_OK : ROW_SKIPPED;
        APPEND(&arena, result.rows, result_row_create(&arena, &context.layout));
    }
    row_attachments attachments[3] = {0};
    const case_record record = {
        .benchmark = &benchmark, .rows = measurements, .attachments = attachments};
    case_result_complete(&arena, &context, &result, &record, default_index);
    for (ptrdiff_t i = 0; i < 3; i++) {
        if (result.rows.items[i] == result.baseline) {
            assert_true(fabs(result.rows.items[2]->speedup.value - seconds[i] / seconds[2]) < 1e-9);
            return i;
        }
    }
    assert_true(isnan(result.rows.items[2]->speedup.value));
    return -1;
}

static void test_the_default_baseline_is_fixed_by_the_first_case(void **state) {
    (void)state;
    ptrdiff_t index = -1;
    assert_int_equal(find_baseline((double[]){0, 2, 1}, false, &index), 1);
    assert_int_equal(find_baseline((double[]){3, 2, 1}, false, &index), 1);
    assert_int_equal(find_baseline((double[]){3, 0, 1}, false, &index), -1);
}

static void test_a_configured_baseline_is_the_fastest_match(void **state) {
    (void)state;
    ptrdiff_t index = -1;
    assert_int_equal(find_baseline((double[]){1, 2, 3}, true, &index), 1);
    assert_int_equal(find_baseline((double[]){1, 3, 2}, true, &index), 2);
}

static const char *find_difference(const char **first, const char **second, const char *allowed) {
    result_column columns[] = {{"input", ROLE_INPUT},
                               {"input.hash", ROLE_INPUT_HASH},
                               {"size", ROLE_FACT},
                               {"seed", ROLE_CONDITION}};
    const result_file file = {.columns = {columns, COUNT_OF(columns)}};
    const result_row rows[] = {{&file, first, "b", "op"}, {&file, second, "b", "op"}};
    assert_string_equal(format_case_key(&arena, &rows[0]), format_case_key(&arena, &rows[1]));
    return describe_identity_difference(&arena, &rows[0], &rows[1], &(string_list){&allowed, 1});
}

static void test_identity_includes_content_and_seed_but_not_spelling(void **state) {
    (void)state;
    const char *original[] = {"m", "h1", "10", "1"};
    const char *changed[] = {"m", "h2", "20", "1"};
    const char *unhashed[] = {"m", "", "20", "1"};
    const char *reseeded[] = {"m", "h1", "10", "2"};
    assert_null(find_difference(original, (const char *[]){"./m", "h1", "10", "1"}, ""));
    assert_string_equal(find_difference(original, changed, "seed"),
                        "the content of m (column input), size (10 and 20)");
    assert_null(find_difference(original, changed, "input"));
    assert_null(find_difference(original, changed, "size"));
    assert_string_equal(find_difference(original, unhashed, ""), "size (10 and 20)");
    assert_string_equal(find_difference(original, reseeded, "input"), "seed (1 and 2)");
    assert_null(find_difference(original, reseeded, "seed"));
}

static void test_home_directories_are_redacted(void **state) {
    (void)state;
    setenv("HOME", "/srv/ada/", 1);
    assert_string_equal(
        redact_home_directories(&arena, "a=/srv/ada/x /srv/adam /home/bob/y /global/homes/c/cy/z"),
        "a=~/x /srv/adam ~/y ~/z");
    setenv("HOME", "/", 1);
    assert_string_equal(redact_home_directories(&arena, "/usr/lib home/a/b"), "/usr/lib home/a/b");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_rates_follow_from_the_work_and_the_median),
        cmocka_unit_test(test_every_flag_has_a_code_and_a_description),
        cmocka_unit_test(test_the_default_baseline_is_fixed_by_the_first_case),
        cmocka_unit_test(test_a_configured_baseline_is_the_fastest_match),
        cmocka_unit_test(test_identity_includes_content_and_seed_but_not_spelling),
        cmocka_unit_test(test_home_directories_are_redacted)};
    const int failure_count = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failure_count;
}
