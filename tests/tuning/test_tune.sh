#!/usr/bin/env bash
# assay tune and assay export.
# shellcheck source=tests/tuning/lib.sh
. "$(dirname "$0")/lib.sh"

count_candidates() { tail -n +2 out.search.tsv | cut -f3 | sort -u | wc -l; }

test_no_faulty_variant_is_chosen() {
    write_config 'mine.sum.mode = 1..5 +1' 'timeout = 1s' 'bytes = 32, 64'
    tune_config 0
    expect_equal "output_mismatch process_died timeout output_mismatch" \
        "$(for mode in 1 2 3 4; do get_column reason "mine.sum.mode=$mode"; done | xargs)"
    expect_equal "5 5" "$(get_column mine.sum.mode status=ok)"
    expect_true "$(get_column verified_calls status=ok bytes=32) >= 13"
    expect_exit 0 assay export out.csv --format c-header -o tuned.h
    expect_in tuned.h '#define CASE_MINE_SUM_MODE 5'
    tune_config 1 --resume --strict
    tune_config 1 --force --set mine.sum.mode=1,2
    expect_exit 2 assay export out.csv --format c-header -o none.h
}

test_a_million_combinations_end_at_the_budget_and_resume() {
    write_config 'mine.sum.mode = 10..1009 +1' 'mine.sum.width = 1..1000 +1' 'constraint = width % 2 == 0'
    expect_exit 2 assay run case.ini
    tune_config 0 --dry-run
    expect_in out "500000 of 1000000"
    tune_config 0 --budget 1ms
    local first_count
    first_count=$(count_candidates)
    expect_true "$first_count > 0 && $first_count < 100"
    cp out.search.tsv first.tsv
    printf '0\t0\t12' >>out.search.tsv
    tune_config 2
    tune_config 2 --resume --set bytes=32
    tune_config 0 --resume --budget 1ms
    cmp first.tsv out.search.tsv
    expect_equal "" "$(get_column mine.sum.width | grep -E '[13579]( |$)')"
}

has_grown() { [ "$(count_candidates)" -gt "$1" ]; }

test_an_interrupted_search_continues() {
    write_config 'mine.sum.width = 1..100000 +1'
    "$ASSAY" tune case.ini -o out.csv --exhaustive &
    wait_until has_grown 8
    kill -KILL $!
    wait
    local old_count
    old_count=$(count_candidates)
    "$ASSAY" tune case.ini -o out.csv --exhaustive --resume &
    wait_until has_grown "$old_count"
    kill -TERM $!
    wait
    expect_equal "" "$(tail -n +2 out.search.tsv | cut -f3 | sort | uniq -d)"
}

test_export_chooses_by_case_and_by_geometric_mean() {
    {
        echo benchmark,op,impl,n,define.tile,status,median_us
        printf '"a */ b",sum,mine.sum,%s\n' 1,8,ok,10 1,16,ok,12 1,32,ok,30 1,64,ok,1 \
            2,8,ok,300 2,16,ok,120 2,32,ok,100 2,64,wrong,
    } >rows.csv
    expect_exit 0 assay export rows.csv --format c-header -o tuned.h
    printf '%s\n' '#include "tuned.h"' '#include "tuned.h"' '#define X(n, tile) n:tile' \
        'TILE A____B_MINE_SUM_CASES(X)' >use.c
    expect_equal "16 1:8 2:32" "$(cc -E -P use.c | xargs)"
    expect_exit 0 assay export rows.csv --format c-header -o tuned.h --where n=1
    expect_equal "8 1:8" "$(cc -E -P use.c | xargs)"
    expect_exit 2 assay export rows.csv --format c-header -o use.c
    expect_exit 2 assay export rows.csv --format yaml -o tuned.yaml
}

# The commands of the tutorial's "From one source file to a tuned header", on a smaller space.
test_the_tutorial_from_a_moved_installation() {
    mkdir -p 'moved prefix/lib/assay'
    cp -r "$BUILD"/{bin,include,share} 'moved prefix'
    cp "$BUILD"/lib/assay/{host,dense}.so 'moved prefix/lib/assay'
    ASSAY="$PWD/moved prefix/bin/assay"
    cp 'moved prefix/share/assay/examples/gemm_tiled.c' .
    # shellcheck disable=SC2016 # The backticks are the Markdown fence.
    sed -n '/^; gemm.ini/,/^```/{/^```/!p}' "$ROOT/docs/tutorial.md" >gemm.ini
    expect_exit 0 assay tune gemm.ini -o tuned.csv --budget 1min --set cflags=-O0 --set max_time=1ms \
        --set impl=cpu.tiled --set baseline=cpu.tiled --set m=9 --set n=9 --set k=9 \
        --set 'constraint=tile_m == 2 && tile_n <= 8 && block_n == 32 && block_k == 16'
    expect_exit 0 assay export tuned.csv --format c-header -o tuned.h
    expect_in tuned.h '#define TILE_M 2'
    printf '%s\n' '[small]' 'op = gemm' 'm = 5' 'n = 5' 'k = 5' 'impl = cpu.tiled' >small.ini
    expect_exit 0 assay check small.ini --plugin gemm_tiled.c --set 'cflags=-O0 -include tuned.h'
}

test_a_cuda_source_is_tuned() {
    need_gpu
    cp "$BUILD/share/assay/examples/gemm_tiled.cu" .
    printf '%s\n' '[case]' 'op = gemm' 'plugins = gemm_tiled.cu' 'impl = cuda.tiled' 'm = 99' 'n = 99' \
        'k = 99' 'max_time = 1ms' 'define.tile_m = 32, 33' >case.ini
    tune_config 0
    expect_equal "32" "$(get_column define.tile_m status=ok)"
    expect_equal "33" "$(get_column define.tile_m reason=compile_failed)"
}

run_tests "$@"
