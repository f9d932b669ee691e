#!/usr/bin/env bash
# Time spent suspended does not count against `timeout`.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

has_stopped_child() { pgrep --parent "$1" --runstates T >worker.pid; }

test_suspended_run_does_not_time_out() {
    printf '%s\n' '[case]' 'op = sum' 'bytes = 8' 'impl = probe.suspend' 'max_time = 1ms' 'timeout = 1s' >case.ini
    "$ASSAY" run case.ini -o out.csv --plugin "$BUILD/tests/plugins/process_probes.so" >out 2>err &
    local supervisor_pid=$!
    wait_until has_stopped_child "$supervisor_pid"
    # The supervisor first sees the call start, and is then suspended for longer than the timeout.
    kill -CONT "$supervisor_pid"
    sleep 0.15
    kill -STOP "$supervisor_pid"
    sleep 1.1
    kill -CONT "$supervisor_pid"
    sleep 0.15
    kill -CONT "$(cat worker.pid)"
    wait "$supervisor_pid"
    expect_equal ok "$(get_column status)"
}

run_tests "$@"
