#!/usr/bin/env bash
# --resume completes a file, and never mixes rows that are not comparable.
# shellcheck source=tests/results/lib.sh
. "$(dirname "$0")/lib.sh"

delete_last_row() { sed -i '$d' r.csv; }

# expect_refusal TEXT OPTION...: --resume names TEXT and changes no file.
expect_refusal() {
    cat r.csv r.meta.ini >before
    run_config 2 --resume "${@:2}"
    expect_in err "$1"
    cat r.csv r.meta.ini | cmp before -
}

test_gaps_are_filled_and_a_truncated_row_is_measured_again() {
    write_sum_config 'bytes = 4..16 +4' 'impl = cpu.serial, scripted.noting'
    run_config 0 --resume
    sed -i '2d; 5,7d' r.csv
    cp r.csv before.csv
    run_config 0 --resume
    cmp -n "$(wc -c <before.csv)" before.csv r.csv
    local truncated_bytes
    for truncated_bytes in 2 3 60; do
        sed -i 2d r.csv
        truncate -s "-$truncated_bytes" r.csv
        run_config 0 --resume
        expect_equal '4 4 8 8 12 12 16 16' "$(cells r.csv bytes status=ok | sort -n | xargs)"
        expect_equal 1 "$(cells r.csv device | sort -u | wc -l)"
    done
}

test_changed_input_is_refused() {
    write_matrix m.mtx 2
    write_spmv_config 'matrix = m.mtx' 'dtype = f32, f64'
    run_config 0
    delete_last_row
    write_matrix m.mtx 3
    expect_refusal m.mtx
    mkdir other
    mv m.mtx other
    expect_refusal m.mtx --set matrix=other/m.mtx
}

test_another_spelling_of_a_path_is_accepted() {
    write_matrix m.mtx 2
    write_spmv_config 'matrix = m.mtx' 'dtype = f32, f64'
    run_config 0
    local path
    for path in ./m.mtx "$PWD/m.mtx"; do
        delete_last_row
        run_config 0 --resume --set "matrix=$path"
        expect_equal 'f32 f64' "$(get_cells dtype)"
    done
    expect_equal 'm.mtx m.mtx' "$(get_cells matrix)"
}

test_a_file_saved_by_a_spreadsheet_is_completed_in_its_own_layout() {
    write_matrix m.mtx 2
    write_spmv_config 'matrix = m.mtx' 'dtype = f32, f64' 'alpha = 1, 2'
    run_config 0
    delete_last_row
    # A byte order mark, LF, reversed columns, a column of notes, FALSE and 2.0.
    tr -d '\r' <r.csv | sed 's/"[^"]*"//; s/,false,/,FALSE,/; s/,f32,2,/,f32,2.0,/' | awk -F, '{
        line = NR == 1 ? "\357\273\277notes" : "checked"
        for (i = NF; i > 0; i--) line = line "," $i
        print line }' >saved.csv
    mv saved.csv r.csv
    run_config 0 --resume
    expect_equal 'f32 f32 f64 f64' "$(get_cells dtype)"
    expect_equal 2 "$(cells r.csv alpha | tail -n 1)"
}

test_a_deleted_swept_column_is_refused() {
    write_sum_config 'bytes = 4, 8' 'impl = cpu.serial'
    run_config 0
    delete_last_row
    cut -d, -f1-3,5- r.csv >cut.csv
    mv cut.csv r.csv
    expect_refusal 'line 2'
}

test_a_missing_meta_file_leaves_the_checks_of_the_rows() {
    write_sum_config 'bytes = 4, 8' 'impl = cpu.serial'
    run_config 0
    delete_last_row
    rm r.meta.ini
    run_config 2 --resume --set seed=2
    expect_in err 'seed (1 and 2)'
    run_config 0 --resume
    expect_in err r.meta.ini
    expect_equal '4 8' "$(get_cells bytes)"
}

test_another_config_plugin_library_or_environment_is_refused() {
    cp "$SCRIPTED" copy.so
    SCRIPTED=copy.so write_sum_config 'bytes = 4, 8' 'impl = scripted.noting'
    OMP_NUM_THREADS=1 run_config 0
    delete_last_row
    OMP_NUM_THREADS=2 expect_refusal omp_num_threads
    export OMP_NUM_THREADS=1
    expect_refusal bytes --set bytes=4
    expect_refusal seed --set seed=2
    expect_refusal threads --set threads=2
    expect_refusal timeout --set timeout=1s
    SCRIPTED_VERSION=2.0 expect_refusal "scripted was '1.0' and is now '2.0'"
    echo >>copy.so
    expect_refusal copy.so
}

test_another_device_or_thread_count_is_refused() {
    write_sum_config 'bytes = 4, 8' 'impl = cpu.serial'
    run_config 0
    delete_last_row
    cp r.csv original.csv
    sed -i "2s|$(cells r.csv device)|Other CPU|" r.csv
    expect_refusal 'Other CPU'
    sed '2s/,cold,[0-9]*,/,cold,999,/' original.csv >r.csv
    expect_refusal "threads was '999'"
    cp original.csv r.csv
    sed -i 's/^cpu = .*/cpu = Other CPU/' r.meta.ini
    expect_refusal 'Other CPU'
}

test_notes_may_vary_between_cases() {
    write_sum_config 'bytes = 4, 8' 'impl = scripted.noting'
    run_config 0
    delete_last_row
    printf '%s\n' '[plugin notes]' 'key = value' >>r.meta.ini
    run_config 0 --resume
    expect_equal 'first_count = 1' "$(grep first_count r.meta.ini)"
    expect_in r.meta.ini 'key = value'
}

test_a_raised_timeout_retries_the_rows_that_timed_out() {
    write_sum_config 'bytes = 4' 'impl = scripted.blocking, scripted.absent_a' 'scripted.blocking.count = 1'
    run_config 1 --set timeout=100ms
    touch released
    run_config 1 --resume --set timeout=100ms
    expect_equal timeout "$(get_cells reason impl=scripted.blocking)"
    run_config 0 --resume
    expect_equal ok "$(get_cells status impl=scripted.blocking)"
    expect_in r.meta.ini 'timeout = 30s'
}

test_threads_may_be_swept_in_only_one_section() {
    write_sum_config 'bytes = 4' 'impl = cpu.serial' '[b]' 'op = sum' 'max_time = 1ms' 'bytes = 4' \
        'impl = cpu.serial' 'threads = 1, 2'
    run_config 0
    delete_last_row
    run_config 0 --resume
    expect_equal 'a b b' "$(get_cells benchmark)"
    expect_equal '1 2' "$(get_cells threads benchmark=b)"
}

test_a_parameter_or_fact_replaces_a_newer_column() {
    run_case 0 'op = one' 'flags = 3, 4' "plugins = $BUILD/tests/plugins/colliding_names.so"
    sed -i '$d' out.csv
    expect_exit 0 assay run case.ini -o out.csv --resume
    expect_equal '3 4 -7 -7' "$(get_column flags) $(get_column model_bytes)"
    expect_exit 0 assay compare out.csv out.csv
    expect_in out '2 same'
}

run_tests "$@"
