#!/usr/bin/env bash
# shellcheck disable=SC2016
# shellcheck source=tests/reports/figures.sh
. "$(dirname "$0")/figures.sh"

test_a_swept_size_gives_lines_and_with_ranks_a_map() {
    print_results gather 'a.slow b.fast' bytes '8 1024 65536 4194304' ranks '2 4' >sizes.csv
    run_plot sizes.csv
    expect_equal "gather-time.svg gather-speedup.svg gather-bandwidth.svg gather-winners.svg" "$(list_figures)"
    cd plots/sizes
    for text in '>64 KiB<' 'Test GPU' 'Time (µs)' '>ranks=4<'; do expect_in gather-time.svg "$text"; done
    expect_in gather-time.gp 'set logscale x'
    expect_match '^8 60 59.4 60.6 1024 120 ' "$(get_block gather-time.dat 'b.fast (ranks=2)')"
    expect_in gather-speedup.gp 'from graph 0, first 1 to graph 1, first 1'
    expect_in gather-bandwidth.svg 'measured peak: 2000 GB/s'
    expect_in gather-winners.svg '>b.fast<'
    expect_not_in gather-winners.svg '>a.slow<'
}

test_named_inputs_give_bars_and_many_a_profile() {
    print_small_results >few.csv
    run_plot few.csv
    expect_equal "bench-time.svg bench-speedup.svg bench-bandwidth.svg" "$(list_figures)"
    expect_in plots/few/bench-time.svg '>two<'
    expect_in plots/few/bench-time.gp boxxyerror
    print_results bench 'a.slow b.fast' matrix "$(seq -f m%g 20 | xargs)" | set_status 3 crash >many.csv
    run_plot many.csv
    expect_match '^1 5 2 100 ' "$(get_block plots/many/bench-profile.dat a.slow)"
    expect_match '^1 95 [0-9.]+ 95$' "$(get_block plots/many/bench-profile.dat b.fast)"
}

test_failed_rows_are_marked_and_have_no_value() {
    print_results bench 'a.slow b.fast' size '1 2 3' | set_status 5 timeout >r.csv
    run_plot r.csv -m time -o lines
    expect_equal '1 60 59.4 60.6 2 NaN NaN NaN 3 180 178.2 181.8' "$(get_block lines/*.dat b.fast)"
    expect_equal '2 timeout' "$(get_block lines/*.dat 'failed rows of b.fast')"
    expect_in lines/bench-time.svg 'Failed: b.fast (1 timeout)'
    run_plot r.csv -m time -k bars -o bars
    expect_in bars/bench-time.svg '× timeout'
    expect_equal 8 "$(get_block bars/*.dat b.fast | wc -w)"
}

test_needs_one_row_that_was_not_skipped() {
    print_results bench a.b size 1 >one.csv
    run_plot one.csv
    expect_in plots/one/bench-time.svg '>120<'
    set_status 2 wrong <one.csv >wrong.csv
    run_plot wrong.csv
    expect_in plots/wrong/bench-time.svg '× wrong'
    set_status 2 skipped <one.csv >skipped.csv
    expect_exit 1 assay plot skipped.csv
    expect_in err 'every row was skipped'
}

test_options_choose_rows_axes_and_metric() {
    print_small_results k '1024 2048' >r.csv
    run_plot r.csv --x nnz --y gb_per_s --where k=2K --where 'impl!=a.*,b.mid' --scale log -o o
    expect_equal bench-bandwidth.svg "$(list_figures)"
    expect_match '^1001 240 [0-9. ]+ 2002 240 ' "$(get_block o/*.dat c.fast)"
    expect_not_in o/bench-bandwidth.dat b.mid
    expect_in o/bench-bandwidth.gp 'set logscale y'
    expect_exit 2 assay plot r.csv --where matirx=one
    expect_in err "did you mean 'matrix'"
    expect_exit 2 assay plot r.csv --only bnech
    expect_in err "did you mean 'bench'"
    expect_exit 2 assay plot r.csv --where matrix=four
    expect_exit 2 assay plot r.csv --kind lines
    expect_exit 2 assay plot r.csv --format gif
}

test_a_tunable_makes_series_or_an_axis() {
    print_results bench a.b size 1 a.b.lanes '2 4 8' | edit_rows 'NR > 2 { $16 = NR }' >r.csv
    run_plot r.csv -o series
    expect_in series/bench-time.svg '>a.b lanes=8<'
    expect_in series/bench-speedup.svg 'Baseline: a.b lanes=2.'
    run_plot r.csv -o axis -m time --x a.b.lanes
    expect_match '^2 120 .* 4 120 .* 8 120 ' "$(get_block axis/bench-time.dat a.b)"
}

