#!/usr/bin/env bash
# segmented_sort, from config to CSV.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# run_faulty KEYS: runs the test plugin's sorts on keys of that pattern, into out.csv.
run_faulty() {
    run_case 1 'op = segmented_sort' 'impl = test.*' "plugins = $BUILD/tests/plugins/sort_faulty.so" \
        'items = 2000' 'lengths = uniform(mean=40)' "keys = $1"
}

# get_implementations COLUMN=VALUE
get_implementations() { cells out.csv impl "$1" | sort | paste -sd ' '; }

test_cpu_passes_the_edge_cases() {
    expect_exit 0 assay check segmented_sort --set 'impl=cpu.*'
}

test_boundaries_are_checked() {
    run_faulty random
    expect_equal test.unsegmented "$(get_implementations reason=output_mismatch)"
}

test_zeros_have_any_order_but_special_keys_are_preserved() {
    run_faulty special
    expect_equal test.stable "$(get_implementations status=ok)"
    expect_equal 'test.finite test.unsegmented test.unsigned_zero' "$(get_implementations reason=output_mismatch)"
}

test_gpu_passes_the_edge_cases() {
    need_gpu
    expect_exit 0 assay check segmented_sort --set 'impl=cub.*, cuda.auto'
}

run_tests "$@"
