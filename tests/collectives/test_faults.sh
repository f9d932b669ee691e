#!/usr/bin/env bash
# A fault in one rank costs one row, and leaves no process or shared memory behind.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

FAULTY=$BUILD/tests/plugins/faulty_ranks.so

# Processes that inherited this test's ASSAY_TEST_MARK, which is its directory.
list_marked_processes() {
    grep -lsxzF "ASSAY_TEST_MARK=$PWD" /proc/[0-9]*/environ | cut -d/ -f3
}

have_all_exited() { [ -z "$(list_marked_processes)" ]; }

# Whether some marked process has mapped the memory of shm.auto.
has_shared_mapping() {
    for pid in $(list_marked_processes); do
        grep -qs assay-shm "/proc/$pid/maps" && return 0
    done
    return 1
}

# expect_one_row_lost IMPL REASON [TIMEOUT]
expect_one_row_lost() {
    need_mpi
    printf '%s\n' '[case]' op=allgather ranks=3 'bytes=100' oversubscribe=true max_time=5ms \
        "timeout=${3:-60s}" "impl=shm.auto, $1, faulty.correct, p2p.ring" >case.ini
    ASSAY_TEST_MARK=$PWD expect_exit 1 assay run case.ini --plugin "$FAULTY" -o r.csv
    expect_equal "$2" "$(cells r.csv reason "impl=$1")"
    expect_equal 3 "$(cells r.csv impl status=ok | wc -l)"
    expect_equal "" "$(list_marked_processes)"
}

test_a_rank_that_crashes() { expect_one_row_lost faulty.crash process_died; }
test_a_rank_that_is_killed() { expect_one_row_lost faulty.killed process_died; }
test_a_rank_that_deadlocks() { expect_one_row_lost faulty.deadlock timeout 2s; }

test_a_rank_with_wrong_data() {
    expect_one_row_lost faulty.wrong output_mismatch
    expect_match 'rank 2' "$(cells r.csv detail impl=faulty.wrong)"
}

test_a_gap_that_is_written() {
    need_mpi
    printf '%s\n' '[case]' op=allgatherv bytes=100 'displacements=packed, gaps' oversubscribe=true \
        max_time=5ms impl=faulty.fills_gap >case.ini
    expect_exit 1 assay run case.ini --plugin "$FAULTY" -o r.csv
    expect_equal ok "$(cells r.csv status displacements=packed)"
    expect_equal output_mismatch "$(cells r.csv reason displacements=gaps)"
}

test_wrong_offsets_and_a_missing_reply() {
    need_mpi
    printf '%s\n' '0 5' '9 7' >traffic.txt
    printf '%s\n' '[global]' bytes=100 'impl=faulty.*' \
        '[gatherv]' op=gatherv 'displacements=packed, reversed' '[scatterv]' op=scatterv 'displacements=packed, reversed' \
        '[even]' op=alltoallv '[uneven]' op=alltoallv traffic=traffic.txt '[pingpong]' op=pingpong >case.ini
    expect_exit 1 assay check case.ini --plugin "$FAULTY" -o out.csv
    expect_equal "ok wrong ok wrong ok wrong wrong" "$(get_column status)"
}

test_barriers_that_do_not_wait() {
    need_mpi
    printf '%s\n' '[case]' op=barrier oversubscribe=true max_time=100ms interval=0.0001% \
        'impl=faulty.*, shm.auto' >case.ini
    expect_exit 1 assay run case.ini --plugin "$FAULTY" -o out.csv
    expect_equal early_return "$(get_column reason impl=faulty.early)"
    expect_equal early_return "$(get_column reason impl=faulty.stops_waiting)"
    expect_equal ok "$(get_column status impl=shm.auto)"
}

# After SIGKILL nothing cleans up, so any named shared memory would remain.
test_shared_memory_has_no_name() {
    need_mpi
    printf '%s\n' '[case]' op=allgather bytes=64K oversubscribe=true max_time=60s interval=0.0001% \
        impl=shm.auto >case.ini
    ASSAY_TEST_MARK=$PWD TMPDIR=$PWD "$ASSAY" run case.ini -o r.csv >log 2>&1 &
    local named_mappings pids
    wait_until has_shared_mapping
    mapfile -t pids < <(list_marked_processes)
    named_mappings=$(for pid in "${pids[@]}"; do
        awk '$2 == "rw-s" && !/\(deleted\)$/' "/proc/$pid/maps"
    done)
    kill -KILL "${pids[@]}" 2>/dev/null || true
    WAIT_TIMEOUT_SECONDS=10 wait_until have_all_exited
    expect_equal "" "$named_mappings"
}

run_tests "$@"
