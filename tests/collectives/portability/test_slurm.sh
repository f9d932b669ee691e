#!/usr/bin/env bash
# assay in a batch job of a real Slurm, whose two nodes are network namespaces on a veth pair. It needs root.
# It tests the library of $BUILD, or that of TEST_MPICC.
# shellcheck source=tests/collectives/portability/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/collectives/hosts.sh
. "$ROOT/tests/collectives/hosts.sh"

write_slurm_config() {
    printf '%s\n' '127.0.0.1 localhost' "$LOCAL_ADDRESS node1" "$REMOTE_ADDRESS node2" >etc-hosts
    mkdir state node1 node2 tmp-node1 tmp-node2
    echo CgroupPlugin=cgroup/v1 >cgroup.conf # Never used, but autodetection fails in a namespace.
    cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=node1
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/%n
TmpFS=$PWD/tmp-%n
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/%n.pid
NodeName=node[1-2] CPUs=1
PartitionName=all Nodes=ALL Default=YES
END
    export SLURM_CONF=$PWD/slurm.conf
}

# on_node NAMESPACE NAME COMMAND...: with that host name, and a private /etc/hosts.
on_node() {
    # shellcheck disable=SC2016
    ip netns exec "$1" unshare --uts --mount sh -c \
        'mount --bind etc-hosts /etc/hosts && hostname "$0" && exec "$@"' "${@:2}"
}

are_nodes_idle() { [ "$(on_node "$LOCAL" node1 sinfo -h -t idle -o %D)" = 2 ]; }

start_cluster() {
    need_command slurmctld
    need_command slurmd
    [ -z "${TEST_MPICC:-}" ] || use_library "$TEST_MPICC"
    # shellcheck disable=SC2119
    create_hosts
    write_slurm_config
    on_node "$LOCAL" node1 slurmctld -D >slurmctld.log 2>&1 &
    on_node "$LOCAL" node1 slurmd -D -N node1 >node1.log 2>&1 &
    on_node "$REMOTE" node2 slurmd -D -N node2 >node2.log 2>&1 &
    (wait_until are_nodes_idle) || fail "$(tail ./*.log)"
    # For root, and for two nodes that share one machine.
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp \
        UCX_TLS=self,tcp HWLOC_COMPONENTS=-gl,-opencl
}

# run_job SCRIPT: runs it in an allocation of both nodes, and fails unless it succeeds.
run_job() {
    on_node "$LOCAL" node1 sbatch --wait --nodes=2 --ntasks=2 --time=2 --output=job.log --wrap "set -e; $1" >/dev/null ||
        fail "$(tail -n 30 job.log)"
}

test_launchers_in_an_allocation() {
    start_cluster
    printf '%s\n' '[global]' bytes=1000 max_time=5ms 'impl=*.default, shm.auto' \
        '[a]' op=allgather 'impl=*.default, shm.auto, p2p.node_ring' '[b]' op=alltoallv '[c]' op=barrier >case.ini
    # More ranks than CPUs; a timed run; assay inside a step; and srun, as with --gpus-per-task.
    run_job "'$ASSAY' check case.ini --set ranks=3 -o check.csv
        '$ASSAY' run case.ini -o run.csv
        srun --ntasks=1 --nodes=1 '$ASSAY' check case.ini -o step.csv
        SLURM_GPUS_PER_TASK=0 '$ASSAY' check case.ini --set ranks=2,3 -o srun.csv"
    local name # p2p.node_ring is skipped unless the ranks are on both nodes.
    for name in check run step srun; do
        expect_equal "$name ok" "$name $(cells $name.csv status | sort -u | xargs)"
    done
    expect_in srun.meta.ini 'launcher = srun'
}

run_tests "$@"
