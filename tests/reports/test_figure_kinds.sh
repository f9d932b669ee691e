#!/usr/bin/env bash
# shellcheck disable=SC2016,SC2119
# shellcheck source=tests/reports/figures.sh
. "$(dirname "$0")/figures.sh"

# get_values FILE.dat COMMENT COLUMN: that column of the block, on one line.
get_values() {
    awk -v name="$2" -v column="$3" '/^# index/ { sub(/^[^:]*: /, ""); on = $0 == name; next }
        on && NF { print $column }' "$1" | xargs
}

# Adds a ceiling of 9000 GFLOP/s, and an intensity of 0.25 FLOP/byte.
add_flops() {
    edit_rows '{ $(NF + 1) = NR == 1 ? "gflop_per_s" : $13 / 4 }' | add_column peak_gflop_per_s 9000
}

# print_samples prints the samples of the results on standard input: 11 for each row, evenly spaced
# from 0.5 to 1.5 times its median.
print_samples() {
    awk -F, -v OFS=, 'NR == 1 { print $1, $2, $3, $4, $5, "sample_index,time_us"; next }
        { for (i = 0; i <= 10; i++) print $1, $2, $3, $4, $5, i, $10 * (0.5 + i / 10) }'
}

# write_run NAME DAY COMMIT writes standard input as the results of that day.
write_run() {
    cat >"$1.csv"
    printf '[assay]\ndate = 2027-01-0%sT10:00:00Z\ncommit = %s\n[tags]\nbranch = main\n' "$2" "$3" >"$1.meta.ini"
}

test_scatter_finds_the_size_and_joins_no_inputs() {
    # The first two inputs have the same nnz, and the fact "checksum" is no size.
    print_results bench 'a.slow b.fast' matrix "$(seq -f m%g 8 | xargs)" |
        edit_rows 'NR == 4 || NR == 5 { $7 = 1001 } { $7 = (NR == 1 ? "checksum" : int(NR / 2) % 3 + 1) "," $7 }' >r.csv
    run_plot r.csv
    expect_equal '1001 1001 3003 4004 5005 6006 7007 8008' "$(get_values plots/r/bench-scatter.dat b.fast 1)"
    expect_equal '2 2 2 2 2 2 2 2' "$(get_values plots/r/bench-scatter.dat b.fast 2)"
    run_plot r.csv --x nnz -m time -o x
    expect_equal '60 120 180 240 300 360 420 480' "$(get_values x/bench-time.dat b.fast 2)"
    expect_not_in x/bench-time.gp 'with lines'
}

test_roofline_has_the_measured_ceilings() {
    print_small_results | add_flops >r.csv
    run_plot r.csv -o o
    expect_match '^0.25 60 ' "$(get_block o/bench-roofline.dat c.fast)"
    expect_match '^0.1 200 4.5 9000 [0-9]+ 9000$' "$(get_block o/bench-roofline.dat 'ceiling of Test GPU')"
    add_column dram_bytes 1200 <r.csv >profiled.csv
    run_plot profiled.csv -k roofline -o p
    expect_equal '2000 4000 6000' "$(get_values p/bench-roofline.dat c.fast 1)"
}

test_scaling_is_strong_over_threads_and_weak_over_ranks() {
    print_results bench a.b threads '1 2 4' | edit_rows 'NR > 1 { $10 = $11 = $12 = NR == 2 ? 100 : NR == 3 ? 50 : 40; $13 = "" }' >r.csv
    run_plot r.csv -o threads
    expect_equal '1 2 4' "$(get_values threads/bench-scaling.dat 'ideal speed-up' 2)"
    expect_equal '1 2 2.5' "$(get_values threads/bench-scaling.dat 'speed-up of a.b' 2)"
    expect_equal '100 100 62.5' "$(get_values threads/bench-scaling.dat 'efficiency of a.b' 2)"
    print_results bench a.b ranks '2 4' bytes '1 2 3 4 5' >r.csv
    run_plot r.csv -k scaling -o ranks
    expect_equal '100 50' "$(get_values ranks/bench-scaling.dat 'efficiency of a.b (Geometric mean of 5 cases)' 2)"
}

