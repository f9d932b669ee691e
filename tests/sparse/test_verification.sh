#!/usr/bin/env bash
# Fault injection: what the sparse references accept and reject. faulty.c has the kernels.
# shellcheck source=tests/sparse/lib.sh
. "$(dirname "$0")/lib.sh"

PLUGINS="plugins = $BUILD/tests/plugins/sparse_faulty.so"

# Rows and columns are scaled by up to 10^+-12, and each row's largest terms nearly cancel.
write_badly_scaled() {
    awk 'BEGIN {
        print "%%MatrixMarket matrix coordinate real general"; print 200, 200, 200 * 200
        for (i = 1; i <= 200; i++) for (j = 1; j <= 200; j++)
            print i, j, (j % 2 ? 1 : -1) * (1 + j / 997) "e" (i * 7 % 25 + int(j / 2) * 11 % 25 - 24)
    }' >scaled.mtx
}

# expect_any_order_passes OP
expect_any_order_passes() {
    write_badly_scaled
    check_case 0 "op = $1" "$PLUGINS" 'impl = correct.*, cpu.*' 'dtype = f32, f64' \
        'matrix = scaled.mtx, spike(rows=10000)' 'alpha = 1, -0.3, 1e-30'
    expect_equal ok "$(get_distinct status)"
}

test_spmv_passes_in_any_order_on_a_badly_scaled_matrix() { expect_any_order_passes spmv; }
test_spsv_passes_in_any_order_on_a_badly_scaled_matrix() { expect_any_order_passes spsv; }

test_f64_computed_in_f32_is_detected() {
    expect_detected f32_terms 'op = spmv' 'matrix = stencil2d(n=9)'
    expect_detected f32_terms 'op = spsv' 'matrix = stencil2d(n=9)'
    expect_detected f32_terms 'op = doti' 'size = 1e6'
}

F32_FAULTS='drops_term tf32_matrix tf32_vector caches_long_rows zeroes_once'

test_spmv_faults_in_long_rows_are_detected() {
    expect_detected "$F32_FAULTS" 'op = spmv' 'matrix = full(rows=1, cols=2e5)' 'dtype = f32'
    expect_detected drops_term 'op = spmv' 'matrix = full(rows=1, cols=1e6)' 'dtype = f32, f64'
}

test_spmm_faults_in_long_rows_are_detected() {
    expect_detected "$F32_FAULTS" 'op = spmm' 'matrix = full(rows=1, cols=2e5)' 'dtype = f32' 'k = 2' \
        'alpha = -0.3' 'beta = 1'
}

test_spsv_faults_in_long_rows_are_detected() {
    expect_detected "$F32_FAULTS" 'op = spsv' 'matrix = spike(rows=3e5)' 'dtype = f32'
    expect_detected drops_term 'op = spsv' 'matrix = spike(rows=1e6)' 'dtype = f32, f64'
}

test_doti_faults_in_long_sums_are_detected() {
    expect_detected "$F32_FAULTS" 'op = doti' 'size = 2e5' 'density = 1' 'dtype = f32'
    expect_detected drops_term 'op = doti' 'size = 4e6' 'dtype = f32, f64'
}

# Independent indices would hit about one of the 13-bit elements of y.
test_tf32_is_detected_in_a_very_sparse_vector() {
    expect_detected tf32_vector 'op = doti' 'size = 4e6' 'density = 3e-4' 'dtype = f32'
}

# With alpha = 1e25 the dominant elements of x would overflow unless all of x is scaled down.
test_stale_long_rows_are_detected_near_overflow() {
    expect_detected caches_long_rows 'op = spmv' 'matrix = full(rows=1, cols=2e5)' 'dtype = f32' \
        'alpha = 1e25'
}

# expect_detected_by_timing LINE...: faulty.zeroes_late passes verification, and fails a timed call.
expect_detected_by_timing() {
    check_case 0 "$PLUGINS" 'dtype = f32' 'impl = faulty.zeroes_late' "$@"
    run_warm 1 "$PLUGINS" 'dtype = f32' 'impl = correct.reverse_order, faulty.zeroes_late' "$@"
    expect_equal ok "$(get_distinct status impl=correct.reverse_order)"
    expect_equal output_mismatch "$(get_distinct reason impl=faulty.zeroes_late)"
}

test_one_zero_result_during_timing_is_detected() {
    expect_detected_by_timing 'op = spmv' 'matrix = full(rows=1, cols=2e5)'
    expect_detected_by_timing 'op = doti' 'size = 2e5' 'density = 1'
}

test_reading_y_when_beta_is_0_is_detected() {
    expect_detected reads_y 'op = spmv' 'matrix = stencil2d(n=9)'
}

test_dense2csr_accepts_any_order_but_not_permuted_values() {
    expect_detected permutes_values 'op = dense2csr' 'matrix = full(rows=3, cols=100)' \
        'dtype = f32, f64'
}

test_offsets_cached_in_setup_are_detected() {
    expect_detected caches_offsets 'op = csr2coo' 'matrix = stencil2d(n=9)'
}

run_tests "$@"
