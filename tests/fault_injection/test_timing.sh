#!/usr/bin/env bash
# Each way in which a correct implementation could get a false time.
# shellcheck source=tests/fault_injection/lib.sh
. "$(dirname "$0")/lib.sh"
DELAY_MICROSECONDS=60

check_shortcuts_are_not_timed() {
    use_device "$1"
    run_faults 0 'slow_unless_cached slow_if_poisoned' 'matrix = stencil2d(n=3)' 'cache = cold, warm'
    expect_min_time slow_unless_cached $DELAY_MICROSECONDS
    expect_min_time slow_if_poisoned $DELAY_MICROSECONDS
    # Here x takes too long to generate for every call, and the product is tiny.
    run_faults 0 slow_unless_cached 'matrix = uniform(rows=4, per_row=1, cols=1M)'
    expect_min_time slow_unless_cached $DELAY_MICROSECONDS
    expect_match input_reuse "$(get_column flags)"
}
test_shortcuts_are_not_timed_on_host() { check_shortcuts_are_not_timed host; }
test_shortcuts_are_not_timed_on_simulated_device() { check_shortcuts_are_not_timed simulated; }
test_shortcuts_are_not_timed_on_gpu() { check_shortcuts_are_not_timed cuda; }

# check_streams DEVICE "ORDERED..." "UNORDERED..."
check_streams() {
    use_device "$1"
    run_faults 1 'stream.*' 'matrix = stencil2d(n=10)' 'cache = cold, warm'
    local name
    for name in $2; do expect_min_time "stream.$name" $DELAY_MICROSECONDS; done
    expect_match synchronizes "$(get_column flags impl=stream.synchronized)"
    for name in $3; do
        expect_equal "$name wrong wrong" "$name $(get_column status "impl=stream.$name")"
        expect_match "not ordered on the harness's stream" "$(get_column detail "impl=stream.$name")"
    done
}
test_queues_of_simulated_device() { check_streams simulated 'given synchronized' 'other other_in_timing'; }
test_streams_on_gpu() {
    check_streams cuda 'given default synchronized joined' \
        'other other_in_timing other_brief other_long not_joined other_synchronized'
    [ "$(get_column status impl=stream.other_synchronized_long)" = 'wrong wrong' ] ||
        expect_min_time stream.other_synchronized_long 2000
}

check_device_settings_are_isolated() {
    use_device "$1"
    run_faults 0 'settings.*' 'matrix = stencil2d(n=10)' 'cache = cold, warm'
    expect_equal 'ok ok ok ok' "$(get_column status)"
}
test_settings_are_isolated_on_simulated_device() { check_device_settings_are_isolated simulated; }
test_settings_are_isolated_on_gpu() { check_device_settings_are_isolated cuda; }

test_thread_settings_are_isolated() {
    PLUGIN=$PLUGINS/host_effects.so
    OMP_WAIT_POLICY=passive run_faults 0 'settings.*' 'op = sum' 'bytes = 64, 128' 'threads = 2' \
        "settings.default.cpus = $(nproc)"
    expect_equal 'ok ok ok ok ok ok' "$(get_column status)"
}

test_code_scratch_and_operands_move_between_repeats() {
    PLUGIN=$PLUGINS/host_effects.so
    run_faults 0 placement.logged 'op = sum' 'bytes = 64' 'max_time = 100s' 'interval = 100%'
    local field
    for field in 1 2 3; do
        expect_true "$(cut -d' ' -f$field addresses | sort -u | wc -l) >= 6"
    done
}

# Two busy loops share the one CPU, so every call's wall time would be about 3 ms on average.
test_descheduled_samples_are_not_reported() {
    [ -r /proc/self/schedstat ] || skip "the kernel has no schedstat"
    PLUGIN=$PLUGINS/host_effects.so
    taskset -cp "$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)" $BASHPID
    local busy_ids=() _
    for _ in 1 2; do
        timeout 20 sh -c 'while :; do :; done' &
        busy_ids+=($!)
    done
    run_faults 0 millisecond.serial 'op = sum' 'bytes = 64' 'max_time = 200ms' 'interval = 0.0001%'
    kill "${busy_ids[@]}"
    expect_match contention "$(get_column flags)"
    expect_true "$(get_column median_us) > 900 && $(get_column median_high_us) < 1500"
}

# Both threads are bound to one CPU, so each call takes 2 ms or more where it should take 1 ms.
test_a_descheduled_openmp_thread_discards_the_sample() {
    [ -r /proc/self/schedstat ] || skip "the kernel has no schedstat"
    [ "$(nproc)" -gt 1 ] || skip "needs two CPUs"
    PLUGIN=$PLUGINS/host_effects.so
    OMP_PROC_BIND=master OMP_PLACES=threads OMP_WAIT_POLICY=passive \
        run_faults 0 millisecond.parallel 'op = sum' 'bytes = 64' 'threads = 2'
    expect_equal 'ok contention ' "$(get_column status) $(get_column flags) $(get_column median_us)"
}

test_workspace_allocated_after_a_repeated_setup_is_not_timed() {
    PLUGIN=$PLUGINS/host_effects.so
    run_faults 0 workspace.lazy 'op = sum' 'bytes = 64'
    expect_match setup_reads_inputs "$(get_column flags)"
    expect_true "$(get_column median_us) < 10000"
}

test_a_row_is_not_cold_if_the_cache_cannot_be_evicted() {
    need_plain_build
    PLUGIN=$PLUGINS/host_effects.so
    ulimit -d $((100 * 1024))
    OMP_NUM_THREADS=1 run_faults 0 heap.hidden 'op = sum' 'bytes = 64' 'cache = cold, warm'
    expect_equal out_of_memory "$(get_column reason cache=cold)"
    expect_equal ok "$(get_column status cache=warm)"
}

run_tests "$@"
