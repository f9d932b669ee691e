#!/usr/bin/env bash
# Valid and invalid configs and command lines.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# expect_config_error CONFIG TEXT...: exit 2 with each TEXT in the message, and nothing written.
expect_config_error() {
    printf '%b' "$1" >bad.ini
    shift
    expect_exit 2 assay run bad.ini
    for text; do expect_in err "$text"; done
    [ ! -e results ] || fail "results were written"
}

test_unknown_names_report_the_line_and_the_closest_name() {
    expect_config_error '[a]\nop = sum\n\nbyets = 4\n' "bad.ini:4: unknown key 'byets'" "mean 'bytes'"
    expect_config_error '[a]\nop = smpv\n' "bad.ini:2: unknown operation 'smpv'" "mean 'spmv'"
    expect_config_error '[a]\nop = sum\nbytes = 4\nimpl = cpu.serail\n' bad.ini:4: "mean 'cpu.serial'"
    expect_config_error '[a]\nop = sum\nbytes = 4\nbaseline = cup.*\n' bad.ini:4: "mean 'cpu.*'"
    expect_config_error '[global]\nsede = 1\n[a]\nop = sum\nbytes = 4\n' bad.ini:2: "mean 'seed'"
    expect_config_error '[a]\nopp = sum\n' bad.ini:2: "mean 'op'"
    expect_config_error '[a]\nop = sum\nbytes = 4\ncache = wram\n' bad.ini:4: "mean 'warm'"
    expect_config_error '[a]\nop = sum\nbytes = 4\ndtype = f32\n' "unknown key 'dtype' for sum"
}

test_an_error_in_a_later_section_prevents_the_whole_run() {
    expect_config_error '[good]\nop = sum\nbytes = 4\n[bad]\nop = sum\nbytes = many\n' "bad.ini:6: bytes"
}

test_duplicates_and_empty_benchmarks_are_reported() {
    expect_config_error '[a]\nop = sum\nbytes = 4\nBytes = 8\n' "bad.ini:4: duplicate key 'bytes'" bad.ini:3
    expect_config_error '[a]\nop = sum\nbytes = 4\n[A]\nop = sum\n' "bad.ini:4: duplicate section"
    expect_config_error '[a]\nop = sum\nbytes = 4\n[b]\n' "bad.ini:4: [b] has no 'op'"
    expect_config_error '[a]\nop = sum\n' "has no cases" "'bytes'"
    expect_config_error '[a]\nop = segmented_reduce\nlengths = fixed(4)\n' "has no cases" "'items'"
    expect_config_error '[a]\nop = spmv\nmatrix = none/*.mtx\n' "no cases"
    expect_config_error '[global]\nseed = 1\n' "no benchmark"
    expect_config_error '' "no benchmark"
}

test_malformed_files_are_reported() {
    expect_config_error 'op = sum\n' "bad.ini:1: 'op' comes before any section"
    expect_config_error '[a]\nop = sum\nbytes = 4\n  8\n' "bad.ini:4: expected 'key = value'"
    expect_config_error '[a\nop = sum\n' "bad.ini:1:"
    expect_config_error '\xff\xfe[\x00a\x00]\x00' UTF-16
    expect_config_error '[a]\nop = sum\nbytes = 4\ntimeout = 5\n' "bad.ini:4: timeout" unit
    expect_config_error '[a]\nop = spmv\nmatrix = stencil2d(4)\nalpha = 0,5\n' "bad.ini:4: alpha" ambiguous
    expect_exit 2 assay run .
    expect_in err "Is a directory"
}

test_a_huge_sweep_is_rejected_with_bounded_memory() {
    need_plain_build
    ulimit -v $((1024 * 1024))
    expect_config_error '[a]\nop = spmv\nmatrix = stencil2d(4)\nalpha = 1..1000 +1\nbeta = 1..1000 +1\nseed = 1..1000 +1\n' limit
    expect_config_error '[a]\nop = sum\nbytes = 1..1e9 +1\n' limit
}