test_an_implementation_keeps_its_color() {
    (print_results one 'a.x b.x c.x' size '1 2 3' && print_results two 'c.x a.x' size '1 2 3' | tail -n +2) >r.csv
    run_plot r.csv -o all
    run_plot r.csv -o some --where impl=c.x
    local color
    color=$(get_color all/one-time.gp c.x)
    expect_equal "$color" "$(get_color all/two-bandwidth.gp c.x)"
    expect_equal "$color" "$(get_color some/one-time.gp c.x)"
    [ "$color" != "$(get_color all/one-time.gp a.x)" ]
}

test_several_files_overlay() {
    print_small_results >a.csv
    print_small_results | sed 's/Test GPU/Other GPU/' >b.csv
    run_plot a.csv b.csv --label before -m time
    for text in 'c.fast [before]' 'c.fast [b]' 'before: Test GPU; b: Other GPU'; do
        expect_in plots/a+b/bench-time.svg "$text"
    done
}

test_added_columns_change_no_figure() {
    print_small_results dtype 'f32 f64' >clean.csv
    edit_rows '{ $1 = (NR == 1 ? "" : NR) "," $1; $20 = NR == 1 ? "notes" : NR % 5 ? "" : "odd" }' \
        <clean.csv >added.csv
    run_plot clean.csv
    run_plot added.csv
    diff -r plots/clean plots/added
}

test_formats_and_standalone_scripts() {
    print_small_results >r.csv
    run_plot r.csv -m time --format png,pdf -o '-o d"`'
    cd './-o d"`'
    expect_equal 'PNG %PDF' "$(head -c 4 bench-time.png | tail -c 3) $(head -c 4 bench-time.pdf)"
    LC_ALL=C.UTF-8 gnuplot -e 'format="svg"' bench-time.gp
    expect_in bench-time.svg '</svg>'
}

