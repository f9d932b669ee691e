#!/usr/bin/env bash
# shellcheck disable=SC2016,SC2119
# shellcheck source=tests/reports/samples.sh
. "$(dirname "$0")/samples.sh"

test_markdown_values_and_section_order() {
    # c.fast is 3 times as fast on one, wrong on two, and 12 times as fast on three.
    print_small_results | set_status 7 wrong | edit_rows 'NR == 10 { $10 = 30; $16 = 12 }' >r.csv
    printf '[assay]\nformat = 1\n[libraries]\ncusparse = 12.6\n' >r.meta.ini
    expect_exit 0 assay report r.csv -o new/r.md
    expect_equal 'Winners Speed-ups Tables Failures Machine and versions' "$(sed -n 's/^## //p' new/r.md | xargs)"
    expect_in new/r.md '| bench (op) | **c.fast** | 2 of 3 | 6.00× | a.slow | *1* |'
    expect_in new/r.md '| two | 240 (1.00×) | **120 (2.00×)** | *wrong* |'
    expect_in new/r.md '| bench | two | c.fast | *wrong* | the reason |'
    expect_in new/r.md '| libraries | cusparse | 12.6 |'
    expect_in new/r.md 'Measured on Test GPU.'
}

test_results_of_the_first_release_still_open() {
    local sample=$ROOT/tests/reports/format-1/sample.csv
    expect_exit 0 assay report "$sample" -o r.md
    expect_in r.md '| allgather | **shm.auto** | 2 of 3 | 1.41× | ompi.default | 0 |'
    expect_in r.md '| stencil3d(n=12, dof=3), dtype=f64 | 310 (1.00×) | **155 (2.00×)** |'
    expect_in r.md 'Open MPI v4.1.4'
    expect_exit 0 assay compare "$sample" "$sample"
    expect_in out '21 same'
    need_command gnuplot
    expect_exit 0 assay plot "$sample"
    expect_in plots/sample/allgather-time.svg '>64 KiB<'
}

test_gpu_results_of_the_first_release_still_open() {
    local sample=$ROOT/tests/reports/format-1/gpu.csv
    expect_exit 0 assay report "$sample" -o r.md
    expect_in r.md 'NVIDIA H100 80GB HBM3'
    expect_match '256 MiB \| [*]*89.6' "$(cat r.md)"
    expect_exit 0 assay compare "$sample" "$sample"
    expect_in out '6 same'
}

test_markdown_metacharacters_are_escaped() {
    print_special_results >r.csv
    expect_exit 0 assay report r.csv -o r.md
    expect_in r.md '=\`touch ran\`'
    expect_in r.md '\[x\]\*\|\$y\$'
    expect_not_in r.md '<b>'
}

test_html_is_self_contained() {
    need_command gnuplot
    need_command chromium
    print_special_results >special.csv
    print_small_results >r.csv
    mkdir scratch
    TMPDIR=$PWD/scratch expect_exit 0 assay report r.csv special.csv -o r.html
    rmdir scratch
    expect_equal "" "$(grep -oE '(src|href)="[^"]{0,5}' r.html | grep -v '"data:' || true)"
    cat r.html - >probe.html <<<'<script>onload = () => { document.body.textContent = "drawn " +
        [...document.images].filter(i => i.naturalWidth).length + " of " + document.images.length +
        ", bold " + document.querySelectorAll("b").length + "\n" + document.body.innerText }</script>'
    chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
        --host-resolver-rules="MAP * ~NOTFOUND" --user-data-dir="$PWD/profile" \
        --dump-dom "file://$PWD/probe.html" 2>/dev/null |
        sed 's/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g' >rendered.txt
    expect_in rendered.txt 'drawn 4 of 4, bold 0'
    for name in "${SPECIAL_NAMES[@]}"; do expect_in rendered.txt "$name"; done
}

test_latex_compiles_and_fits_the_page() {
    need_command pdflatex
    need_command pdftotext
    print_special_results >special.csv
    print_results 中 "$(seq -f 'family.a_rather_long_variant_%g' 7 | xargs)" size "$(seq -f %g00000 40 | xargs)" >r.csv
    expect_exit 0 assay report special.csv r.csv -o r.tex
    expect_exit 0 pdflatex -interaction=nonstopmode -halt-on-error r.tex
    expect_not_in r.log Overfull
    pdftotext -layout r.pdf
    for text in '[U+4E2D]' '<b>&amp;</b>' '[x]*|$y$ {~} --' '100%s \n'; do expect_in r.txt "$text"; done
}

