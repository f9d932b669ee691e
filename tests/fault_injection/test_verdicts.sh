#!/usr/bin/env bash
# The verdict on each injected fault, on each device.
# shellcheck source=tests/fault_injection/lib.sh
. "$(dirname "$0")/lib.sh"
SMALL_MATRIX='matrix = stencil2d(n=30)'

check_wrong_outputs() {
    use_device "$1"
    run_faults 1 "correct reversed_order does_nothing skips_last_row accumulates_in_f32 replays
        first_call_only wrong_in_call_13 returns_nan reads_y expects_zeroed_scratch" "$SMALL_MATRIX" \
        "baseline = $FAMILY.does_nothing, $FAMILY.correct" 'cache = cold, warm'
    expect_verdict correct ok
    expect_verdict reversed_order ok
    expect_equal "$FAMILY.correct" "$(cells out.csv baseline status=ok | sort -u)"
    expect_verdict does_nothing output_mismatch '^y\[0\]: expected -?[0-9]+, got nan \(900 of 900'
    expect_verdict skips_last_row output_mismatch '^y\[899\]: expected .* \(1 of 900'
    expect_verdict accumulates_in_f32 output_mismatch
    expect_verdict replays output_mismatch
    expect_verdict first_call_only output_mismatch 'got nan'
    expect_verdict wrong_in_call_13 output_mismatch '^y\[7\]: .* \(1 of 900'
    expect_verdict returns_nan output_mismatch '^y\[7\]: expected .*, got nan'
    expect_verdict reads_y output_mismatch 'got nan'
    expect_verdict expects_zeroed_scratch output_mismatch 'got nan'
    local filter=("impl=$FAMILY.correct" cache=cold)
    expect_true "$(get_column verified_calls "${filter[@]}") >= 13 + $(get_column samples "${filter[@]}")"
    run_faults 1 wrong_in_call_200 'matrix = stencil2d(n=3)' 'max_time = 100s'
    expect_verdict wrong_in_call_200 output_mismatch '^y\[7\]'
}
test_wrong_outputs_on_host() { check_wrong_outputs host; }
test_wrong_outputs_on_simulated_device() { check_wrong_outputs simulated; }
test_wrong_outputs_on_gpu() { check_wrong_outputs cuda; }

# Such calls are too long to be repeated without being sampled.
test_long_calls_are_verified_13_times() {
    use_device host
    run_faults 1 wrong_in_call_13 'matrix = stencil2d(n=500)' 'max_time = 1us'
    expect_verdict wrong_in_call_13 output_mismatch
}

check_overwrites() {
    use_device "$1"
    run_faults 1 "writes_before writes_after writes_after_in_timing modifies_input overruns_scratch correct" \
        "$SMALL_MATRIX"
    expect_verdict writes_before out_of_bounds_write 'y\[-1\]'
    expect_verdict writes_after out_of_bounds_write 'y\[900\]'
    expect_verdict writes_after_in_timing out_of_bounds_write 'y\[900\]'
    expect_verdict modifies_input input_modified 'values\[0\]: expected .*, got 0.5'
    expect_verdict overruns_scratch out_of_bounds_write 'byte 7200 of 7200'
    expect_verdict correct ok
}
test_overwrites_on_host() { check_overwrites host; }
test_overwrites_on_simulated_device() { check_overwrites simulated; }
test_overwrites_on_gpu() { check_overwrites cuda; }

check_process_failures() {
    use_device "$1"
    run_faults 1 "floods_output crashes_in_setup crashes_in_run crashes_in_timing exits fails declines correct" \
        "$SMALL_MATRIX"
    expect_not_in out flood,
    expect_true "$(wc -c <err) < 1000000"
    expect_verdict floods_output ok
    expect_verdict crashes_in_setup process_died 'signal 11 .* in setup'
    expect_verdict crashes_in_run process_died 'signal 11 .* in run'
    expect_verdict crashes_in_timing process_died 'signal 11 .* during timing'
    expect_verdict exits process_died 'status 0 in run'
    expect_verdict fails implementation_error '^injected error'
    expect_verdict declines unsupported_case '^declined$'
    expect_verdict correct ok
    run_faults 1 "hangs correct" "$SMALL_MATRIX" 'timeout = 1s'
    expect_verdict hangs timeout 'in run'
    expect_verdict correct ok
}
test_process_failures_on_host() { check_process_failures host; }
test_process_failures_on_gpu() { check_process_failures cuda; }

