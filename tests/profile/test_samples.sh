#!/usr/bin/env bash
# --samples, --tag and the config's commit.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

write_config() { printf '%s\n' '[case]' 'op = sum' 'impl = cpu.serial' 'bytes = 64, 128' 'max_time = 3ms' >"${1:-case.ini}"; }

# expect_samples_match: each row has `samples` lines, numbered from 0, whose minimum is min_us.
expect_samples_match() {
    local bytes
    for bytes in 64 128; do
        expect_equal "$(seq 0 $(($(get_column samples bytes=$bytes) - 1)))" "$(cells out.samples.csv sample_index bytes=$bytes)"
        expect_equal "$(get_column min_us bytes=$bytes)" "$(cells out.samples.csv time_us bytes=$bytes | sort -g | head -n 1)"
    done
}

test_samples_follow_the_csv_through_resume() {
    write_config
    expect_exit 0 assay run case.ini -o out.csv --samples
    expect_samples_match
    local kept
    kept=$(cells out.samples.csv time_us bytes=128)
    [ "$kept" != "$(sort -g <<<"$kept")" ] || [ "$(wc -l <<<"$kept")" -lt 12 ] || fail "the samples are sorted"
    sed -i 2d out.csv
    printf 'case,sum,cpu.se' >>out.samples.csv
    expect_exit 0 assay run case.ini -o out.csv --resume
    expect_samples_match
    expect_equal "$kept" "$(cells out.samples.csv time_us bytes=128)"
}

test_samples_follow_the_csv_through_force_and_a_closed_pipe() {
    write_config
    assay run case.ini -o out.csv --samples | true
    expect_samples_match
    cp out.samples.csv old
    expect_exit 1 assay run case.ini -o out.csv --force --set bytes=1024T
    cmp old out.csv.bak.samples.csv
    [ ! -e out.samples.csv ] || fail "the replaced run's samples remain"
}

test_samples_do_not_destroy_other_files() {
    write_config
    echo notes >out.samples.csv
    expect_exit 2 assay run case.ini -o out.csv --samples
    expect_exit 0 assay run case.ini -o out.csv
    expect_equal notes "$(cat out.samples.csv)"
    expect_exit 0 assay run case.ini -o out.csv --samples --force
    expect_equal notes "$(cat out.csv.bak.samples.csv)"
}

test_tags_and_the_commit_of_the_config_are_recorded() {
    need_command git
    git init -q project
    write_config project/case.ini
    git -C project -c user.name=test -c user.email=test@example.org commit -q --allow-empty -m first
    expect_exit 0 assay run project/case.ini -o out.csv --tag Branch=main --tag 'note=a=b; c'
    expect_in out.meta.ini "commit = $(git -C project rev-parse HEAD)"
    expect_equal $'[tags]\nbranch = main\nnote = "a=b; c"' "$(grep -A2 -F '[tags]' out.meta.ini)"
    write_config
    GIT_CEILING_DIRECTORIES=${PWD%/*} expect_exit 0 assay run case.ini -o plain.csv
    expect_not_in plain.meta.ini 'commit ='
    expect_exit 2 assay run case.ini -o bad.csv --tag nightly
    expect_exit 2 assay run case.ini -o bad.csv --tag a=1 --tag A=2
    [ ! -e bad.csv ] || fail "a refused run wrote results"
}

run_tests "$@"
