#!/usr/bin/env bash
# csr2csc, sddmm, spgemm and the 16-bit types: their facts, and the kernels of faulty_products.c.
# shellcheck source=tests/sparse/lib.sh
. "$(dirname "$0")/lib.sh"

PLUGINS="plugins = $BUILD/tests/plugins/sparse_faulty_products.so"
SHAPES='matrix = patchy(rows=61, per_row=5), patchy(rows=41, per_row=5, cols=67)'

test_csr2csc_faults_are_detected() {
    expect_detected 'drops_zeros reverses_order caches_offsets' 'op = csr2csc' "$SHAPES"
}

test_spgemm_faults_are_detected() {
    expect_detected 'f32_terms drops_term reverses_order' 'op = spgemm' "$SHAPES"
    expect_detected 'bf16_first bf16_second drops_term zeroes_once' 'op = spgemm' 'dtype = f32' \
        'matrix = full(rows=2, cols=1e5)'
}

test_spgemm_needs_the_whole_structure_in_every_call() {
    check_case 1 "$PLUGINS" 'op = spgemm' 'impl = faulty.caches_size, faulty.drops_zeros' "$SHAPES"
    expect_equal output_size_mismatch "$(get_distinct reason)"
}

test_sddmm_faults_are_detected() {
    expect_detected 'f32_terms drops_term' 'op = sddmm' "$SHAPES" 'k = 5'
    expect_detected 'bf16_first bf16_second drops_term zeroes_once' 'op = sddmm' 'dtype = f32' \
        'matrix = full(rows=2)' 'k = 1e5'
}

test_16_bit_faults_are_detected() {
    local faults='narrow_sums drops_term zeroes_once'
    expect_detected "$faults" 'op = sddmm' 'dtype = f16, bf16' 'matrix = full(rows=5)' 'k = 40, 5000'
    expect_detected "$faults" 'op = spmm' 'dtype = f16, bf16' 'k = 3' \
        'matrix = full(rows=5, cols=40), full(rows=2, cols=1e5)'
}

test_spgemm_facts_describe_the_product() {
    run_warm 0 'op = spgemm' 'impl = cpu.serial' 'matrix = chain(rows=10), full(rows=3, cols=7)'
    expect_equal '80 63' "$(get_column products)"
    expect_equal '44 9' "$(get_column result_nnz)"
}

test_results_beyond_f16_skip_only_f16() {
    printf '%%%%MatrixMarket matrix array real general\n1 2\n60000\n60000\n' >wide.mtx
    check_case 0 'op = spmm' 'impl = cpu.serial' 'matrix = wide.mtx' 'dtype = f16, bf16'
    expect_equal 'skipped ok' "$(get_column status)"
}

test_timed_calls_verify_on_several_threads() {
    local op
    for op in csr2csc sddmm spgemm; do
        run_warm 0 "op = $op" 'impl = cpu.openmp' 'threads = 3' 'oversubscribe = true' \
            'matrix = uniform(rows=30011, per_row=3, cols=40001)' 'dtype = f32'
        expect_equal ok "$(get_column status)"
    done
}

run_tests "$@"
