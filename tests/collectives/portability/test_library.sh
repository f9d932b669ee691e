#!/usr/bin/env bash
# The collectives on another MPI library: TEST_MPICC, by default Debian's MPICH. No launcher is configured.
# shellcheck source=tests/collectives/portability/lib.sh
. "$(dirname "$0")/lib.sh"

OTHER_MPICC=${TEST_MPICC:-mpicc.mpich}

test_every_variant() {
    use_library "$OTHER_MPICC"
    expect_exit 0 assay check "$SHORT_CONFIG" -o out.csv
    expect_equal "" "$(get_column op "impl=$FAMILY.default" status=skipped)"
    expect_equal 14 "$(cells out.csv op "impl=$FAMILY.default" status=ok | sort -u | wc -l)"
}

test_a_forced_algorithm_runs_or_is_skipped() {
    use_library "$OTHER_MPICC"
    [ "$FAMILY" != mpi ] || skip "only the default algorithms are available"
    run_case 0 op=allgather bytes=64 'ranks=2, 3' oversubscribe=true "impl=$FAMILY.default, $FAMILY.recursive_doubling"
    expect_equal "ok ok ok skipped" "$(get_column status)"
    expect_in out.meta.ini mpi.
}

test_a_crash_costs_one_row() {
    use_library "$OTHER_MPICC"
    run_case 1 op=allgather bytes=64 oversubscribe=true "plugins=$BUILD/tests/plugins/faulty_ranks.so" \
        'impl=faulty.crash, faulty.wrong, shm.auto'
    expect_equal process_died "$(get_column reason impl=faulty.crash)"
    expect_equal output_mismatch "$(get_column reason impl=faulty.wrong)"
    expect_equal ok "$(get_column status impl=shm.auto)"
}

run_tests "$@"
