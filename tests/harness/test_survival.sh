#!/usr/bin/env bash
# A run that is interrupted or killed keeps its rows and leaves no worker behind.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# The implementations append their process id to $TOY_LOG in every call.
write_config() {
    printf '%s\n' '[a]' 'op = sum' "plugins = $BUILD/tests/plugins/toys.so" 'impl = toy.a, toy.b' \
        'bytes = 4..80 +4' 'toy.a.us = 2000' 'max_time = 5ms' >a.ini
}

has_rows() { [ -e r.csv ] && [ "$(wc -l <r.csv)" -ge 3 ]; }
has_exited() { ! grep -qs '^State:\s*[^Z[:space:]]' "/proc/$1/status"; }
get_worker_pid() { head -n 1 log | cut -d' ' -f1; }

# expect_resumable_after SIGNAL
expect_resumable_after() {
    write_config
    TOY_LOG=$PWD/log "$ASSAY" run a.ini -o r.csv >out 2>err &
    local supervisor_pid=$! exit_code=0
    wait_until has_rows
    kill "-$1" "$supervisor_pid"
    wait "$supervisor_pid" || exit_code=$?
    expect_equal $((128 + $(kill -l "$1"))) "$exit_code"
    wait_until has_exited "$(get_worker_pid)"
    cells r.csv status >statuses
    expect_true "$(wc -l <statuses) < 40"

    cp r.csv before.csv
    expect_exit 0 assay run a.ini -o r.csv --resume
    cmp -n "$(wc -c <before.csv)" before.csv r.csv
    expect_equal "$(seq 4 4 80)" "$(cells r.csv bytes impl=toy.a status=ok | sort -n)"
    expect_equal "$(seq 4 4 80)" "$(cells r.csv bytes impl=toy.b status=ok | sort -n)"
}

test_sigint_keeps_rows() { expect_resumable_after INT; }
test_sigkill_keeps_rows() { expect_resumable_after KILL; }

test_a_hung_worker_does_not_outlive_the_supervisor() {
    write_config
    TOY_LOG=$PWD/log "$ASSAY" run a.ini -o r.csv --set toy.a.us=600e6 >out 2>err &
    wait_until test -s log
    # The results are locked while the first run lasts.
    expect_exit 2 assay run a.ini -o r.csv --set toy.a.us=600e6 --resume
    expect_in err "another assay"
    kill -KILL $!
    wait_until has_exited "$(get_worker_pid)"
}

test_in_process_uses_no_worker() {
    write_config
    TOY_LOG=$PWD/log "$ASSAY" run a.ini -o r.csv --set bytes=4 --in-process >out 2>err &
    wait $!
    expect_equal $! "$(cut -d' ' -f1 log | sort -u)"
    expect_equal "ok ok" "$(cells r.csv status | xargs)"
}

run_tests "$@"
