#!/usr/bin/env bash
# --profile, the ceilings and the columns that implementations report.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
SIMULATED=('op = spmv' "plugins = $BUILD/tests/plugins/faults_simulated.so" 'matrix = stencil2d(n=3)')
REPORTING=('op = sum' "plugins = $BUILD/tests/plugins/reporting.so" 'bytes = 64')

# run_profile EXIT_CODE LINE...
run_profile() {
    printf '%s\n' '[case]' 'max_time = 1ms' "${@:2}" >case.ini
    expect_exit "$1" assay run case.ini -o out.csv --force --profile
}

# get_cells COLUMN...: those cells of the first row.
get_cells() {
    local column
    for column in "$@"; do cells out.csv "$column" | head -n 1; done | xargs
}

test_a_device_profile_fills_the_row_the_table_and_the_kernels_file() {
    run_profile 0 "${SIMULATED[@]}" 'impl = profile.traced' 'cache = cold, warm' 'beta = 1' 'counters = a__b.sum, c'
    expect_equal '0.01 2 40 16 2048 75 launch 1 2' \
        "$(get_cells kernel_us kernel_count registers local_bytes shared_bytes occupancy_pct bound a__b.sum c)"
    expect_equal '3000 0/ ' "$(get_column dram_bytes)/$(get_column l2_hit_pct)"
    expect_equal 1 "$(grep -c 'no l2_hit_pct' err)"
    expect_in out "launch bound"
    expect_in out "x the model's"
    expect_in out '7.00 ns second: grid=4x2x1 block=128 registers=40 local_bytes=16 shared_bytes=2048 occupancy=75%'
    expect_equal $'first\nvoid tests::second<int, 2>(int)' "$(cells out.kernels.csv kernel cache=warm)"
    expect_equal '0.004 0.007' "$(cells out.kernels.csv time_us cache=warm | xargs)"
    expect_in out.meta.ini 'kernel_us = metric, us'
    expect_equal 'case: profile.traced cache=warm' "$(get_column range cache=warm)"
    # The simulated profiler adds 1000 s to every later time in its process.
    expect_true "$(get_column median_us cache=warm) < 1e9"
    expect_exit 0 assay report out.csv -o report.md
}

test_a_wrong_profiled_call_fails_the_row_and_a_crash_only_the_profile() {
    run_profile 1 "${SIMULATED[@]}" 'impl = profile.crashes, profile.wrong, profile.traced'
    expect_equal 'ok wrong ok/  2' "$(get_column status)/$(get_column kernel_count)"
    expect_equal '' "$(get_column median_us impl=profile.wrong)"
    expect_in err 'profile.crashes has no profile: process_died'
}

test_the_host_profile_counts_all_threads() {
    OMP_WAIT_POLICY=passive run_profile 0 "${REPORTING[@]}" 'impl = pages.touched' 'threads = 3' \
        'counters = page-faults, no-such-event'
    [ -n "$(get_column median_us)" ] || skip "no time under contention, and so no profile"
    expect_true "$(get_column page_faults) >= 60 && $(get_column context_switches) >= 0"
    [ -n "${SANITIZED:-}" ] || expect_true "$(get_column page_faults) < 80"
    if [ -n "$(get_column page-faults)" ]; then
        expect_true "$(get_column page-faults) >= 60"
    else
        expect_in err page-faults
    fi
    [ -n "$(get_column cycles)" ] || expect_equal 1 "$(grep -c cycles err)"
    expect_equal '' "$(get_column no-such-event)"
    expect_in err no-such-event
    [ ! -e out.kernels.csv ] || fail "a host run has a kernels file"
}

test_the_gpu_profile_has_kernel_times() {
    need_gpu
    run_profile 0 'op = sum' 'impl = cuda.atomic' 'bytes = 256M'
    if grep -q 'no kernel times' err; then skip "$(cat err)"; fi
    expect_true "$(get_column kernel_count) >= 1 && $(get_column registers) > 0 && $(get_column occupancy_pct) > 0"
    expect_true "$(get_column kernel_us) > 0 && $(get_column kernel_us) < 2 * $(get_column median_us)"
    if grep -q 'no dram_bytes' err; then skip "$(cat err)"; fi
    expect_true "$(get_column dram_bytes) > 0.9 * 2^28 && $(get_column dram_bytes) < 1.1 * 2^28"
}

test_the_compute_ceiling_is_measured_once_for_each_type() {
    run_case 0 "${SIMULATED[@]}" 'impl = profile.traced' 'dtype = f32, f64' 'cache = cold, warm'
    expect_equal '1 1 2 2' "$(get_column peak_gflop_per_s)"
    expect_not_in out.csv kernel_us
}

test_host_ceilings_and_model_bytes_explain_the_rates() {
    run_case 0 'op = spmv' 'impl = cpu.serial' 'matrix = stencil2d(n=3)'
    expect_true "$(get_column peak_gflop_per_s) > 0"
    expect_true "($(get_column model_bytes) / $(get_column median_us) / $(get_column gb_per_s) - 1000)^2 < 1e-4"
    expect_true "($(get_column gb_per_s) / $(get_column peak_gb_per_s) / $(get_column peak_pct) - 0.01)^2 < 1e-12"
}

test_implementations_report_declared_columns() {
    run_case 1 "${REPORTING[@]}" 'impl = columns.*, cpu.serial'
    expect_equal "'=tiles, \"wide\" /12" "$(get_column plan impl=columns.declared)/$(get_column bin_count impl=columns.declared)"
    expect_equal '' "$(get_column plan impl=cpu.serial)"
    expect_equal implementation_error "$(get_column reason impl=columns.undeclared)"
    expect_in out.meta.ini 'plan = reported'
}

run_tests "$@"
