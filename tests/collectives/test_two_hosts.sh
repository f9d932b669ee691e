#!/usr/bin/env bash
# Two hosts on this machine: network namespaces joined by a veth pair, each with its own name.
# assay starts on the first, and mpirun reaches the second through a mock ssh.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/collectives/hosts.sh
. "$ROOT/tests/collectives/hosts.sh"

# write_hostfile LOCAL_SLOTS REMOTE_SLOTS MAPPING: also sets the array LAUNCHER.
write_hostfile() {
    printf '%s\n' "$LOCAL_ADDRESS slots=$1" "$REMOTE_ADDRESS slots=$2" >hosts
    LAUNCHER=(mpirun --allow-run-as-root --hostfile "$PWD/hosts" --map-by "$3" --bind-to none)
}

# run_on_local_host COMMAND...
run_on_local_host() {
    OMPI_MCA_plm_rsh_agent=$PWD/remote-shell OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader,tcp \
        OMPI_MCA_mpi_yield_when_idle=1 HWLOC_COMPONENTS=-gl,-opencl TMPDIR=$PWD \
        ip netns exec "$LOCAL" unshare --uts sh -c 'hostname local; exec "$@"' sh "$@"
}

# run_on_hosts LOCAL_SLOTS REMOTE_SLOTS MAPPING ARGUMENT...: runs assay on the local host.
run_on_hosts() {
    write_hostfile "$1" "$2" "$3"
    run_on_local_host "$ASSAY" "${@:4}" --set "launcher=${LAUNCHER[*]}"
}

# check_on_hosts LOCAL_SLOTS REMOTE_SLOTS MAPPING
check_on_hosts() {
    expect_exit 0 run_on_hosts "$@" check "$ROOT/tests/collectives/two_hosts.ini" --set "ranks=$(($1 + $2))"
}

test_unequal_hosts_mapped_by_slot() {
    create_hosts
    check_on_hosts 2 3 slot
}

test_equal_hosts_mapped_round_robin() {
    create_hosts
    check_on_hosts 3 3 node
}

test_node_aware_variants_are_timed() {
    create_hosts
    printf '%s\n' '[global]' ranks=4 bytes=1000 max_time=5ms oversubscribe=true \
        'impl=p2p.node_*, shm.auto' '[all]' op=allgather '[root]' op=gather impl=p2p.two_level >case.ini
    expect_exit 0 run_on_hosts 2 2 slot run case.ini -o r.csv
    expect_equal 6 "$(cells r.csv impl status=ok | wc -l)"
}

# Without a rule, or with a root that does not lead its node, a call across nodes is forwarded.
test_mpi_library_across_hosts() {
    create_hosts
    write_hostfile 2 1 node
    printf '%s 2 0 shm.auto\n' gather allgatherv scatter bcast alltoall allreduce reduce_scatter >rules
    echo 'allgather 2 0 p2p.node_ring' >>rules
    expect_exit 0 run_on_local_host "${LAUNCHER[@]}" -n 3 --timeout 60 --mca coll basic,libnbc,self -x ASSAY_MPI_STATS=1 \
        -x "ASSAY_MPI_RULES=$PWD/rules" -x LSAN_OPTIONS "$BUILD/tests/mpi_scenarios" small_operations large_derived_types
    expect_in err 'op=bcast served=14 forwarded=7 '
    expect_in err 'op=allgather served=20 forwarded=1 shm=0'
    expect_in err 'op=allreduce served=20 forwarded=0 shm=20'
    expect_in err 'op=reduce served=0 forwarded=20 '
}

# Without a measured offset, the local rank would wait a day for the agreed start time.
test_clocks_a_day_apart() {
    create_hosts --time --monotonic 86400 --fork
    printf '%s\n' '[case]' op=allreduce bytes=8 max_time=50ms timeout=20s impl=shm.auto >case.ini
    expect_exit 0 run_on_hosts 1 1 slot run case.ini -o r.csv
    printf '%s\n' '[case]' op=barrier max_time=5ms oversubscribe=true 'impl=shm.auto, faulty.early' >case.ini
    expect_exit 1 run_on_hosts 1 1 slot run case.ini --plugin "$BUILD/tests/plugins/faulty_ranks.so" -o out.csv
    expect_equal ok "$(get_column status impl=shm.auto)"
    expect_equal early_return "$(get_column reason impl=faulty.early)"
}

# Oversubscribed ranks yield when they wait, so a concurrent CPU-bound job would starve them.
mark_exclusive test_equal_hosts_mapped_round_robin test_unequal_hosts_mapped_by_slot

run_tests "$@"
