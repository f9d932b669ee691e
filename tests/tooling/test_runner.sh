#!/usr/bin/env bash
# tests/run, on generated test scripts.
# shellcheck disable=SC2016
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# write_script NAME LINE...: the script's tests may append to the file $EVENTS.
write_script() {
    mkdir -p suite/sample output/tests
    printf '%s\n' '#!/usr/bin/env bash' ". '$ROOT/tests/lib.sh'" "${@:2}" 'run_tests "$@"' >"suite/sample/test_$1.sh"
    chmod +x "suite/sample/test_$1.sh"
}

run_suite() { EVENTS=$PWD/events TEST_DIRECTORY=suite "$ROOT/tests/run" output "$@"; }

test_results_are_counted_and_selected() {
    write_script a 'test_passes() { true; }' 'test_fails() { fail the cause; }' 'test_skips() { skip absent; }'
    expect_exit 1 run_suite
    expect_equal '1 passed, 1 failed, 1 skipped' "$(tail -n 1 out)"
    expect_in out 'the cause'
    expect_match 'ok +[0-9]+\.[0-9]{2} s  sample/test_a.sh test_passes' "$(cat out)"
    expect_exit 0 run_suite passes skips
    expect_equal '1 passed, 0 failed, 1 skipped' "$(tail -n 1 out)"
    expect_exit 1 run_suite no_such_test
}

test_a_broken_script_or_program_fails() {
    write_script valid 'test_passes() { true; }'
    write_script syntax_error 'test_passes() { true; }' 'fi'
    write_script empty
    printf '#!/bin/sh\necho "ok 1 - first"; exit 3\n' >output/tests/test_aborts
    chmod +x output/tests/test_aborts
    expect_exit 1 run_suite
    expect_equal '2 passed, 3 failed, 0 skipped' "$(tail -n 1 out)"
}

test_functions_run_concurrently_except_exclusive_ones() {
    write_script a 'mark_exclusive test_alone' 'test_alone() { echo alone >>"$EVENTS"; }' \
        'rendezvous() { touch "$EVENTS.$1"; wait_until test -e "$EVENTS.$2"; echo shared >>"$EVENTS"; }' \
        'test_first() { rendezvous first second; }' 'test_second() { rendezvous second first; }'
    TEST_JOBS=3 expect_exit 0 run_suite
    expect_equal 'shared shared alone' "$(xargs <events)"
}

test_the_longest_job_starts_first() {
    write_script a 'test_a() { echo a >>"$EVENTS"; }' 'test_b() { echo b >>"$EVENTS"; }' \
        'test_c() { echo c >>"$EVENTS"; }'
    printf '%s\tsample/test_a.sh test_%s\n' 9.5 b 10 c >suite/durations.tsv
    TEST_JOBS=1 expect_exit 0 run_suite
    expect_equal 'c b a' "$(xargs <events)"
}

run_tests "$@"