test_no_text_overlaps_or_is_clipped() {
    need_command pdftotext
    local impls inputs file
    impls=$(seq -f 'family.a_rather_long_variant_%g' 20 | xargs)
    inputs=$(seq -f 'Collection_WWW_a_very_long_matrix_name_of_many_words_%g' 30 | xargs)
    {
        print_results inputs "$impls" size "$inputs" | set_status 9 wrong
        print_results few 'a.slow b.mid c.fast' size "$inputs" | set_status 9 crash | tail -n +2
        print_results sizes "$impls" size "$(seq 3 27 | awk '{ print 2 ^ $1 }' | xargs)" dtype '2 4 8' | tail -n +2
    } >r.csv
    run_plot r.csv --format pdf -o wide
    run_plot r.csv --format pdf -o narrow --width 3.3 -m speedup
    for file in wide/*.pdf narrow/*.pdf; do expect_no_overlap "$file"; done
}

test_metacharacters_are_escaped() {
    need_command xmllint
    print_special_results >r.csv
    run_plot r.csv -o o
    expect_equal "" "$(find . -name ran)"
    xmllint --nonet --xpath 'string(/)' o/time.svg >text.txt
    for name in "${SPECIAL_NAMES[@]}"; do expect_in text.txt "$name"; done
}

test_without_gnuplot_the_scripts_are_written() {
    print_small_results >r.csv
    expect_exit 1 env PATH=/nowhere "$ASSAY" plot r.csv
    expect_in err 'apt install gnuplot-nox'
    expect_in plots/r/bench-time.gp 'set output'
    expect_in plots/r/bench-time.dat c.fast
}

test_an_input_is_never_replaced() {
    print_small_results >bench-time.dat
    expect_exit 2 assay plot bench-time.dat -o . --force
    expect_equal "$(print_small_results)" "$(cat bench-time.dat)"
}

test_edited_and_foreign_files_are_kept() {
    local file
    print_small_results >r.csv
    scale_time 2 2 <r.csv >new.csv
    run_plot r.csv -m time -o original
    for file in bench-time.{gp,dat,svg} bench-speedup.gp; do
        rm -rf o expected
        cp -a original o
        echo '# edited' >>"o/$file"
        cp -a o expected
        expect_exit 2 assay plot new.csv -m time,speedup -o o
        expect_in err "o/$file"
        diff -r o expected
    done
    run_plot new.csv -m time,speedup -o o --force
    expect_not_in o/bench-speedup.gp '# edited'
}

test_unedited_figures_are_regenerated() {
    print_small_results >r.csv
    run_plot r.csv -m time
    run_plot r.csv -m speedup
    print_small_results | scale_time 2 2 >r.csv
    chmod 600 plots/r/bench-time.dat
    mv plots/r/bench-time.svg paper.svg
    ln -s ../../paper.svg plots/r/bench-time.svg
    run_plot "$PWD/r.csv" -m time,speedup --title second
    expect_match '^-0.267 240 ' "$(get_block plots/r/bench-time.dat a.slow)"
    expect_equal 600 "$(stat -c %a plots/r/bench-time.dat)"
    expect_in paper.svg '>second<'
}

test_files_of_one_name_do_not_share_the_default_directory() {
    mkdir a b
    print_small_results >a/r.csv
    scale_time 2 2 <a/r.csv >b/r.csv
    run_plot a/r.csv -m time
    cp -a plots/r expected
    expect_exit 2 assay plot b/r.csv -m time
    diff -r plots/r expected
    run_plot b/r.csv -m time --force
    expect_exit 2 assay plot a/r.csv -m time
    run_plot a/r.csv -m time -o plots/r
}

test_zipped_parameters_share_one_panel() {
    print_results bench a.b m '1 2 3' | edit_rows '{ $5 = NR == 1 ? "n" : $4 * 2 }' >r.csv
    run_plot r.csv -m time
    expect_match '^1 120 .* 2 240 .* 3 360 ' "$(get_block plots/r/bench-time.dat a.b)"
}

test_footnotes_name_untimed_rows_and_each_baseline() {
    print_mixed_baselines | remove_timing 3 >r.csv
    run_plot r.csv -m speedup,time -k bars,profile
    expect_in plots/r/bench-speedup.svg 'a.slow; b.mid.'
    expect_in plots/r/bench-time.svg '>not timed<'
    expect_in plots/r/bench-profile.svg 'b.mid (1)'
}

test_the_smallest_family_has_the_first_color() {
    print_results bench 'lib.a mine.x lib.b' size 1 >a.csv
    print_results bench 'other.y lib.c lib.d lib.a' size 1 >b.csv
    run_plot a.csv -m time -k profile
    run_plot b.csv -m time -k profile
    expect_equal "$(get_color plots/a/bench-profile.gp mine.x)" "$(get_color plots/b/bench-profile.gp other.y)"
}

test_paper_options_set_size_names_order_and_baseline() {
    print_small_results >r.csv
    run_plot r.csv -o o -m speedup --width 3.3 --height 2.5 --no-subtitle --no-footnote \
        --baseline b.mid --order 'c.*' --rename 'c.fast=Ours (k=4)'
    expect_in o/bench-speedup.gp 'width = 238.0; height = 180.0'
    expect_equal 'Ours (k=4)|a.slow' "$(sed -n 's/^# index .: //p' o/*.dat | paste -sd '|')"
    expect_equal '1.5 0.5' "$(get_block o/*.dat 'Ours (k=4)' | cut -d' ' -f2) $(get_block o/*.dat a.slow | cut -d' ' -f2)"
    for text in 'Test GPU' 95% c.fast; do expect_not_in o/bench-speedup.svg "$text"; done
    for option in --baseline=b.mdi --order=d.* --rename=c.fast --rename=d=e --height=0 --max-series=0; do
        expect_exit 2 assay plot r.csv "$option"
    done
}

test_ticks_use_one_notation_and_natural_units() {
    print_results bench a.b size '1000 10000 100000' | scale_time 4 1000 >r.csv
    run_plot r.csv -m time -o o
    expect_in o/bench-time.gp 'set xtics ("10³" 1000, "10⁴" 10000, "10⁵" 100000)'
    expect_match '"100 µs" 100, .*"1 ms" 1000, ' "$(grep 'set ytics' o/bench-time.gp)"
    print_results bench a.b size '512 2048 8192' | edit_rows 'NR > 1 { $10 *= 100; $11 = $12 = $10 }' >r.csv
    run_plot r.csv -m time -o o
    expect_in o/bench-time.gp 'set xtics ("512" 512, "2K" 2048, "8K" 8192)'
    expect_in o/bench-time.gp '"Time (ms)"'
}

test_a_legend_ranks_implementations_with_their_settings() {
    print_tuned_results >r.csv
    run_plot r.csv -m time -o o --max-series 4
    expect_equal 'b.tuned block=64 unroll=2|b.tuned block=32 unroll=2|b.tuned block=64 unroll=1|a.fixed' \
        "$(sed -n 's/^# index .: //p' o/bench-time.dat | paste -sd '|')"
}

run_tests "$@"
