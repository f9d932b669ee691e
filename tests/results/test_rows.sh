#!/usr/bin/env bash
# The rows, the table and the meta file that a run writes.
# shellcheck source=tests/results/lib.sh
. "$(dirname "$0")/lib.sh"
TOYS=$BUILD/tests/plugins/toys.so

test_rows_have_reason_threads_seed_and_verified_calls() {
    write_sum_config 'bytes = 4' 'impl = cpu.serial, scripted.absent_a, scripted.failing'
    OMP_NUM_THREADS=1 run_config 1
    expect_equal ' unsupported_case implementation_error' "$(get_cells reason)"
    expect_equal '1 1 1' "$(get_cells threads)"
    expect_equal '1 1 1' "$(get_cells seed)"
    expect_match '^[1-9][0-9]*$' "$(get_cells verified_calls status=ok)"
    expect_in r.meta.ini 'bytes = parameter'
    expect_in r.meta.ini 'seed = condition'
    expect_in r.meta.ini 'median_us = metric, us'
}

# Under CPU contention a row may have no timing, and its case then no baseline.
expect_baseline() { expect_equal "" "$(cells r.csv baseline "${@:2}" | grep -vx -e "$1" -e '')"; }

test_default_baseline_does_not_change_between_cases() {
    write_sum_config 'bytes = 4, 8, 12' 'impl = scripted.partial, cpu.serial' 'scripted.partial.count = 2'
    run_config 0
    expect_baseline scripted.partial
    expect_equal ' ' "$(get_cells speedup bytes=8)"
    run_config 0 --force --set scripted.partial.count=1
    expect_baseline cpu.serial
    sed -i '4,$d' r.csv
    run_config 0 --resume --set scripted.partial.count=1
    [ -z "$(get_cells baseline bytes=4 impl=cpu.serial)" ] || expect_baseline cpu.serial
}

test_samples_are_interleaved() {
    write_sum_config 'bytes = 4' 'impl = toy.a, toy.b' 'toy.a.us = 3000' 'toy.b.us = 3000'
    TOY_LOG=$PWD/log run_config 0 --plugin "$TOYS" --set max_time=10ms
    # Verification alone switches 6 times, and sampling one after the other would make it 10.
    expect_true "$(uniq log | wc -l) >= 13"
}

test_flags_are_stored_and_described() {
    write_sum_config 'bytes = 4' 'impl = toy.throttled'
    run_config 0 --plugin "$TOYS" --plugin "$BUILD/tests/plugins/slow_clock.so" --set interval=10000% --set max_time=1s
    [ -n "$(get_cells samples)" ] || skip "CPU contention left no samples"
    expect_match '^throttled' "$(get_cells flags)"
    expect_equal 50 "$(get_cells clock_pct)"
    expect_in out "$(get_cells detail | cut -d';' -f1)"
}

test_unconverged_rows_are_flagged() {
    write_sum_config 'bytes = 4' 'impl = toy.a' 'toy.a.us = 500' 'interval = 0.0001%'
    run_config 0 --plugin "$TOYS"
    [ -n "$(get_cells samples)" ] || skip "CPU contention left no samples"
    expect_match '^not_converged' "$(get_cells flags)"
    expect_in out "* $(get_cells detail | cut -d';' -f1)"
}

test_cases_that_exceed_memory_are_skipped() {
    write_sum_config 'bytes = 64T, 4' 'impl = toy.hungry' 'toy.hungry.bytes = 1000, 32T'
    run_config 0 --plugin "$TOYS"
    expect_equal 'skipped skipped ok skipped' "$(get_cells status)"
    expect_match 'TiB.*32 TiB' "$(get_cells detail)"
    expect_equal 1000 "$(get_cells setup_bytes status=ok)"
    run_config 1 --force --plugin "$TOYS" --set bytes=64T
}

test_skips_with_one_cause_take_one_line() {
    write_sum_config 'bytes = 4..20 +4' 'impl = cpu.serial, scripted.absent_*'
    run_config 0
    expect_equal 10 "$(cells r.csv impl status=skipped | wc -l)"
    expect_match '^skipped 10 rows of scripted.absent_a, scripted.absent_b: no accelerator$' "$(grep absent out)"
    expect_exit 0 assay check a.ini
    expect_equal 1 "$(grep -c 'no accelerator' out)"
}

test_strict_fails_if_an_implementation_never_ran() {
    write_sum_config 'bytes = 4, 8' 'impl = cpu.serial, scripted.partial' 'scripted.partial.count = 1'
    run_config 0 --strict
    run_config 1 --force --strict --set bytes=4
    expect_in err scripted.partial
    run_config 0 --resume --set bytes=4
    run_config 1 --resume --strict --set bytes=4
    expect_exit 1 assay check a.ini --strict --set bytes=4
}

