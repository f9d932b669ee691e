#!/usr/bin/env bash
# The gemm operation and its bundled implementations.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# check_edge_cases PATTERN EXPECTED_TYPES [OPTION]...
check_edge_cases() {
    expect_exit 0 assay check gemm --set "impl=$1" -o out.csv --force "${@:3}"
    expect_equal "$2" "$(cells out.csv dtype status=ok | sort -u | xargs)"
    expect_match '^(unsupported_type)?$' "$(cells out.csv reason | sort -u | xargs)"
}

need_openblas() { [ -e "$BUILD/lib/assay/openblas.so" ] || skip "built without OpenBLAS"; }

test_serial_passes_the_edge_cases() { check_edge_cases cpu.serial "bf16 f16 f32 f64"; }

test_openblas_passes_the_edge_cases() {
    need_openblas
    check_edge_cases cpu.blas "f32 f64"
    expect_in out.meta.ini "openblas = OpenBLAS"
}

test_the_host_example_passes_with_other_tile_sizes() {
    need_plain_build
    gcc -O1 -shared -fPIC "-I$BUILD/include" -DTILE_M=2 -DTILE_N=16 -DBLOCK_N=32 -DBLOCK_K=16 -o tiled.so \
        "$BUILD/share/assay/examples/gemm_tiled.c"
    check_edge_cases cpu.tiled f32 --plugin tiled.so
}

test_cublas_and_the_tiled_kernel_on_gpu() {
    need_gpu
    check_edge_cases cuda.tiled "bf16 f16 f32 f64"
    check_edge_cases cublas.default "bf16 f16 f32 f64"
}

test_scalars_that_overflow_or_underflow_are_skipped() {
    run_case 0 'op = gemm' 'impl = cpu.serial' 'dtype = f16' 'm = 2' 'n = 2' 'k = 9' 'alpha = 1e-9, 100, 1e5'
    expect_equal "skipped ok skipped" "$(get_column status)"
}

run_tests "$@"
