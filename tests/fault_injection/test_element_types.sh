#!/usr/bin/env bash
# Verdicts on gemm in each floating-point type, on each device.
# shellcheck source=tests/fault_injection/lib.sh
. "$(dirname "$0")/lib.sh"

use_gemm_faults() {
    use_device "$1"
    PLUGIN=$PLUGINS/gemm_faults.so
    [ "$1" != cuda ] || PLUGIN=$PLUGINS/gemm_faults_cuda.so
}

# expect_only_faults_fail "NAME..." LINE...: the correct variants pass every case, and those fail each.
expect_only_faults_fail() {
    local name
    run_faults 1 "correct reversed_order $1" 'op = gemm' 'max_time = 1us' "${@:2}"
    expect_verdict correct ok
    expect_verdict reversed_order ok
    for name in $1; do expect_verdict "$name" output_mismatch; done
}

check_16_bit_types() {
    use_gemm_faults "$1"
    local faults="narrow_accumulator narrow_partial_sums truncated_result drops_one_term drops_terms_in_timing"
    expect_only_faults_fail "$faults" 'dtype = f16, bf16' 'm = 5' 'n = 7' 'k = 6, 300' 'alpha = 0.3' 'beta = 0, 1'
    expect_only_faults_fail bf16_inputs 'dtype = f16' 'm = 5' 'n = 7' 'k = 6'
}
test_16_bit_types_on_host() { check_16_bit_types host; }
test_16_bit_types_on_simulated_device() { check_16_bit_types simulated; }
test_16_bit_types_on_gpu() { check_16_bit_types cuda; }

# The bounds on random values admit all of these, and f16 holds the sums of small integers exactly.
check_long_dot_products() {
    use_gemm_faults "$1"
    local shape=('m = 2' 'n = 2' 'k = 40000')
    expect_only_faults_fail "narrow_accumulator bf16_inputs drops_one_term" 'dtype = f16' "${shape[@]}"
    expect_only_faults_fail narrow_accumulator 'dtype = bf16' "${shape[@]}"
    expect_only_faults_fail "tf32_inputs drops_one_term drops_terms_in_timing" "${shape[@]}" 'alpha = 1, 0.3'
}
test_long_dot_products_on_host() {
    need_plain_build
    check_long_dot_products host
}
test_long_dot_products_on_gpu() { check_long_dot_products cuda; }

test_replicated_rows_and_columns_are_verified() {
    use_gemm_faults host
    expect_only_faults_fail "drops_one_term repeats_previous_row" 'm = 300' 'n = 3' 'k = 4' 'transpose_a = false, true'
    expect_verdict drops_one_term output_mismatch '^c\[899\]: .*\(1 of 900'
    expect_only_faults_fail drops_one_term 'dtype = f64' 'm = 3' 'n = 300' 'k = 4' 'transpose_b = false, true'
}

test_16_bit_cases_need_supported_types() {
    use_gemm_faults host
    run_faults 0 default_types 'op = gemm' 'dtype = f16, bf16, f32, f64' 'm = 2' 'n = 2' 'k = 2'
    expect_equal "skipped skipped ok ok" "$(get_column status)"
    expect_equal "unsupported_type unsupported_type" "$(get_column reason status=skipped)"
}

run_tests "$@"
