#!/usr/bin/env bash
# The plugin author's workflow: assay new, the tutorial, and the headers.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
export PKG_CONFIG_PATH=$BUILD/lib/pkgconfig
unset MAKEFLAGS
STRICT_CFLAGS="-O2 -Wall -Wextra -Wno-missing-field-initializers -Werror"

need_cuda() { [ -e "$BUILD/lib/assay/cuda.so" ] || skip "built without CUDA"; }

# list_operations yes|no: prints the collectives, or the other operations.
list_operations() {
    local op
    for op in $(assay list | sed -n 's/^\([a-z_0-9]*\): .*/\1/p'); do
        [ "$(assay list "$op" | grep -q '^  ranks = ' && echo yes || echo no)" != "$1" ] || echo "$op"
    done
}

# create_plugin OP BACKEND: writes and builds the plugin my_OP.
create_plugin() {
    expect_exit 0 assay new "my_$1" --op "$1" --backend "$2"
    # spgemm alone needs a symbolic and a numeric phase.
    expect_true "$(cat "my_$1/my_$1".c* | wc -l) < (\"$1\" == \"spgemm\" ? 100 : 40)"
    PKG_CONFIG_PATH='' expect_exit 0 make -C "my_$1" CFLAGS="$STRICT_CFLAGS"
}

# verify_plugin OP [OPTION]...: on the edge cases and on its own config.
verify_plugin() {
    expect_exit 0 assay check --plugin "my_$1/my_$1.so" "${@:2}"
    expect_exit 0 assay check "my_$1/my_$1.ini" --set "impl=my_$1.*" -o "$1.csv"
    expect_equal ok "$(cells "$1.csv" status | sort -u)"
}

test_new_for_every_operation_on_the_host() {
    local op
    for op in $(list_operations no); do
        create_plugin "$op" host
        verify_plugin "$op"
    done
    expect_true "$(find . -name '*.so' | wc -l) >= 13"
}

test_new_for_every_collective() {
    need_mpi
    local op
    for op in $(list_operations yes); do
        create_plugin "$op" mpi
        verify_plugin "$op" --set ranks=3
    done
    expect_true "$(find . -name '*.so' | wc -l) >= 9"
}

test_new_for_every_operation_builds_for_cuda() {
    need_cuda
    local op
    for op in $(list_operations no); do create_plugin "$op" cuda; done
    expect_exit 0 assay list spmv --plugin my_spmv/my_spmv.so
    expect_in out my_spmv.basic
}

test_new_for_every_operation_on_a_gpu() {
    need_gpu
    local op
    for op in $(list_operations no); do
        create_plugin "$op" cuda
        verify_plugin "$op"
    done
}

test_new_benchmarks_against_the_bundled_implementations() {
    expect_exit 0 assay new mine --op sum
    expect_exit 0 make -C mine check run
    expect_match 'cpu.serial.*mine.basic' "$(cells mine/results/*.csv impl status=ok | xargs)"
}

test_new_rejects_invalid_requests_and_existing_directories() {
    mkdir existing
    echo original >existing/Makefile
    ln -s absent link
    expect_exit 2 assay new link --op sum
    expect_exit 2 assay new existing --op sum
    expect_in err "File exists"
    expect_exit 2 assay new mine --op smpv
    expect_in err "mean 'spmv'"
    expect_exit 2 assay new mine --op spmv --backend mpi
    expect_in err "use host or cuda"
    expect_exit 2 assay new 'a b' --op sum
    expect_exit 2 assay new cpu --op sum
    expect_in err "is taken"
    expect_exit 2 assay new mine
    expect_equal "./existing ./existing/Makefile ./link" "$(find . -mindepth 1 ! -name out ! -name err | sort | xargs)"
    expect_equal original "$(cat existing/Makefile)"
}

test_new_removes_its_directory_after_a_failed_write() {
    local exit_code=0
    (ulimit -f 0 && assay new mine --op sum) >/dev/null 2>&1 || exit_code=$?
    expect_equal 2 "$exit_code"
    expect_equal "" "$(ls -A)"
}

