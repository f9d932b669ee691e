#!/usr/bin/env bash
# shellcheck disable=SC2016
# shellcheck source=tests/reports/samples.sh
. "$(dirname "$0")/samples.sh"

# expect_same_as_clean: new.csv matches print_small_results, and a slower row in it is detected.
expect_same_as_clean() {
    print_small_results dtype '4 8' >old.csv
    expect_exit 0 assay compare old.csv new.csv
    expect_in out '18 same, 0 slower, 0 faster (threshold'
    expect_equal "" "$(cat err)"
    print_small_results dtype '4 8' | scale_time 5 0.5 >old.csv
    expect_exit 3 assay compare old.csv new.csv
    expect_in out '17 same, 1 slower, 0 faster (threshold'
}

test_slower_fails_and_faster_passes() {
    print_small_results >old.csv
    print_small_results | scale_time 6 1.1 >new.csv
    expect_exit 3 assay compare old.csv new.csv --changes
    expect_match 'two +b.mid +120 us +132 us +\+10.0% .* slower' "$(cat out)"
    expect_not_in out a.slow
    expect_exit 0 assay compare old.csv new.csv --threshold 15%
    expect_exit 0 assay compare old.csv new.csv --where 'impl!=b.*'
    expect_exit 0 assay compare new.csv old.csv
    expect_in out '8 same, 0 slower, 1 faster'
}

test_launch_overhead_change_is_not_a_slowdown() {
    printf 'op,impl,status,median_us,empty_us\nsum,a,ok,%s\n' 4.0,3.0 >old.csv
    sed 's/4.0,3.0/4.3,3.3/' old.csv >drifted.csv
    sed 's/4.0,3.0/4.1,2.7/' old.csv >slower.csv
    expect_exit 0 assay compare old.csv drifted.csv
    expect_exit 3 assay compare old.csv slower.csv
}

test_losing_an_ok_row_outranks_slower() {
    print_small_results >old.csv
    print_small_results | sed 3d | scale_time 5 2 >missing.csv
    expect_exit 1 assay compare old.csv missing.csv
    expect_in out '1 slower, 0 faster, 1 missing'
    for status in wrong skipped; do
        print_small_results | set_status 3 $status >new.csv
        expect_exit 1 assay compare old.csv new.csv
        expect_in out 'no longer ok: the reason'
        expect_exit 0 assay compare new.csv old.csv
    done
    head -n 1 old.csv >empty.csv
    expect_exit 1 assay compare old.csv empty.csv
    expect_exit 2 assay compare empty.csv old.csv
}

test_warns_when_devices_differ() {
    print_small_results >old.csv
    print_small_results | sed 's/Test GPU/Other GPU/' >new.csv
    expect_exit 0 assay compare old.csv new.csv
    expect_in err "the devices differ: 'Test GPU' in the old file, 'Other GPU' in the new"
}

test_another_value_of_a_parameter_is_another_case() {
    print_small_results dtype f32 >old.csv
    print_small_results dtype f64 >new.csv
    expect_exit 1 assay compare old.csv new.csv
    expect_in out '9 missing, 9 new'
    expect_exit 0 assay compare old.csv new.csv --ignore dtype
}

test_swept_tunables_are_matched_and_a_changed_default_is_compared() {
    print_results bench x:a.b size '1 2' a.b.lanes '4 8' >old.csv
    print_results bench x:a.b size '1 2' a.b.lanes '8 4' | scale_time 2 2 >new.csv
    expect_exit 3 assay compare old.csv new.csv --changes
    expect_match 'size=1 +x:a.b lanes=8 .* slower' "$(cat out)"
    print_results bench a.b size '1 2' a.b.lanes 4 >old.csv
    print_results bench a.b size '1 2' a.b.lanes 8 | scale_time 2 2 >new.csv
    expect_exit 3 assay compare old.csv new.csv
}

test_a_parameter_may_have_the_name_of_a_fact() {
    print_results bench a.b rows '10 20' cols '1 2' | sed 's/cache/ranks/; s/cold/1/' >old.csv
    print_results bench a.b rows '10 20' cols '2 1' | sed 's/cache/ranks/; s/cold/1/' | scale_time 2 2 >new.csv
    expect_exit 3 assay compare old.csv new.csv --changes
    expect_match 'rows=10, cols=2 +a.b .* slower' "$(cat out)"
}

test_reads_what_a_spreadsheet_saved() {
    {
        printf '\xEF\xBB\xBF'
        print_small_results dtype '4.0 8.0' | sed 's/,/","/g; s/.*/"&"\r/; 3s/$/\n\r\n,,,,,\r/'
    } >new.csv
    expect_same_as_clean
}