test_without_gnuplot_the_tables_are_written() {
    print_small_results >r.csv
    expect_exit 1 env PATH=/nowhere "$ASSAY" report r.csv -o r.html
    expect_in err 'apt install gnuplot-nox'
    expect_in r.html '3.00×'
}

test_refuses_an_unknown_format_and_to_replace_an_input() {
    print_small_results >r.md
    expect_exit 2 assay report r.md
    expect_exit 2 assay report r.md -o r.docx
    expect_in err '.html, .md or .tex'
    expect_exit 2 assay report r.md -o ./r.md
    expect_equal "$(print_small_results)" "$(cat r.md)"
}

test_means_never_mix_baselines() {
    print_mixed_baselines >r.csv
    expect_exit 0 assay report r.csv -o r.md
    expect_in r.md '| **c.fast** | 3 of 3 | 3.00× | a.slow (2 of 3 cases) |'
    expect_match 'c.fast[*]* \| 1.50× \| +b.mid \(1 of 3 cases\)' "$(sed 's/|  |/|/g' r.md)"
}

test_the_fastest_of_a_configured_list_is_one_baseline() {
    print_mixed_baselines >r.csv
    printf '[config bench]\nbaseline = a.slow, b.mid\n' >r.meta.ini
    expect_exit 0 assay report r.csv -o r.md
    expect_in r.md '| **c.fast** | 3 of 3 | 2.38× | the fastest of a.slow, b.mid |'
}

test_skips_with_one_cause_take_one_line() {
    {
        print_small_results
        print_results other 'b.mid c.fast' matrix 'x y' | tail -n +2
    } | edit_rows 'NR > 1 && $3 != "a.slow" { $8 = "skipped"; $9 = "no GPU" }' >r.csv
    expect_exit 0 assay report r.csv -o r.md
    expect_equal 1 "$(grep -cE 'b.mid|c.fast|other|skipped|no GPU' r.md)"
    expect_match '\| bench, other \|.*\| b.mid, c.fast \| 10 \| no GPU \|' "$(cat r.md)"
}

test_an_ok_row_without_a_time_is_in_no_mean() {
    print_small_results | remove_timing 4 >r.csv
    expect_exit 0 assay report r.csv -o r.md
    expect_in r.md '| **c.fast** | 2 of 3 | 3.00× |'
    expect_in r.md '| one | 120 (1.00×) | **60.0 (2.00×)** | not timed |'
}

test_replaces_only_its_own_unedited_output() {
    local file
    print_results bench a.b size 1 | set_status 2 skipped >r.csv
    for file in r.md r.tex r.html; do
        echo manuscript >$file
        expect_exit 2 assay report r.csv -o $file
        expect_equal manuscript "$(cat $file)"
        expect_exit 0 assay report r.csv -o $file --force
        expect_exit 0 assay report r.csv -o $file --title second
        sed -i s/second/edited/ $file
        expect_exit 2 assay report r.csv -o $file
        expect_in err --force
        expect_in $file edited
        expect_exit 0 assay report r.csv -o $file --force
        echo appended >>$file
        expect_exit 2 assay report r.csv -o $file
    done
}

test_keeps_symbolic_links_and_modes() {
    print_small_results >r.csv
    expect_exit 0 assay report r.csv -o target.md
    chmod 600 target.md
    ln -s target.md link.md
    expect_exit 0 assay report r.csv -o link.md --title second
    expect_equal 'target.md 600' "$(readlink link.md) $(stat -c %a target.md)"
    expect_in target.md second
    chmod 400 target.md
    expect_exit 2 assay report r.csv -o link.md
    ln -s r.csv input.md
    expect_exit 2 assay report r.csv -o input.md --force
    expect_equal "$(print_small_results)" "$(cat r.csv)"
}

