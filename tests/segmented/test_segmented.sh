#!/usr/bin/env bash
# segmented_reduce and segmented_scan, from config to CSV.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# run_segmented EXIT_CODE OP IMPL LINE...
run_segmented() { run_case "$1" "op = segmented_$2" "impl = $3" "${@:4}"; }

test_cpu_passes_the_edge_cases() {
    expect_exit 0 assay check segmented_reduce segmented_scan --set 'impl=cpu.*'
}

test_four_arrays() {
    expect_exit 0 assay run "$ROOT/configs/four-arrays.ini" -o out.csv --set max_time=1ms
    expect_equal 'ok ok ok' "$(get_column status impl=cpu.serial)"
    expect_equal '4 4 4' "$(get_column segments impl=cpu.serial)"
}

test_items_sweep_only_the_generators_that_need_them() {
    run_segmented 0 reduce cpu.serial 'items = 100, 1K' 'lengths = fixed(n=8), list(1, 2, 3)'
    expect_equal 13 "$(get_column segments items=100)"
    expect_equal 128 "$(get_column segments items=1024)"
    expect_equal 3 "$(get_column segments items=)"
}

test_lengths_from_a_file() {
    printf '\xEF\xBB\xBF# rows\r\n4\r\n0\r\n6.0\r\n' >'row lengths.txt'
    run_segmented 0 scan 'cpu.*' 'lengths = row lengths.txt'
    expect_equal '3 3' "$(get_column segments status=ok)"
}

test_invalid_file_fails_only_its_own_rows() {
    printf '4\n5\n' >a.txt
    printf '4\n-5\n' >b.txt
    run_segmented 1 reduce cpu.serial 'lengths = *.txt'
    expect_equal 'ok error' "$(get_column status)"
    expect_equal operation_error "$(get_column reason status=error)"
    expect_match "b.txt:2: '-5'" "$(get_column detail status=error)"
}

test_too_many_items_are_rejected_with_the_limit() {
    run_segmented 2 reduce cpu.serial 'items = 2G' 'lengths = fixed(n=1M)'
    expect_in err 2147483647
    run_segmented 1 reduce cpu.serial 'lengths = list(1G, 1G)'
    expect_equal operation_error "$(get_column reason)"
    expect_match '2147483648.*2\^31 - 1' "$(get_column detail)"
}

test_contradictory_arguments_are_named() {
    run_segmented 1 reduce cpu.serial 'items = 9' 'lengths = pareto(1, min=5, max=4), ramp(from=5, to=4)'
    expect_equal 'operation_error operation_error' "$(get_column reason)"
    expect_match 'min=5, max=4.*from=5, to=4' "$(get_column detail)"
}

# expect_detected OP IMPL LINE...: on long segments every row of IMPL is wrong, and faulty.none is not.
expect_detected() {
    local op=$1 impl=$2
    shift 2
    printf '%s\n' '[case]' "op = segmented_$op" "impl = faulty.none, $impl" 'items = 1M' \
        "plugins = $BUILD/tests/plugins/segmented_faulty.so" 'lengths = equal(segments=2)' "$@" >case.ini
    expect_exit 1 assay check case.ini -o out.csv --force
    expect_equal faulty.none "$(cells out.csv impl status=ok | sort -u)"
    expect_equal 'ok wrong' "$(cells out.csv status | sort -u | paste -sd ' ')"
    expect_equal output_mismatch "$(cells out.csv reason status=wrong | sort -u)"
}

test_one_item_dropped_from_a_sum_is_detected() {
    expect_detected reduce 'faulty.drops_*'
    expect_detected scan faulty.drops_middle 'kind = exclusive, inclusive'
}

test_end_item_dropped_from_a_min_or_max_is_detected() {
    expect_detected reduce 'faulty.drops_first, faulty.drops_last' 'reduction = min, max'
}

test_offsets_cached_in_setup_are_detected() {
    expect_detected reduce faulty.caches_offsets 'reduction = sum'
    expect_detected scan faulty.caches_offsets 'kind = exclusive'
}

test_tf32_items_are_detected() {
    expect_detected reduce faulty.tf32
    expect_detected scan faulty.tf32
}

test_gpu_passes_the_edge_cases() {
    need_gpu
    expect_exit 0 assay check segmented_reduce segmented_scan --set 'impl=cuda.*, cub.*, thrust.*'
}

test_gpu_reduce_by_key_skips_empty_segments() {
    need_gpu
    run_segmented 0 reduce '*.by_key, cuda.auto' 'lengths = list(3, 0, 2)'
    expect_equal cuda.auto "$(get_column impl status=ok)"
    expect_equal unsupported_case "$(get_column reason impl=cub.by_key)"
}

test_gpu_sums_are_bitwise_reproducible() {
    need_gpu
    printf '%s\n' '[case]' 'op = segmented_reduce' 'impl = repeat.auto' 'items = 1M, 16M' \
        'lengths = equal(segments=3), lognormal(mu=4, sigma=3), lognormal(mu=3, sigma=2)' >case.ini
    REPEATED_PLUGIN=$BUILD/lib/assay/segmented_cuda.so expect_exit 0 \
        assay check case.ini --plugin "$BUILD/tests/plugins/segmented_repeat.so"
}

run_tests "$@"
