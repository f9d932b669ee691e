#include "../harness/unit.h"

#include "model/bound.h"

/* One second at either ceiling is 100 bytes or 1000 operations. */
static const char *classify(bound_evidence evidence) {
    evidence.peak_bandwidth = 100;
    evidence.peak_flop_rate = 1000;
    return classify_bound(&evidence);
}

static void test_the_nearer_ceiling_bounds_from_half_the_time(void **state) {
    (void)state;
    assert_string_equal(classify((bound_evidence){1, .model_bytes = 50, .flops = 400}), "memory");
    assert_string_equal(classify((bound_evidence){1, .model_bytes = 60, .flops = 700}), "compute");
    assert_string_equal(classify((bound_evidence){1, .model_bytes = 49, .flops = 490}), "latency");
}

static void test_an_idle_device_is_launch_bound(void **state) {
    (void)state;
    assert_string_equal(classify((bound_evidence){1, 0.49, .model_bytes = 49}), "launch");
    assert_string_equal(classify((bound_evidence){1, 0.6, .model_bytes = 30}), "memory");
    assert_string_equal(classify_bound(&(bound_evidence){1, 0.1}), "launch");
}

static void test_measured_bytes_replace_the_model(void **state) {
    (void)state;
    assert_string_equal(classify((bound_evidence){1, 1, 10, 90, .is_cold = true}), "memory");
    assert_string_equal(classify((bound_evidence){1, 1, 90, 10, .is_cold = true}), "latency");
    assert_string_equal(classify((bound_evidence){1, 1, 90, 10, .is_cold = false}), "memory");
}

static void test_no_bound_without_a_ceiling_or_a_model(void **state) {
    (void)state;
    assert_string_equal(classify((bound_evidence){1}), "");
    assert_string_equal(classify_bound(&(bound_evidence){1, 1, 90, 90, 900}), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_nearer_ceiling_bounds_from_half_the_time),
        cmocka_unit_test(test_an_idle_device_is_launch_bound),
        cmocka_unit_test(test_measured_bytes_replace_the_model),
        cmocka_unit_test(test_no_bound_without_a_ceiling_or_a_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
