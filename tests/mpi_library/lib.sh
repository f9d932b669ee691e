# shellcheck shell=bash
# For tests that start MPI applications themselves.
# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# run_mpi ARGUMENT...: mpirun on this machine. A deadlock fails after 60 s.
run_mpi() {
    need_mpi
    TMPDIR=$PWD HWLOC_COMPONENTS=-gl,-opencl ASSAY_MPI_STATS=${ASSAY_MPI_STATS-1} expect_exit 0 \
        mpirun --allow-run-as-root --oversubscribe --bind-to none --timeout 60 --mca pml ob1 --mca btl self,vader \
        --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1 --mca btl_vader_single_copy_mechanism none "$@"
}