test_device_failures_on_gpu() {
    use_device cuda
    run_faults 1 "invalid_launch hangs_in_kernel faults_on_device correct" "$SMALL_MATRIX" 'timeout = 2s'
    expect_verdict invalid_launch device_error 'launch failed: invalid'
    expect_verdict hangs_in_kernel timeout 'in run'
    expect_verdict faults_on_device fatal_error 'illegal memory access'
    expect_verdict correct ok
}

check_reduced_precision() {
    use_device "$1"
    run_faults 1 "correct reversed_order sums_signs_apart tf32_matrix tf32_vector bf16_vector" \
        'matrix = stencil2d(n=5), full(rows=4, cols=4096), full(rows=1, cols=60000)' 'dtype = f32'
    local name
    for name in correct reversed_order sums_signs_apart; do expect_verdict $name ok; done
    for name in tf32_matrix tf32_vector bf16_vector; do expect_verdict $name output_mismatch; done
}
test_reduced_precision_on_host() { check_reduced_precision host; }
test_reduced_precision_on_simulated_device() { check_reduced_precision simulated; }
test_reduced_precision_on_gpu() { check_reduced_precision cuda; }

# check_long_sums DEVICE ITEMS: the worst-case bound of one such sum is far above the sum itself.
check_long_sums() {
    use_device "$1"
    run_faults 1 "correct_sum drops_one_item tf32_items zero_in_timing" 'op = segmented_reduce' \
        "items = $2" 'lengths = equal(segments=1)' 'dtype = f32'
    expect_verdict correct_sum ok
    local name
    for name in drops_one_item tf32_items zero_in_timing; do expect_verdict $name output_mismatch; done
}
test_long_sums_on_host() { check_long_sums host '100, 20M'; }
test_long_sums_on_simulated_device() { check_long_sums simulated '100, 1M'; }
test_long_sums_on_gpu() { check_long_sums cuda '100, 20M'; }

test_precision_probes_spare_a_nonlinear_operation() {
    PLUGIN=$PLUGINS/sum_of_squares.so
    run_faults 1 'squares.correct squares.drops_one' 'op = squares'
    expect_verdict squares.correct ok
    expect_verdict squares.drops_one output_mismatch
}

test_work_left_to_another_thread_is_wrong() {
    PLUGIN=$PLUGINS/host_effects.so
    run_faults 1 'thread.deferred cpu.serial' 'op = sum' 'bytes = 4K, 4M'
    expect_equal 'wrong wrong' "$(get_column status impl=thread.deferred)"
    expect_verdict cpu.serial ok
}

test_the_command_in_a_wrong_row_reproduces_it() {
    printf '[my sweep]\nop = spmv\nimpl = host.returns_nan\nmatrix = stencil2d(2), stencil2d(9)\n' >"a b.ini"
    expect_exit 1 assay run "a b.ini" --plugin "$PLUGINS/faults_host.so" --set seed=5 -o r.csv
    expect_equal $'ok\nwrong' "$(cells r.csv status)"
    local detail
    detail=$(cells r.csv detail status=wrong)
    expect_exit 1 eval "${detail#*reproduce with: } -o again.csv"
    expect_equal "${detail%%;*}" "$(cells again.csv detail | cut -d';' -f1)"
}

check_in_outs_are_restored() {
    use_device "$1"
    run_faults 0 'correct reads_y' 'matrix = stencil2d(9)' 'beta = 3' 'cache = cold, warm'
    expect_equal 'ok ok ok ok' "$(get_column status)"
}
test_in_outs_are_restored_on_host() { check_in_outs_are_restored host; }
test_in_outs_are_restored_on_simulated_device() { check_in_outs_are_restored simulated; }

test_another_order_passes_on_badly_scaled_matrices() {
    need_data
    printf '[a]\nop = spmv\nimpl = host.reversed_order, host.accumulates_in_f32\n' >a.ini
    echo "matrix = $ASSAY_TEST_DATA/matrices/bcsstk16.mtx.gz, $ASSAY_TEST_DATA/matrices/ex40.mtx.gz" >>a.ini
    expect_exit 1 assay check a.ini --plugin "$PLUGINS/faults_host.so" -o r.csv
    expect_equal $'ok\nwrong\nok\nwrong' "$(cells r.csv status)"
}

run_tests "$@"