test_reads_reversed_columns_and_rows_with_an_index_and_notes() {
    print_small_results dtype '4 8' | awk -F, '{
        line = NR == 1 ? ",index,notes" : NR "," NR "," (NR == 4 ? "odd" : "")
        for (i = NF; i > 0; i--) line = line "," $i
        print line }' >reversed.csv
    (head -n 1 reversed.csv && tail -n +2 reversed.csv | tac) >new.csv
    expect_same_as_clean
}

test_ignores_columns_added_to_both_files() {
    print_small_results | edit_rows '{ $3 = $3 "," (NR == 1 ? "ms" : $10 / 1000); $20 = NR == 1 ? "day" : "mon" }' >old.csv
    sed 's/mon$/tue/; s/,0\.12,/,0.13,/' old.csv >new.csv
    expect_exit 0 assay compare old.csv new.csv
    expect_in out '9 same'
}

test_repeated_rows_are_paired_in_order() {
    (print_small_results && print_small_results | tail -n 1) >old.csv
    scale_time 11 2 <old.csv >new.csv
    expect_exit 3 assay compare old.csv new.csv
    expect_match 'c.fast #2 .* slower' "$(cat out)"
    expect_in err 'old.csv:11: a duplicate row'
}

# expect_refused MESSAGE takes a CSV on standard input.
expect_refused() {
    cat >bad.csv
    expect_exit 2 assay compare old.csv bad.csv
    expect_in err "$1"
}

test_bad_files_are_refused_with_the_cause() {
    print_small_results >old.csv
    tr ',.' ';,' <old.csv | expect_refused 'bad.csv:1: cells are separated by semicolons'
    edit_rows 'NR == 3 { $10 = "\"60,5\"" }' <old.csv | expect_refused "bad.csv:3: median_us is '60,5'"
    edit_rows 'NR == 3 { $10 = "" }' <old.csv | expect_refused 'bad.csv:3: the status is ok, but median_us'
    edit_rows 'NR == 4 { $8 = "fine" }' <old.csv | expect_refused "bad.csv:4: the status 'fine'"
    head -c -30 old.csv | expect_refused 'bad.csv:10: this row has'
    sed '5s/bench/"bench/' old.csv | expect_refused 'bad.csv:5: the file ends inside a quoted cell'
    sed 1s/impl/name/ old.csv | expect_refused "no column 'impl'"
    sed 1s/nnz/impl/ old.csv | expect_refused "two columns are named 'impl'"
    iconv -t UTF-16 old.csv | expect_refused UTF-16
    expect_refused 'bad.csv is empty' </dev/null
    printf '[assay]\nformat = 2\n' >bad.meta.ini
    expect_refused 'these results have format 2' <old.csv
    expect_exit 2 assay compare old.csv old.csv --threshold 5
    expect_in err 'such as 5%'
}

test_a_change_with_a_wide_interval_is_inconclusive() {
    print_small_results >old.csv
    scale_time 2 3.18 <old.csv | edit_rows 'NR == 2 { $11 = 110; $12 = 900 }' >new.csv
    expect_exit 4 assay compare old.csv new.csv --changes
    expect_match '\+218.0% .* inconclusive' "$(cat out)"
    expect_in out '8 same, 0 slower, 0 faster, 1 inconclusive'
    scale_time 3 2 <new.csv >slower.csv
    expect_exit 3 assay compare old.csv slower.csv
}

test_an_ok_row_without_a_time_is_inconclusive() {
    print_small_results >timed.csv
    remove_timing 3 <timed.csv >untimed.csv
    expect_exit 4 assay compare timed.csv untimed.csv
    expect_in out '8 same, 0 slower, 0 faster, 1 inconclusive'
    expect_not_in out nan
    expect_exit 4 assay compare untimed.csv timed.csv
    expect_exit 1 assay compare timed.csv untimed.csv --where matrix=one --where impl=b.mid
}

test_any_failed_row_in_the_new_file_fails() {
    local status
    print_small_results | sed 3d >without.csv
    print_small_results | set_status 3 skipped >skipped.csv
    expect_exit 0 assay compare without.csv skipped.csv
    for status in wrong crash timeout error; do
        print_small_results | set_status 3 $status >new.csv
        expect_exit 1 assay compare without.csv new.csv
        expect_in out '8 same, 0 slower, 0 faster, 1 failed'
        expect_exit 1 assay compare skipped.csv new.csv
        expect_exit 1 assay compare new.csv new.csv
    done
}

test_comparing_no_row_fails() {
    print_results bench a.b size 1 >ok.csv
    set_status 2 skipped <ok.csv >skipped.csv
    expect_exit 1 assay compare skipped.csv skipped.csv
    expect_exit 1 assay compare skipped.csv ok.csv
    expect_exit 0 assay compare ok.csv ok.csv
    expect_exit 1 assay compare ok.csv ok.csv --relative
}