test_distribution_has_the_quantiles_of_each_row() {
    print_small_results >r.csv
    expect_exit 2 assay plot r.csv -k distribution
    print_samples <r.csv >r.samples.csv
    run_plot r.csv -o o
    expect_equal '1 66 90 120 150 174 11' "$(get_block o/bench-distribution.dat 'b.mid (two)')"
    print_results bench a.b matrix "$(seq -f m%g 13 | xargs)" | tee many.csv | print_samples >many.samples.csv
    run_plot many.csv -k distribution -o pooled
    expect_equal '0 0.5 0.7 1 1.3 1.5 143' "$(get_block pooled/bench-distribution.dat a.b)"
    echo bench,op,a.b,m1,f64,11,slow >>many.samples.csv
    expect_exit 2 assay plot many.csv -k distribution -o pooled
    expect_in err many.samples.csv:145
}

test_a_run_gives_samples_that_plot_reads() {
    printf '[sum]\nop = sum\nimpl = cpu.serial\nbytes = 4K\nmax_time = 5ms\n' >r.ini
    expect_exit 0 assay run r.ini -o r.csv --samples
    expect_match 'GFLOP/s' "$(cat out)"
    run_plot r.csv -k distribution -o o
    expect_equal "$(cells r.csv samples)" "$(get_values o/sum-distribution.dat cpu.serial 7)"
}

test_heatmap_shows_tunables_or_parameters() {
    print_tuned_results >r.csv
    run_plot r.csv -o tunables --where matrix=m1
    expect_equal '2.22222 1.66667 1.33333 1' "$(get_values tunables/bench-heatmap.dat b.tuned 3)"
    run_plot r.csv -o mixed -k heatmap --x define.block --y matrix -m time
    expect_equal '12 9 12 9 9 12 12 12 12 12' "$(get_values mixed/bench-heatmap-time.dat b.tuned 3)"
    print_results bench a.b m '1 2 3' n '4 5 6' | set_status 2 wrong >sizes.csv
    run_plot sizes.csv -o sizes
    expect_equal '240 360 120 240 360 120 240 360' "$(get_values sizes/bench-heatmap.dat a.b 3)"
    expect_equal '0 0' "$(get_block sizes/bench-heatmap.dat 'failed rows of a.b')"
}

test_history_orders_runs_by_date_and_marks_changes() {
    local changes='changes (run, value, ratio, color)'
    print_results bench a.b size 1 | write_run c 1 1111111111
    print_results bench a.b size 1 | scale_time 2 1.04 | write_run b 2 2222222222
    print_results bench a.b size 1 | scale_time 2 2.08 | write_run a 3 3333333333
    run_plot a.csv b.csv c.csv -o o
    expect_equal '120 124.8 249.6' "$(get_values o/bench-history.dat a.b 2)"
    expect_match '^2 249.6 2 0x[0-9A-F]+$' "$(get_block o/bench-history.dat "$changes")"
    expect_in o/bench-history.gp '("1111111" 0, "2222222" 1, "3333333" 2)'
    run_plot a.csv b.csv c.csv --by date --threshold 3% -o o
    expect_equal '1 2' "$(get_values o/bench-history.dat "$changes" 1)"
    expect_in o/bench-history.gp '"2027-01-02" 1'
    expect_exit 2 assay plot a.csv b.csv --by brnach
    expect_in err branch
    sed -i 's/,1001,/,5,/' a.csv
    run_plot a.csv b.csv c.csv -k history -o o
    expect_equal '' "$(get_block o/bench-history.dat "$changes")"
}

test_the_mean_of_a_history_ignores_added_cases() {
    print_results bench a.b size "$(seq 6 | xargs)" | write_run a 1 a
    print_results bench a.b size "$(seq 8 | xargs)" | scale_time 2 64 | write_run b 2 b
    run_plot a.csv b.csv -k history -o o
    expect_equal '1 2' "$(get_values o/bench-history.dat 'a.b (Geometric mean of 8 cases)' 2)"
    expect_equal '120 7680' "$(get_values o/bench-history.dat 'a.b (size=1)' 2)"
}

test_no_text_overlaps_in_one_column() {
    need_command pdftotext
    local file
    print_results bench 'family.a_rather_long_variant_1 b.fast' matrix 'a_long_matrix_name_of_many_words m2' \
        threads '1 2 4' | add_flops | tee a.csv b.csv | print_samples >a.samples.csv
    run_plot a.csv -k scatter,roofline,scaling,distribution,heatmap --width 3.3 -f pdf -o o
    run_plot a.csv b.csv -k history --width 3.3 -f pdf -o o
    for file in o/*.pdf; do expect_no_overlap "$file"; done
}

run_tests "$@"