test_two_builds_are_distinguished_by_labels() {
    printf '%s\n' '[a]' 'op = sum' 'bytes = 4' 'impl = scripted.noting' 'baseline = old:*' 'max_time = 1ms' >a.ini
    cp "$SCRIPTED" copy.so
    run_config 0 --plugin new=copy.so --plugin "old=$SCRIPTED"
    expect_equal 'new:scripted.noting old:scripted.noting' "$(get_cells impl)"
    expect_baseline old:scripted.noting
    expect_exit 2 assay run a.ini --plugin copy.so --plugin "$SCRIPTED"
    expect_in err LABEL=FILE
}

test_meta_file_has_config_notes_and_only_listed_variables() {
    write_sum_config 'bytes = 1K' 'impl = scripted.noting'
    MY_PASSWORD=hunter2 OMP_NUM_THREADS=1 run_config 0
    local line
    for line in 'format = 1' 'bytes = 1024' 'timeout = 30s' '= scripted.so' 'OMP_NUM_THREADS = 1' \
        'scripted = 1.0' 'first_count = 256'; do
        expect_in r.meta.ini "$line"
    done
    expect_not_in r.meta.ini hunter2
}

test_home_directory_is_redacted_and_the_command_still_reproduces() {
    export HOME="$PWD/my home"
    mkdir "$HOME"
    cp "$SCRIPTED" "$HOME/scripted.so"
    printf '%s\n' '[a]' 'op = sum' 'bytes = 4' 'impl = scripted.failing' >"$HOME/a.ini"
    expect_exit 1 assay run "$HOME/a.ini" --plugin "$HOME/scripted.so" -o "$PWD/r.csv"
    expect_not_in r.csv "my home"
    expect_not_in r.meta.ini "my home"
    local detail
    detail=$(get_cells detail)
    expect_exit 1 eval "${detail#*reproduce with: } -o again.csv"
    expect_equal implementation_error "$(cells again.csv reason)"
}

test_launcher_arguments_are_not_stored() {
    need_mpi
    printf '%s\n' '[a]' 'op = allgather' 'bytes = 8' 'impl = ompi.default' 'oversubscribe = true' >a.ini
    run_config 1 --set 'launcher=false -x TOKEN=hunter2'
    expect_equal launch_failed "$(get_cells reason)"
    expect_in r.meta.ini 'launcher = false'
    expect_not_in r.csv hunter2
    expect_not_in r.meta.ini hunter2
}

test_names_stay_text_in_the_csv() {
    printf '%s\n' '[=1+1, "x"]' 'op = sum' 'bytes = 4' 'impl = cpu.serial' 'max_time = 1ms' >a.ini
    run_config 0
    expect_equal "'=1+1, \"x\"" "$(get_cells benchmark)"
    run_config 0 --resume
    expect_equal ok "$(get_cells status)"
}

test_the_locale_changes_nothing() {
    need_command localedef
    localedef -i de_DE -f UTF-8 "$PWD/de_DE.UTF-8" 2>/dev/null || skip "no German locale source"
    write_spmv_config 'matrix = stencil2d(3)' 'alpha = 0.5'
    LOCPATH=$PWD LC_ALL=de_DE.UTF-8 run_config 0 --set max_time=1.5ms
    expect_equal 0.5 "$(get_cells alpha)"
    expect_match '^-?[0-9]+\.[0-9]+$' "$(get_cells value_sum)"
}

test_progress_is_shown_only_on_a_terminal() {
    need_command script
    write_sum_config 'bytes = 4, 8' 'impl = scripted.blocking' 'scripted.blocking.count = 2'
    script -qefc "$(printf %q "$ASSAY") run a.ini" terminal >/dev/null &
    wait_until grep -qs 'case 2 of 2 .* left' terminal
    touch released
    wait $!
    run_config 0
    expect_not_in err 'case 2 of'
}

test_results_of_0_4_0_open_and_compare_with_a_new_run() {
    cp "$ROOT"/tests/results/0.4.0/* .
    expect_exit 0 assay report run.csv -o report.md
    expect_in report.md 'cuda.vector lanes=8'
    sed -i '/^cuda/d; s/, cuda.vector//' sample.ini
    expect_exit 0 assay run sample.ini -o new.csv --only sparse --set seed=8 --set threads=1 \
        --set "matrix=$PWD/diagonal.mtx"
    expect_exit 2 assay compare run.csv new.csv
    expect_in err 'threads (2 and 1), seed (7 and 8)'
}

run_tests "$@"
