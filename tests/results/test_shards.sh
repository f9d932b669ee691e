#!/usr/bin/env bash
# --shard, and reading the shards' files as one result.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# run_shards PREFIX: three shards of seven cases in two sections.
run_shards() {
    printf '%s\n' '[global]' 'op = sum' 'impl = cpu.serial' 'max_time = 1us' 'cache = warm' \
        '[a]' 'bytes = 4..16 +4' '[b]' 'bytes = 20..28 +4' >a.ini
    local number
    for number in 1 2 3; do expect_exit 0 assay run a.ini --shard $number/3 -o "$1$number.csv"; done
}

test_shards_partition_the_cases() {
    run_shards s
    expect_equal '4 16 28 8 20 12 24' "$(for number in 1 2 3; do cells s$number.csv bytes; done | xargs)"
    expect_exit 0 assay run a.ini --shard 2/3 -o s2.csv --resume
    expect_exit 2 assay run a.ini --shard 1/3 -o s2.csv --resume
    expect_exit 2 assay run a.ini -o s2.csv --resume
    expect_equal '8 20' "$(cells s2.csv bytes | xargs)"
    local text
    for text in 0/3 4/3 3 1/0 1/2/3 -1/-1; do
        expect_exit 2 assay run a.ini "--shard=$text" -o bad.csv
        expect_in err "$text"
    done
}

test_shards_are_read_as_one_file() {
    run_shards s
    expect_exit 0 assay compare s1.csv s2.csv s3.csv s3.csv s1.csv s2.csv
    expect_in out '7 same'
    expect_exit 1 assay compare s1.csv s2.csv s3.csv s1.csv s3.csv
    expect_in err 2/3
    expect_exit 2 assay compare s1.csv s2.csv s3.csv
    expect_exit 0 assay report s1.csv s2.csv s3.csv -o report.md
    expect_not_in report.md '(s2)'
    ln -s s2.csv link.md
    expect_exit 2 assay report s1.csv s2.csv s3.csv -o link.md --force
}

run_tests "$@"
