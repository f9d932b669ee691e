#!/usr/bin/env bash
# The sparse operations: edge cases, facts, limits and the parallel methods.
# shellcheck source=tests/sparse/lib.sh
. "$(dirname "$0")/lib.sh"

OPERATIONS=(spmv spmm sddmm spgemm spsv doti roti dense_nnz csr2dense dense2csr csr2coo csr2csc)

check_on_cpu() { expect_exit 0 assay check "$@" --set 'impl=cpu.*'; }

test_check_spmv() { check_on_cpu spmv; }
test_check_spmm() { check_on_cpu spmm; }
test_check_sddmm() { check_on_cpu sddmm; }
test_check_spgemm() { check_on_cpu spgemm; }
test_check_csr2csc() { check_on_cpu csr2csc; }
test_check_spsv() { check_on_cpu spsv; }
test_check_vectors() { check_on_cpu doti roti; }
test_check_conversions() { check_on_cpu dense_nnz csr2dense dense2csr csr2coo; }

test_check_cusparse() {
    need_gpu
    expect_exit 0 assay check "${OPERATIONS[@]}" --set 'impl=cusparse.*'
}

test_row_is_split_among_threads() {
    check_case 0 'op = spmm' 'impl = cpu.openmp' 'threads = 5' 'oversubscribe = true' 'k = 1, 5' \
        'matrix = full(rows=2, cols=100000)' 'layout = row, column' 'alpha = 3' 'beta = 0.1'
    expect_equal ok "$(get_distinct status)"
}

test_solve_by_levels() {
    run_warm 0 'op = spsv' 'impl = cpu.openmp' 'threads = 2' 'triangle = lower, upper' \
        'transpose = false, true' 'matrix = uniform(rows=30000, per_row=24)'
    expect_equal ok "$(get_distinct status)"
    expect_true "$(cells out.csv setup_bytes triangle=lower transpose=false) > 4e6"
}

# A NaN propagates through one chunk per iteration. This method allocates one byte per thread.
test_speculative_solve_of_a_band() {
    run_warm 0 'op = spsv' 'impl = cpu.openmp' 'threads = 7' 'oversubscribe = true' 'nans = 0, 9' \
        'triangle = lower, upper' 'dtype = f32, f64' \
        'matrix = chain(rows=70001), banded(rows=30011, per_row=14, band=300)'
    expect_equal ok "$(get_distinct status)"
    expect_equal 7 "$(get_distinct setup_bytes)"
}

# This method allocates one index per row.
test_solve_of_long_rows_by_blocks() {
    run_warm 0 'op = spsv' 'impl = cpu.openmp' 'threads = 3' 'oversubscribe = true' \
        'triangle = lower, upper' 'dtype = f32, f64' 'matrix = full(rows=1501)'
    expect_equal ok "$(get_distinct status)"
    expect_equal 6004 "$(get_distinct setup_bytes)"
}

test_facts_describe_the_matrix() {
    run_warm 0 'op = spmv' 'impl = cpu.serial' 'matrix = stencil2d(n=10)' 'min_nnz = 1, 1000'
    expect_equal '100 300' "$(get_distinct rows)"
    expect_equal '460 1380' "$(get_distinct nnz)"
    run_warm 0 'op = spsv' 'impl = cpu.serial' 'matrix = stencil2d(n=10)'
    expect_equal 280 "$(get_distinct nnz)"
    run_warm 0 'op = doti' 'impl = cpu.serial' 'size = 1000' 'density = 0.123'
    expect_equal 123 "$(get_distinct nnz)"
}

test_values_depend_on_the_seed() {
    local sums=() seed
    for seed in 1 1 2; do
        run_warm 0 'op = spmv' 'impl = cpu.serial' 'matrix = stencil2d(n=10)' "seed = $seed"
        sums+=("$(get_distinct value_sum)")
    done
    expect_true "${sums[0]} == ${sums[1]} && ${sums[0]} != ${sums[2]}"
}

# expect_skip PATTERN LINE...: PATTERN matches the values in the detail.
expect_skip() {
    run_warm 1 'impl = cpu.serial' "${@:2}"
    expect_equal operation_skipped "$(get_distinct reason)"
    expect_match "$1" "$(get_distinct detail)"
}

test_unsupported_cases_are_skipped() {
    expect_skip '3 x 4' 'op = spsv' 'matrix = full(rows=3, cols=4)'
    expect_skip '2147483648 .*2147483646' 'op = spmv' 'matrix = full(rows=64K, cols=32K)'
    expect_skip '1000000000000 .*2147483646' 'op = spmv' 'matrix = chain(rows=9)' 'min_nnz = 1e12'
    expect_skip 'min_nnz' 'op = spmv' 'matrix = empty(rows=9)' 'min_nnz = 10'
    expect_skip '1000000 x 1000000.*iB' 'op = csr2dense' 'matrix = empty(rows=1e6)'
    expect_skip '4294967296 .*2147483646' 'op = doti' 'size = 4G'
    expect_skip 'f32.*e\+4' 'op = spmv' 'matrix = chain(rows=9)' 'dtype = f32' 'alpha = 1e40'
}

run_tests "$@"
