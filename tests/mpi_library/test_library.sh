#!/usr/bin/env bash
# libassay_mpi keeps MPI's semantics, and its statistics show which calls it served.
# shellcheck source=tests/mpi_library/lib.sh
. "$(dirname "$0")/lib.sh"

SCENARIOS=$BUILD/tests/mpi_scenarios
# The reference: coll/tuned can fail when ranks pass different datatypes.
export OMPI_MCA_coll=basic,inter,libnbc,self

# run_scenarios RANKS SCENARIO...
run_scenarios() { run_mpi -n "$1" "$SCENARIOS" "${@:2}"; }

# expect_calls SERVED FORWARDED: rank 0's totals.
expect_calls() { expect_in err "rank=0 op=total served=$1 forwarded=$2 "; }

test_operations_with_mixed_datatypes() {
    ASSAY_MPI_STATS=all run_scenarios 3 small_operations large_operations large_derived_types back_to_back
    expect_equal 3 "$(grep -c 'op=total served=498 forwarded=6 ' err)"
}

test_cross_memory_attach_is_forbidden_after_the_probe() {
    run_scenarios 6 identical_bits forbid_cma large_operations
    expect_calls 24 0
}

test_cross_memory_attach_is_forbidden_on_one_rank() {
    run_mpi -n 1 "$SCENARIOS" large_operations : -n 1 "$BUILD/tests/without_process_vm" "$SCENARIOS" large_operations
    expect_calls 18 0
}

test_reduction_types_and_user_operations() {
    run_scenarios 3 reduction_types user_operations identical_bits
    expect_calls 24 9
}

test_communicators_are_released() {
    run_scenarios 3 communicator_release intercommunicator
    expect_calls 12 112
}

test_shared_memory_is_limited() {
    run_scenarios 2 communicator_limit
    expect_calls 128 552
}

test_threads_and_pending_duplication() {
    run_scenarios 2 threads pending_idup
    expect_calls 252 68
}

test_error_handlers_progress_and_finalization() {
    run_scenarios 2 errors progress yield finalize_callback
    expect_calls 7 7
}

test_device_pointers_on_one_rank() {
    ln -s "$BUILD/tests/plugins/mock_cuda_driver.so" libcuda.so.1
    LD_LIBRARY_PATH=$PWD${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} run_scenarios 3 device_memory
    expect_calls 3 1
}

test_preloading_serves_an_unmodified_program() {
    need_plain_build
    run_mpi -n 2 -x "LD_PRELOAD=$BUILD/lib/libassay_mpi.so" "$BUILD/tests/mpi_loop" 0 allgather 1024
    expect_match 'op=allgather served=[1-9][0-9]* forwarded=0 ' "$(cat err)"
}

test_rules_select_by_rank_count_and_size() {
    printf '\xef\xbb\xbf' >rules
    printf '%s\r\n' '# A comment' 'gather 2 0 p2p.binomial' 'allgather 2 0 p2p.bruck' 'allgatherv 4 0 p2p.ring' \
        'scatter 2 0 p2p.binomial' 'alltoall 2 0 p2p.bruck' 'reduce 2 0 p2p.rabenseifner' '' \
        'allreduce 2 0 p2p.recursive_doubling' 'reduce_scatter 2 0 p2p.ring' 'reduce_scatter 5 0 forward' \
        'bcast 4 1K p2p.scatter_allgather' $'bcast\t4\t0\tforward' 'bcast 2 0 shm.auto kernel_copies=never' >>rules
    ASSAY_MPI_RULES=rules run_scenarios 4 small_operations identical_bits
    expect_in err 'op=bcast served=10 forwarded=10 shm=0 p2p=10'
    expect_in err 'op=total served=176 forwarded=10 shm=0 p2p=176'
}

test_rule_for_an_unsupported_rank_count_uses_the_default() {
    echo 'reduce_scatter 2 0 p2p.recursive_halving' >rules
    ASSAY_MPI_RULES=rules run_scenarios 3 small_operations
    expect_in err 'op=reduce_scatter served=20 forwarded=0 shm=20 p2p=0'
}

test_invalid_rules_are_reported() {
    printf '%s\n' 'bcast 2 0 shm.auto' 'bcast 2 1X forward' >rules
    ASSAY_MPI_RULES=rules run_scenarios 2 progress
    expect_match 'line 2: MIN_BYTES.*1X' "$(cat err)"
    expect_calls 0 3
}

test_ranks_with_different_rules_forward() {
    echo 'allreduce 2 0 p2p.ring' >rules
    run_mpi -n 1 env ASSAY_MPI_RULES=rules "$SCENARIOS" progress : -n 1 "$SCENARIOS" progress
    expect_in err ASSAY_MPI_RULES
    expect_calls 0 3
}

# Oversubscribed ranks yield when they wait, so a concurrent CPU-bound job would starve them.
mark_exclusive test_operations_with_mixed_datatypes test_rules_select_by_rank_count_and_size

run_tests "$@"
