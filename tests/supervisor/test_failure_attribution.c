/* Which rank a failure is located in, and which rows it is charged to. */
#include "../harness/unit.h"
#include "supervisor/failure_attribution.h"

enum { ROW_COUNT = 3 };
static const char killed[] = "was killed by signal 11";

/* Attributes `failure` to three rows, of which the first `ok_count` are finished and the others
 * pending, and checks their reasons. */
static void expect_reasons(worker_failure failure, size_t ok_count,
                           const row_reason expected[ROW_COUNT]) {
    row_measurement rows[ROW_COUNT] = {0};
    row_measurement *pointers[ROW_COUNT] = {&rows[0], &rows[1], &rows[2]};
    for (size_t i = 0; i < ok_count; i++) {
        rows[i].status = ROW_OK;
    }
    attribute_failure(&failure, &(job_rows){pointers, ROW_COUNT});
    for (size_t i = 0; i < ROW_COUNT; i++) {
        assert_int_equal(rows[i].reason, expected[i]);
        assert_int_equal(rows[i].status == ROW_OK, i < ok_count);
    }
}
#define EXPECT_REASONS(failure, ok_count, ...) \
    expect_reasons(failure, ok_count, (const row_reason[ROW_COUNT]){__VA_ARGS__})

static void test_failure_in_an_implementation_costs_one_row(void **state) {
    (void)state;
    worker_failure failure = {{0, 1, PHASE_SAMPLING}, killed, .is_first_job = true};
    EXPECT_REASONS(failure, 0, [1] = REASON_PROCESS_DIED);
    failure.exit_description = NULL;
    EXPECT_REASONS(failure, 1, [1] = REASON_TIMEOUT);
    EXPECT_REASONS(failure, 2, REASON_NONE);
}

static void test_failure_in_the_harness_counts_only_in_a_new_worker(void **state) {
    (void)state;
    worker_failure failure = {{0, -1, PHASE_REFERENCE}, killed, .is_first_job = true};
    EXPECT_REASONS(failure, 0, REASON_PROCESS_DIED, REASON_PROCESS_DIED, REASON_PROCESS_DIED);
    EXPECT_REASONS(failure, 1, REASON_NONE);
    failure.is_first_job = false;
    EXPECT_REASONS(failure, 0, REASON_NONE);
    failure.location.row = ROW_COUNT;
    EXPECT_REASONS(failure, 0, REASON_NONE);
}

static void test_failure_during_initialization_is_the_launchers(void **state) {
    (void)state;
    worker_failure failure = {
        {0, -1, PHASE_STARTING}, killed, .launcher_name = "srun", .is_first_job = true};
    EXPECT_REASONS(failure, 0, REASON_LAUNCH_FAILED, REASON_LAUNCH_FAILED, REASON_LAUNCH_FAILED);
    failure.exit_description = NULL;
    EXPECT_REASONS(failure, 0, REASON_LAUNCH_FAILED, REASON_LAUNCH_FAILED, REASON_LAUNCH_FAILED);
    failure.location.phase = PHASE_GENERATING;
    EXPECT_REASONS(failure, 0, REASON_TIMEOUT, REASON_TIMEOUT, REASON_TIMEOUT);
    /* Loading an implementation's plugin. */
    failure.location = (worker_location){0, 2, PHASE_STARTING};
    EXPECT_REASONS(failure, 0, [2] = REASON_TIMEOUT);
}

static void test_dead_rank_inside_an_implementation_is_preferred(void **state) {
    (void)state;
    rank_state ranks[] = {{{0, 0, PHASE_CALL}}, {{1, -1, PHASE_COMPARING}}, {{2, 1, PHASE_SETUP}}};
    assert_null(find_dead_rank(ranks, COUNT_OF(ranks)));
    ranks[1].is_disconnected = true;
    assert_ptr_equal(find_dead_rank(ranks, COUNT_OF(ranks)), &ranks[1]);
    ranks[2].is_disconnected = true;
    assert_ptr_equal(find_dead_rank(ranks, COUNT_OF(ranks)), &ranks[2]);
}

static void test_time_limit_depends_on_the_phase(void **state) {
    (void)state;
    const time_limits limits = derive_time_limits(10);
    rank_state ranks[] = {{{0, -1, PHASE_REFERENCE}, 199}, {{1, 0, PHASE_SETUP}, 9.9}};
    assert_null(find_overdue_rank(ranks, COUNT_OF(ranks), limits));
    ranks[1].elapsed_seconds = 10.1;
    assert_ptr_equal(find_overdue_rank(ranks, COUNT_OF(ranks), limits), &ranks[1]);
    ranks[0].elapsed_seconds = 201;
    assert_ptr_equal(find_overdue_rank(ranks, 1, limits), &ranks[0]);
    assert_true(derive_time_limits(0.1).in_harness == 120);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_failure_in_an_implementation_costs_one_row),
        cmocka_unit_test(test_failure_in_the_harness_counts_only_in_a_new_worker),
        cmocka_unit_test(test_failure_during_initialization_is_the_launchers),
        cmocka_unit_test(test_dead_rank_inside_an_implementation_is_preferred),
        cmocka_unit_test(test_time_limit_depends_on_the_phase),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
