# shellcheck shell=bash
# Shared by the sparse test scripts.
# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# run_warm EXIT_CODE LINE...
run_warm() { run_case "$1" 'cache = warm' "${@:2}"; }

# check_case EXIT_CODE LINE...: as run_case, but only verifies, which takes far fewer calls.
check_case() {
    printf '%s\n' '[case]' "${@:2}" >case.ini
    expect_exit "$1" assay check case.ini -o out.csv --force
}

# get_distinct NAME [COLUMN=VALUE]...: as `get_column`, without consecutive duplicates.
get_distinct() { cells out.csv "$@" | uniq | paste -sd ' '; }

# expect_detected 'FAULT...' LINE...: each faulty.FAULT is wrong, and every correct.* kernel is ok.
# The script sets PLUGINS to the config line that loads them.
expect_detected() {
    local fault
    check_case 1 "$PLUGINS" "impl = correct.*, faulty.${1// /, faulty.}" "${@:2}"
    expect_equal 'ok wrong' "$(cells out.csv status | sort -u | paste -sd ' ')"
    expect_equal '' "$(cells out.csv impl status=wrong | grep correct)"
    for fault in $1; do
        expect_equal output_mismatch "$(get_distinct reason "impl=faulty.$fault")"
    done
}