# Writes r.csv and its meta file as 0.4.0 did after a launcher failed.
write_private_results() {
    local launcher='mpirun -x TOKEN=secret1 --host secret2:4 --hostfile /home/alice/secret3'
    local command="assay run /home/alice/a.ini --set 'launcher=$launcher --mca note '\\''secret4 secret5'\\'''"
    {
        print_results bench 'a.b /home/alice/x.so:a.b' matrix "/home/alice/a/m.mtx $1/b/m.mtx" \
            lengths 'file(/Users/alice/n)'
        echo "bench,op,a.b,m,,cold,,error,'$launcher' started 0 of 2 ranks: no host secret2; reproduce with: $command,,,,,,,,,,"
    } >r.csv
    printf '%s\n' '[assay]' "command = $command" '[config bench]' "launcher = $launcher" >r.meta.ini
}

test_omits_home_directories_and_launcher_arguments() {
    need_command gnuplot
    local file
    write_private_results "$PWD/alice"
    mkdir alice
    cp r.csv alice/r.csv
    for file in r.md r.tex r.html; do
        HOME=$PWD/alice expect_exit 0 assay report r.csv "$PWD/alice/r.csv" -o $file
    done
    grep -o 'base64,[^"]*' r.html | cut -d, -f2 | base64 -d >figures.svg
    expect_in figures.svg a/m.mtx
    expect_in r.html 'mpirun …'
    expect_in r.md 'started 0 of 2 ranks'
    expect_equal "" "$(sed 's/base64,[^"]*//; s/\\allowbreak{}//g' r.md r.tex r.html figures.svg | grep -E 'alice|secret')"
}

test_an_implementation_is_ranked_by_its_best_setting() {
    print_tuned_results >r.csv
    expect_exit 0 assay report r.csv -o r.md
    expect_in r.md '| bench | **b.tuned** | block=64 unroll=2 | 3 of 5 | 0 |'
    expect_in r.md '| m3 | **9.00** | block=32 unroll=2 | 10.0 |'
    expect_equal 'b.tuned block=64 unroll=2 block=32 unroll=2 block=64 unroll=1 block=32 unroll=1 a.fixed' \
        "$(sed -n '/^## Speed-ups/,/^## Tables/p' r.md | grep ' of 5' | cut -d'|' -f3 | sed 's/&emsp;//; s/[*]//g' | xargs)"
}

test_overlapping_intervals_are_ties() {
    # In the first case, b.mid takes 40.5 us and c.fast 40 us, both within 1%.
    print_small_results | scale_time 3 0.675 >r.csv
    expect_exit 0 assay report r.csv -o r.md
    expect_in r.md '| one | 120 (1.00×) | **40.5 (2.00×)** | **40.0 (3.00×)** |'
    expect_in r.md '| two | 240 (1.00×) | 120 (2.00×) | **80.0 (3.00×)** |'
    expect_in r.md '| **c.fast** | 3 of 3 (1 tied) |'
    expect_match '\| b.mid \|[^|]*\|[^|]*\| 0 \| 1 \| 3 of 3' "$(cat r.md)"
}

test_tables_take_a_choice_of_columns() {
    print_small_results | add_column gflop_per_s 5 >r.csv
    local options=(--columns 'nnz,time,GFLOP/s,intervals' --where 'impl=c.*' --rename c.fast=Ours)
    expect_exit 0 assay report r.csv -o r.md "${options[@]}"
    expect_in r.md '| Case | nnz | Ours, µs | Ours, GFLOP/s |'
    expect_in r.md '| two | 2002 | **80.0 \[79.2, 80.8\]** | **5.00 \[4.95, 5.05\]** |'
    expect_exit 0 assay report r.csv -o r.tex "${options[@]}"
    expect_in r.tex ' &  & \multicolumn{2}{c}{Ours} '
    expect_exit 2 assay report r.csv -o r.md --columns nzz
    expect_in err "'nnz'"
}

test_profiled_rows_show_measured_against_modelled_bytes() {
    print_small_results | add_column bound memory | add_column model_bytes 2000000 |
        add_column dram_bytes 3000000 >r.csv
    expect_exit 0 assay report r.csv -o r.md
    expect_in r.md '| one | a.slow | memory | 120 | 2.00 MB | 3.00 MB | 1.50× |'
}

run_tests "$@"
