#!/usr/bin/env bash
# Plugins given as source files, their cache, define.NAME and constraint.
# shellcheck disable=SC2016 # The single-quoted text must reach assay unexpanded.
# shellcheck disable=SC2031 # run_test sets ASSAY_CACHE_DIR in the subshell of each test.
# shellcheck source=tests/tuning/lib.sh
. "$(dirname "$0")/lib.sh"

# Makes CC a compiler that logs each compilation in `compilations`.
count_compilations() {
    printf '#!/bin/sh\n[ "$1" = --version ] || echo >>"%s"\nexec cc "$@"\n' "$PWD/compilations" >logging-cc
    chmod +x logging-cc
    export CC=./logging-cc
}

test_a_variant_that_does_not_compile_costs_its_rows() {
    write_config 'define.mode = 9, 0, 1'
    check_config 1
    expect_equal "9 0 1" "$(get_column define.mode)"
    expect_equal "error ok wrong" "$(get_column status)"
    expect_equal compile_failed "$(get_column reason define.mode=9)"
    expect_match 'mode 9 is not supported.*--set define.mode=9' "$(get_column detail define.mode=9)"
    echo 'syntax error' >>kernel.c
    check_config 2 --set define.mode=0
    expect_in err kernel.c:
}

test_the_cache_follows_headers_flags_and_the_compiler() {
    count_compilations
    mkdir 'in clude'
    echo '#define EXTRA 0' >'in clude/extra.h'
    write_config 'cflags = -O0 -I "in clude" -include extra.h'
    check_config 0
    touch kernel.c 'in clude/extra.h'
    check_config 0
    expect_equal 1 "$(wc -l <compilations)"
    echo '#define EXTRA 1' >'in clude/extra.h'
    check_config 1
    check_config 0 --set cflags=-O0
    echo '# Another version.' >>logging-cc
    check_config 0 --set cflags=-O0
    expect_equal 4 "$(wc -l <compilations)"
}

test_concurrent_runs_share_a_private_cache() {
    umask 0
    write_config 'define.extra = 0, 1'
    local index
    for index in 1 2 3; do assay check case.ini -o "$index.csv" >/dev/null 2>&1 & done
    wait
    for index in 1 2 3; do expect_equal "ok wrong" "$(cells "$index.csv" status | xargs)"; done
    expect_equal "700 700" "$(find "$ASSAY_CACHE_DIR" -type d -printf '%m\n' | xargs)"
    chmod 777 "$ASSAY_CACHE_DIR/plugins"
    check_config 2
    expect_in err ASSAY_CACHE_DIR
}

test_no_shell_sees_paths_or_flags() {
    local name='a $(touch injected) #;.c'
    write_config
    cp kernel.c "$name"
    check_config 0 --set "plugins='$name'" --set 'cflags=-O0 -DUNUSED=$(touch${IFS}injected)' --set impl=mine.sum
    check_config 2 --set 'define.mode=0 /* 1'
    expect_equal "" "$(find . "$ASSAY_CACHE_DIR" -name injected)"
    expect_exit 2 assay run case.ini -o kernel.c --force
    cmp kernel.c "$name"
}

test_a_source_that_overrides_a_define_is_an_error() {
    write_config 'define.size = 1, 2'
    printf '#undef SIZE\n#define SIZE 1\n' >>kernel.c
    check_config 1
    expect_equal "compile_failed" "$(get_column reason define.size=2)"
}

test_a_constraint_removes_rows_by_case() {
    write_config 'bytes = 4, 8' 'define.extra = 0' 'mine.sum.width = 2..16 *2' 'impl = cpu.serial, mine.*' \
        'constraint = width * (extra + 1) <= bytes && cache == warm'
    sed -i '/^impl = mine/d' case.ini
    expect_exit 0 assay run case.ini -o out.csv
    expect_equal "2 4" "$(get_column mine.sum.width impl=mine.sum bytes=4)"
    expect_equal "2 4 8" "$(get_column mine.sum.width impl=mine.sum bytes=8)"
    expect_equal "ok ok" "$(get_column status impl=cpu.serial)"
    cp out.csv complete.csv
    expect_exit 0 assay run case.ini -o out.csv --resume
    cmp out.csv complete.csv
    echo '/* An edit. */' >>kernel.c
    expect_exit 2 assay run case.ini -o out.csv --resume
    check_config 2 --set 'constraint=widht < 4'
    expect_in err "'width'"
    check_config 2 --set 'constraint=width > 99'
    check_config 2 --set 'constraint=width = 4'
}

test_a_define_needs_a_source_plugin() {
    run_case 2 'op = sum' 'bytes = 4' 'define.unroll = 1, 2'
    expect_in err define.unroll
}

run_tests "$@"