test_formatting_does_not_change_the_rows() {
    mkdir "mes données"
    printf '%%%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 3\n' >"mes données/l'été #1.mtx"
    printf '[a]\nop = spmv\nimpl = cpu.serial\nmatrix = "mes données/l'"'"'été #1.mtx", stencil2d(n=4)\ndtype = f32, f64\n' >clean.ini
    printf '\xef\xbb\xbf# mine\r\n[GLOBAL]\r\n\tOp = "SpMV"  ; why not\r\n[a]\r\n  IMPL\xc2\xa0:\xc2\xa0CPU.Serial # one\r\n' >typed.ini
    printf '  Matrix = mes données/*.mtx,%2000s\r\n\r\n     Stencil2D( 4 ),\r\n  dtype = "F32, f64"' '' >>typed.ini
    expect_exit 0 assay check clean.ini -o clean.csv
    (cd "mes données" && expect_exit 0 assay check ../typed.ini -o ../typed.csv)
    expect_equal 4 "$(cells clean.csv status status=ok | wc -l)"
    cmp clean.csv typed.csv
}

test_cases_are_the_product_of_the_lists() {
    printf '[global]\nimpl = cpu.serial\ndtype = f32, f64\n[a]\nop = sum\nbytes = 1K..4K *2\n' >a.ini
    printf '[b]\nop = segmented_reduce\nitems = 10, 20\nlengths = fixed(2), list(4, 5)\n' >>a.ini
    expect_exit 0 assay check a.ini -o r.csv
    expect_equal "1024 2048 4096" "$(cells r.csv bytes benchmark=a | xargs)"
    expect_equal "" "$(cells r.csv dtype benchmark=a | xargs)"
    expect_equal 6 "$(cells r.csv dtype benchmark=b | wc -l)"
    expect_equal "" "$(cells r.csv items 'lengths=list(4, 5)' | xargs)"
}

test_zip_ranges_exclusions_and_recursive_globs() {
    local name
    mkdir -p tree/a/b
    for name in x a/y a/b/z a/b/z_b; do
        printf '%%%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 3\n' >"tree/$name.mtx"
    done
    run_case 0 'op = spmv' 'impl = cpu.*, !cpu.openmp' 'alpha = 1, 1, 2, 2, 3' 'zip = matrix, alpha' \
        'matrix = stencil2d(n=2..4 *2), tree/**/*.mtx, !**/*_b.mtx'
    expect_equal "stencil2d(n=2) stencil2d(n=4) tree/a/b/z.mtx tree/a/y.mtx tree/x.mtx" "$(get_column matrix)"
    expect_equal "1 1 2 2 3" "$(get_column alpha impl=cpu.serial status=ok)"
    expect_in out.meta.ini "zip = matrix, alpha"
    expect_exit 0 assay run case.ini -o out.csv --resume
    expect_equal "1 1 2 2 3" "$(get_column alpha)"
}

test_set_only_and_dry_run() {
    printf '[a]\nop = sum\nbytes = 4\n[b]\nop = spmv\nmatrix = stencil2d(3)\n' >a.ini
    expect_exit 0 assay check a.ini --set impl=cpu.serial --set 'bytes=8, 12' --set dtype=f32 -o r.csv
    expect_equal "8 12" "$(cells r.csv bytes | xargs)"
    expect_equal f32 "$(cells r.csv dtype | xargs)"
    expect_exit 0 assay run a.ini --only b --set impl=cpu.serial --dry-run
    expect_in err "1 cases, 1 rows"
    [ ! -e results ] || fail "a dry run wrote results"
    expect_exit 2 assay run a.ini --only c
    expect_exit 2 assay run a.ini --set items=4
    expect_in err "no section can have the key 'items'"
    expect_exit 2 assay run a.ini --frce
    expect_in err "mean '--force'"
    expect_exit 2 assay rnu
    expect_in err "mean 'run'"
}

test_every_bundled_config_is_valid() {
    local config
    for config in "$ROOT"/configs/*.ini; do
        if grep -q "^platform" "$config" && ! has_simulator; then continue; fi
        expect_exit 0 assay run "$config" --dry-run --set 'impl=*' --set 'baseline=*'
    done
}

test_list_shows_operations_settings_and_unavailable_implementations() {
    expect_exit 0 assay list
    expect_in out "spmv: "
    expect_in out max_time
    expect_exit 0 assay list spmv
    expect_in out "stencil3d(n, dof=1)"
    expect_in out cpu.openmp
    expect_exit 0 assay list sum --plugin "$BUILD/tests/plugins/toys.so"
    expect_match 'toy.throttled .*cannot run here.*slow_clock backend' "$(cat out)"
    expect_exit 2 assay list smv
}

test_the_harness_links_neither_cuda_nor_mpi() {
    ldd "$ASSAY" >libraries
    expect_in libraries libinih
    expect_not_in libraries libcuda
    expect_not_in libraries libmpi
}

run_tests "$@"
