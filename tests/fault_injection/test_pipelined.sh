#!/usr/bin/env bash
# timing = pipelined: back-to-back calls are verified, and get no false time.
# shellcheck source=tests/fault_injection/lib.sh
. "$(dirname "$0")/lib.sh"
DELAY_MICROSECONDS=60
CASE=('matrix = stencil2d(n=3)' 'timing = pipelined' 'max_time = 3ms')

check_shortcuts() {
    use_device "$1"
    run_faults 1 'slow slow_unless_cached slow_if_poisoned first_call_only' "${CASE[@]}"
    local name
    for name in slow slow_unless_cached slow_if_poisoned; do expect_min_time $name $DELAY_MICROSECONDS; done
    expect_verdict first_call_only output_mismatch
    expect_match input_reuse "$(get_column flags "impl=$FAMILY.slow_unless_cached")"
    expect_match input_reuse "$(get_column flags "impl=$FAMILY.slow_if_poisoned")"
}
test_pipelined_shortcuts_on_host() { check_shortcuts host; }
test_pipelined_shortcuts_on_simulated_device() { check_shortcuts simulated; }
test_pipelined_shortcuts_on_gpu() { check_shortcuts cuda; }

test_pipelined_graphs_on_simulated_device() {
    use_device simulated
    run_faults 1 'graph.* stream.other' "${CASE[@]}"
    expect_verdict graph.first_call_only output_mismatch 'back-to-back calls in a graph'
    expect_equal wrong "$(get_column status impl=stream.other)"
    expect_min_time graph.refused $DELAY_MICROSECONDS
    expect_match not_captured "$(get_column flags impl=graph.refused)"
}

test_pipelined_streams_on_gpu() {
    use_device cuda
    run_faults 1 'stream.given stream.joined stream.default stream.synchronized stream.other' "${CASE[@]}"
    local name
    for name in given joined default synchronized; do expect_min_time stream.$name $DELAY_MICROSECONDS; done
    expect_equal wrong "$(get_column status impl=stream.other)"
    expect_equal 'stream.default stream.synchronized' "$(grep not_captured out.csv | cut -d, -f3 | xargs)"
}

# y is an in-out operand, so a batch that did not restore it would be wrong.
test_pipelined_in_outs_are_restored() {
    local device
    for device in host simulated; do
        use_device $device
        run_faults 0 correct "${CASE[@]}" 'beta = 1'
        expect_match 'restores_inputs|input_reuse' "$(get_column flags)"
    done
}

test_pipelined_cases_are_warm_and_distinct() {
    local lines=('op = sum' 'impl = cpu.serial' 'bytes = 64')
    run_case 0 "${lines[@]}" 'cache = cold, warm' 'timing = isolated, pipelined'
    expect_equal 'cold warm warm/isolated isolated pipelined' "$(get_column cache)/$(get_column timing)"
    run_case 2 "${lines[@]}" 'cache = cold' 'timing = pipelined'
    expect_in err 'case.ini:6: timing = pipelined needs cache = warm'

    run_case 0 "${lines[@]}" 'cache = warm'
    expect_exit 0 assay run case.ini --set timing=isolated -o isolated.csv
    expect_exit 0 assay run case.ini --set timing=pipelined -o pipelined.csv
    expect_exit 0 assay compare out.csv isolated.csv --threshold 100000%
    expect_exit 1 assay compare out.csv pipelined.csv --threshold 100000%
}

test_pipelined_collectives_are_verified() {
    need_mpi
    run_case 0 'op = allreduce' 'impl = ompi.default' 'bytes = 8' 'timing = pipelined' 'in_place = false, true' \
        'oversubscribe = true'
    expect_equal 'ok ok/pipelined pipelined' "$(get_column status)/$(get_column timing)"
}

run_tests "$@"
