# shellcheck shell=bash
# The scripts in this directory are not part of `make test`. Run them by hand, after `make all test-programs`.
#
#   TEST_MPICC  the compiler wrapper of another MPI library; see each script for the default
# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../lib.sh"

# shellcheck disable=SC2034
SHORT_CONFIG=$ROOT/tests/collectives/portability/short.ini

# use_library MPICC: builds assay and the collectives for that library under $BUILD, and tests that copy.
use_library() {
    need_command "$1"
    local directory targets family
    directory=$BUILD/mpi-$(command -v "$1" | cksum | cut -d' ' -f1)
    # shellcheck disable=SC2016
    family=$(make -s -C "$ROOT" MPICC="$1" --eval 'print-family: ; @echo $(MPI_FAMILY)' print-family)
    targets=("$directory"/{bin/assay,tests/cells,tests/plugins/faulty_ranks.so}
        "$directory"/lib/assay/{host,mpi,collectives,collectives_{p2p,shm,"$family"}}.so)
    make -s -C "$ROOT" -j"$(nproc)" QUIET=1 BUILD="$directory" MPICC="$1" CUDA=no "${targets[@]}"
    # shellcheck disable=SC2034
    BUILD=$directory ASSAY=$directory/bin/assay FAMILY=$family
}
