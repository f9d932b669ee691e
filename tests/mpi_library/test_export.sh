#!/usr/bin/env bash
# assay export --format mpi-rules and ompi-rules, and that both libraries follow the files.
# shellcheck source=tests/mpi_library/lib.sh
. "$(dirname "$0")/lib.sh"

# write_results ROW...: each is OP,IMPL,RANKS,BYTES,IN_PLACE,SEGMENT,STATUS,MEDIAN_US.
write_results() {
    echo benchmark,op,impl,ranks,bytes,in_place,ompi.chain.segment,status,median_us >results.csv
    for row in "$@"; do echo "${row%%,*},$row"; done >>results.csv
}

# export_rules FORMAT: writes the file `rules`.
export_rules() { expect_exit 0 assay export results.csv --format "$1" -o rules; }

# expect_rules LINE...: the lines of `rules`, without comments or padding.
expect_rules() {
    expect_equal "$(printf '%s\n' "$@")" "$(sed 's/#.*//' rules | awk 'NF { $1 = $1; print }')"
}

test_mpi_rules_have_the_fastest_verified_variant() {
    write_results \
        bcast,ompi.default,4,16,,,ok,1 bcast,shm.auto,4,16,,,ok,2 bcast,ompi.chain,4,16,,0,ok,0.5 \
        bcast,ompi.default,4,256,,,ok,3 bcast,shm.auto,4,256,,,ok,2 \
        bcast,ompi.default,4,4096,,,ok,9 bcast,shm.auto,4,4096,,,ok,5 bcast,p2p.binomial,4,4096,,,ok,1 \
        bcast,p2p.binomial,8,16,,,wrong, bcast,p2p.scatter_allgather,8,16,,,ok,7 \
        alltoall,p2p.bruck,2,8,false,,ok,1 alltoall,p2p.bruck,2,8,true,,skipped, \
        alltoall,shm.auto,2,8,false,,ok,2 alltoall,shm.auto,2,8,true,,ok,9 \
        alltoall,p2p.shifted,2,8,false,,ok,4 alltoall,p2p.shifted,2,8,true,,ok,4
    export_rules mpi-rules
    expect_rules 'bcast 4 0 forward' 'bcast 4 64 shm.auto' 'bcast 8 0 p2p.scatter_allgather' 'alltoall 2 0 p2p.shifted'
}

test_library_follows_the_rules_from_a_run() {
    need_mpi
    run_case 0 op=allreduce bytes=8 impl=p2p.ring oversubscribe=true \
        '[bcast]' op=bcast bytes=8 impl=shm.auto shm.auto.kernel_copies=never oversubscribe=true max_time=1ms
    mv out.csv results.csv
    mv out.meta.ini results.meta.ini
    [ "$(cells results.csv median_us | grep -c .)" = 2 ] || skip "contention left a row without a time"
    export_rules mpi-rules
    expect_rules 'bcast 2 0 shm.auto kernel_copies=never' 'allreduce 2 0 p2p.ring'
    ASSAY_MPI_RULES=rules run_mpi -n 2 "$BUILD/tests/mpi_scenarios" identical_bits
    expect_in err 'op=total served=6 forwarded=0 shm=0 p2p=6'
}

test_ompi_rules_apply_only_to_measured_rank_counts() {
    write_results bcast,ompi.default,4,16,,,ok,1 bcast,ompi.chain,4,16,,8192,ok,2 bcast,shm.auto,4,16,,,ok,0.1 \
        bcast,ompi.default,4,256,,,ok,3 bcast,ompi.chain,4,256,,8192,ok,2 bcast,ompi.chain,4,256,,0,ok,2.5 \
        bcast,ompi.knomial,5,16,,,ok,1
    export_rules ompi-rules
    expect_rules 1 '7 4' '1 1' '0 0 0 0' '4 2' '0 0 0 0' '64 2 4 8192' '5 1' '0 7 0 0' '6 1' '0 0 0 0'
}

test_open_mpi_follows_the_rules() {
    need_mpi
    need_plain_build
    write_results allgather,ompi.two_proc,2,8,,,ok,1 allgather,ompi.bruck,2,1024,,,ok,1 allgather,ompi.ring,2,4096,,,ok,1 \
        allreduce,ompi.recursive_doubling,2,1024,,,ok,1 allreduce,ompi.ring,2,8192,,,ok,1
    export_rules ompi-rules
    expect_in err non-commutative
    local shared=(impl=ompi.default oversubscribe=true
        "launcher = mpirun -x LD_PRELOAD=$BUILD/tests/plugins/trace_algorithms.so")
    OMPI_MCA_coll_tuned_dynamic_rules_filename=$PWD/rules run_case 0 op=allgather bytes=1234 "${shared[@]}" \
        '[allreduce]' op=allreduce bytes=4936 max_time=1ms "${shared[@]}"
    expect_equal "allgather_intra_bruck allreduce_intra_ring" "$(sort -u trace.log | xargs)"
}

# With a rule for each size, a root in place would choose another algorithm than the other ranks.
test_ompi_rules_keep_in_place_calls_and_other_rank_counts_correct() {
    write_results allgather,ompi.two_proc,2,8,,,ok,1 \
        gather,ompi.basic_linear,3,8,,,ok,1 gather,ompi.linear_sync,3,8,,,ok,2 \
        gather,ompi.basic_linear,3,65536,,,ok,9 gather,ompi.linear_sync,3,65536,,,ok,3
    export_rules ompi-rules
    run_mpi -n 3 --mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_dynamic_rules_filename rules \
        "$BUILD/tests/mpi_scenarios" large_operations
}

test_results_without_collectives_are_refused() {
    write_results sum,cpu.serial,,,,,ok,1
    for format in mpi-rules ompi-rules; do
        expect_exit 2 assay export results.csv --format "$format" -o rules
        expect_in err "$format: "
        [ ! -e rules ] || fail "rules was written"
    done
}

run_tests "$@"
