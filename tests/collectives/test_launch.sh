#!/usr/bin/env bash
# A launch that fails is the launcher's error, and its detail shows none of the launcher's arguments.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# write_launcher SCRIPT: a mock that receives --key=VALUE -n RANKS COMMAND... Its name makes it a local
# launcher, so assay and MPI stay on loopback.
write_launcher() {
    printf '%s\n' '#!/usr/bin/env bash' "$1" >mpiexec
    chmod +x mpiexec
}

# expect_launch_failure DETAIL_PATTERN
expect_launch_failure() {
    need_mpi
    export OMPI_MCA_ess_singleton_isolated=1 TMPDIR=$PWD
    run_case 1 op=allgather bytes=8 'impl=ompi.default, p2p.ring' "launcher=$PWD/mpiexec --key=hunter2"
    expect_equal "error error" "$(get_column status)"
    expect_equal "launch_failed launch_failed" "$(get_column reason)"
    expect_match "'mpiexec'.*$1.*srun --mpi=pmix" "$(get_column detail impl=p2p.ring)"
    expect_not_in out.csv hunter2
    expect_not_in out.csv "$PWD"
}

test_missing_launcher() { expect_launch_failure ''; }

test_launcher_that_rejects_its_arguments() {
    # shellcheck disable=SC2016
    write_launcher 'echo "$0: unknown option $1"; exit 64'
    expect_launch_failure '0 of 2 .* 64'
    expect_in err 'unknown option'
}

# Under the launcher of another MPI library, each process becomes rank 0 of 1.
test_launcher_of_another_library() {
    # shellcheck disable=SC2016
    write_launcher 'for _ in $(seq "$3"); do "${@:4}" & done; wait'
    expect_launch_failure 'world size is 1.*ranks=2'
}

# As under srun without --mpi=pmix.
test_ranks_that_abort_in_mpi_init() {
    # shellcheck disable=SC2016
    write_launcher 'for _ in $(seq "$3"); do OMPI_MCA_pml=none "${@:4}" & done; wait; exit 1'
    expect_launch_failure ''
    expect_in err MPI_Init
}

test_starting_assay_under_mpirun_gives_one_message() {
    need_mpi
    printf '%s\n' '[a]' op=bcast bytes=8 >a.ini
    expect_exit 2 mpirun --allow-run-as-root --oversubscribe --mca oob_tcp_if_include lo -n 3 "$ASSAY" run a.ini
    expect_equal 1 "$(grep -c '^assay: ' err)"
    [ ! -e results ] || fail "results were written"
}

test_the_default_launcher_belongs_to_the_library() {
    need_mpi
    write_launcher 'exit 1'
    cp mpiexec mpirun
    PATH=$PWD:$PATH run_case 0 op=bcast bytes=8 impl=shm.auto oversubscribe=true
}

# As under srun --gpus-per-task=1.
test_ranks_that_each_see_one_device() {
    need_mpi
    [ "$(nproc)" -ge 2 ] || skip "needs two cores"
    run_case 0 op=barrier 'impl=visible.*' "plugins=$BUILD/tests/plugins/one_visible_device.so"
    expect_equal ok "$(get_column status impl=visible.own)"
    expect_equal oversubscribed "$(get_column reason impl=visible.shared)"
}

# The mocks describe a machine with MPICH's launcher and no compiler wrapper, and install nothing.
test_setup_keeps_another_mpi() {
    write_launcher 'echo HYDRA build details'
    cp mpiexec mpirun
    printf '%s\n' '#!/bin/sh' 'exit 1' | tee mpicc >dpkg-query
    printf '%s\n' '#!/bin/sh' 'echo "$@"' | tee apt-get >sudo
    chmod +x mpicc dpkg-query apt-get sudo
    PATH=$PWD:$PATH expect_exit 0 env -u MPICC "$ROOT/scripts/setup"
    expect_in out libinih-dev
    expect_not_in out openmpi
}

run_tests "$@"