test_relative_cancels_drift_and_detects_a_regression() {
    print_small_results >old.csv
    edit_rows 'NR > 1 { for (i = 10; i <= 12; i++) $i *= 1.3 }' <old.csv >drifted.csv
    expect_exit 3 assay compare old.csv drifted.csv
    expect_in err --relative
    expect_exit 0 assay compare old.csv drifted.csv --relative
    expect_in out '6 same, 0 slower, 0 faster, 3 baseline'
    edit_rows 'NR == 4 { for (i = 16; i <= 18; i++) $i /= 1.5 }' <drifted.csv >new.csv
    expect_exit 3 assay compare old.csv new.csv --relative --changes
    expect_match 'one +c.fast +3.00x +2.00x +\+50.0% .* slower' "$(cat out)"
    edit_rows 'NR == 4 { $15 = $16 = $17 = $18 = "" }' <drifted.csv >no_baseline.csv
    expect_exit 4 assay compare old.csv no_baseline.csv --relative
}

test_relative_never_mixes_baselines() {
    print_small_results >old.csv
    print_mixed_baselines >mixed.csv
    expect_exit 2 assay compare old.csv mixed.csv --relative
    expect_in err 'baseline (a.slow and b.mid)'
    expect_exit 0 assay compare mixed.csv mixed.csv --relative
    expect_equal 'a.slow b.mid' "$(sed -n 's/.*relative to \(.*\):.*/\1/p' out | xargs)"
}

test_different_threads_or_seed_are_refused() {
    local name
    for name in threads seed; do
        print_small_results | add_column $name 1 >old.csv
        print_small_results | add_column $name 2 >new.csv
        expect_exit 2 assay compare old.csv new.csv
        expect_in err "$name (1 and 2)"
        expect_exit 2 assay compare old.csv new.csv --allow-different nnz
        expect_exit 0 assay compare old.csv new.csv --allow-different "nnz,$name"
        expect_in out '9 same'
    done
}

test_a_file_without_threads_and_seed_columns_uses_its_meta_file() {
    print_small_results >old.csv
    print_small_results | add_column threads 2 | add_column seed 7 >new.csv
    expect_exit 0 assay compare old.csv new.csv
    expect_in out '9 same'
    printf '[assay]\nformat = 1\n[config bench]\nseed = 1\nthreads = 2\n' >old.meta.ini
    expect_exit 2 assay compare old.csv new.csv
    expect_in err 'differ in seed (1 and 7);'
}

test_a_different_input_is_refused_but_not_a_different_spelling() {
    print_small_results >old.csv
    sed 's|data/one|./data//one|' old.csv >respelled.csv
    expect_exit 0 assay compare old.csv respelled.csv
    expect_in out '9 same, 0 slower, 0 faster (threshold'
    sed 's/,2002,/,20,/' old.csv >new.csv
    expect_exit 2 assay compare old.csv new.csv
    expect_in err 'nnz (2002 and 20)'
    expect_exit 0 assay compare old.csv new.csv --allow-different nnz
}

test_skips_with_one_cause_take_one_line() {
    print_small_results >old.csv
    set_status 3 skipped <old.csv | set_status 4 skipped | set_status 6 skipped >new.csv
    expect_exit 1 assay compare old.csv new.csv
    expect_equal 1 "$(grep -c 'the reason' out)"
    expect_in out '3 skipped'
    expect_in out '6 same, 0 slower, 0 faster, 3 no longer ok'
}

test_the_default_thread_count_of_an_old_file_is_checked() {
    print_small_results >old.csv
    print_small_results | add_column threads 8 >new.csv
    printf '[machine]\ncores = 8\n[config bench]\nop = op\n' >old.meta.ini
    expect_exit 0 assay compare old.csv new.csv
    printf '[environment]\nOMP_NUM_THREADS = 4\n' >>old.meta.ini
    expect_exit 2 assay compare old.csv new.csv
    expect_in err 'threads (4 and 8)'
    printf '[machine]\ncores = 8\n[config bench]\nop = op\nlauncher = mpirun\n' >old.meta.ini
    expect_exit 2 assay compare new.csv old.csv
    expect_in err 'threads (8 and 1)'
}

test_inputs_without_a_hash_are_matched_by_a_unique_file_name() {
    print_results bench a.b matrix m.mtx >old.csv
    print_results bench a.b matrix /data/m.mtx >new.csv
    expect_exit 0 assay compare old.csv new.csv
    sed s/,1001,/,7,/ new.csv >changed.csv
    expect_exit 2 assay compare old.csv changed.csv
    print_results bench a.b matrix 'a/m.mtx b/m.mtx' >ambiguous.csv
    expect_exit 1 assay compare old.csv ambiguous.csv
    expect_in out '1 missing, 2 new'
}

run_tests "$@"