# extract_tutorial_listing FILE DIRECTORY: writes the tutorial's listing of that file.
extract_tutorial_listing() { sed -n "\|^/\* $1 \*/|,/^\`\`\`/p" "$ROOT/docs/tutorial.md" | sed '$d' >"$2/$1"; }

build_axpy() {
    # shellcheck disable=SC2046,SC2086 # These are lists of flags.
    gcc $STRICT_CFLAGS -shared -fPIC $(pkg-config --cflags assay) -o axpy.so axpy.c -lm
}

test_the_tutorials_operation_and_its_bug() {
    extract_tutorial_listing axpy.c .
    expect_true "$(wc -l <axpy.c) < 100"
    build_axpy
    expect_exit 0 assay check --plugin axpy.so
    expect_in err "6 ok"
    expect_exit 0 assay new faster --op axpy --plugin axpy.so
    expect_exit 2 make -C faster check
    expect_in out "fill in run() in faster.c"
    sed -i 's/i += 1/i += 2/' axpy.c
    build_axpy
    expect_exit 1 assay check --plugin axpy.so
    expect_in out "wrong: cpu.serial in [axpy/sizes] n=1001, a=-0.3"
    expect_in out "(500 of 1001 elements differ); reproduce with: assay check --plugin axpy.so axpy --only sizes"
}

test_the_tutorials_collective() {
    need_mpi
    assay new ring --op allgather
    extract_tutorial_listing ring.c ring
    expect_exit 0 make -C ring check CFLAGS="$STRICT_CFLAGS"
    expect_in out ring.sendrecv
}

build_lanes() {
    assay new lanes --op spmv --backend cuda
    extract_tutorial_listing lanes.cu lanes
    echo 'lanes.shared.count = 2..32 *2' >>lanes/lanes.ini
    expect_exit 0 make -C lanes
}

test_the_tutorials_kernel_builds() {
    need_cuda
    build_lanes
    expect_exit 0 assay run lanes/lanes.ini --dry-run
    expect_in out "lanes.shared count=32"
}

test_the_tutorials_kernel_on_a_gpu() {
    need_gpu
    build_lanes
    expect_exit 0 make -C lanes check
}

test_each_header_compiles_alone_as_c_and_cpp() {
    local header
    for header in "$BUILD"/include/assay/*.h; do
        [[ $header != */cuda.h && $header != */mpi.h ]] || continue
        printf '#include <assay/%s>\ntypedef int used;\n' "${header##*/}" >one.c
        gcc -std=c11 -pedantic -Wall -Wextra -Werror -fsyntax-only "-I$BUILD/include" one.c
        g++ -std=c++20 -Wall -Wextra -Werror -fsyntax-only "-I$BUILD/include" -x c++ one.c
    done
}

# expect_abi_1_plugin_works INCLUDE_DIRECTORY
expect_abi_1_plugin_works() {
    gcc -O2 -shared -fPIC "-I$1" -o frozen.so "$ROOT/tests/authors/abi-1/plugin.c"
    expect_exit 0 assay check --plugin frozen.so -o r.csv --force
    expect_equal ok "$(cells r.csv status | sort -u)"
    expect_equal "3 3 1000 1000" "$(cells r.csv elements op=shift | xargs)"
    expect_in r.csv frozen.rows
    expect_in r.meta.ini "frozen = old"
}

test_a_plugin_of_the_first_release_loads() {
    expect_abi_1_plugin_works "$ROOT/tests/authors/abi-1"
}

test_descriptors_of_other_sizes_load() {
    cp -r "$ROOT/tests/authors/abi-1/assay" .
    sed -i -E 's/^\} assay_(parameter|generator|operation|implementation|plugin);/void *later[3];\n&/' assay/*.h
    expect_abi_1_plugin_works .
    cp "$ROOT"/tests/authors/abi-1/assay/* assay
    sed -i -E '/\(\*(teardown|normalise|note_versions)\)|\(\*release\)\(assay_problem|const char \*needs;/d' assay/*.h
    expect_abi_1_plugin_works .
}

# Oversubscribed ranks yield when they wait, so a concurrent CPU-bound job would starve them.
mark_exclusive test_new_for_every_collective

run_tests "$@"
