#!/usr/bin/env bash
# What the Makefile compiles and deletes, by its dry runs where a real build would be slow.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
unset MAKEFLAGS CUDA CUDA_CHECK_ONLY NVCCFLAGS

run_make() { make -C "$ROOT" "BUILD=$PWD/output" CUDA_ARCHS='80 90' "$@"; }

# get_gencode_flags SOURCE [VARIABLE=VALUE]...
get_gencode_flags() { run_make -n "$PWD/output/obj/$1.o" "${@:2}" | grep -oP 'gencode=arch=\K\S+' | xargs; }

test_the_demo_compiles_no_kernel_without_a_gpu() {
    need_command nvcc
    expect_exit 0 run_make -n demo HAVE_gpu=
    expect_in out harness/cli/main.c
    expect_not_in out .cu.o
    expect_exit 0 run_make -n demo HAVE_gpu=yes
    expect_in out .cu.o
    expect_exit 0 run_make -n all HAVE_gpu=
    expect_in out .cu.o
}

test_deferring_cuda_keeps_built_plugins_and_flags() {
    need_command nvcc
    local targets=("$PWD/output/lib/assay/left-out.txt" "$PWD/output/c.flags")
    mkdir -p output/lib/assay
    touch output/lib/assay/{cuda,obsolete}.so
    expect_exit 0 run_make "${targets[@]}" DEFER_CUDA=1
    expect_equal output/lib/assay/cuda.so "$(ls output/lib/assay/*.so)"
    expect_in output/lib/assay/left-out.txt 'no GPU'
    cp output/c.flags deferred.flags
    expect_exit 0 run_make "${targets[@]}"
    expect_exit 0 cmp output/c.flags deferred.flags
    expect_not_in output/lib/assay/left-out.txt 'no GPU'
}

test_check_only_mode_covers_each_architecture() {
    need_command nvcc
    printf '#if __CUDA_ARCH__ >= 900\n#endif\n' >specific.cuh
    echo '#include "specific.cuh"' >specific.cu
    echo '#include <cuda_runtime.h>' >generic.cu
    expect_equal 'compute_80,code=sm_80 compute_90,code=sm_90' \
        "$(get_gencode_flags "$PWD/specific.cu" CUDA_CHECK_ONLY=1)"
    expect_equal 'compute_80,code=sm_80 compute_80,code=sm_90' \
        "$(get_gencode_flags "$PWD/generic.cu" CUDA_CHECK_ONLY=1)"
    expect_equal 'compute_80,code=sm_80 compute_90,code=sm_90 compute_90,code=compute_90' \
        "$(get_gencode_flags "$PWD/generic.cu")"
}

test_unoptimized_kernels_are_not_installed() {
    need_command nvcc
    expect_exit 0 run_make -n install
    expect_not_in out -O0
    expect_exit 2 run_make -n install CUDA_CHECK_ONLY=1
    expect_in err CUDA_CHECK_ONLY
}

run_tests "$@"
