#!/usr/bin/env bash
# run and check lose no rows, and destroy no file.
# shellcheck source=tests/results/lib.sh
. "$(dirname "$0")/lib.sh"

test_existing_files_need_force() {
    write_sum_config 'bytes = 4' 'impl = cpu.serial'
    echo manuscript | tee r.csv >s.meta.ini
    run_config 2
    expect_in err --force
    run_config 2 --resume
    expect_exit 2 assay run a.ini -o s.csv
    expect_equal 'manuscript manuscript' "$(cat r.csv s.meta.ini | xargs)"
    run_config 0 --force
    expect_exit 0 assay check a.ini -o s.csv --force
    expect_equal 'manuscript manuscript' "$(cat r.csv.bak s.csv.bak.meta.ini | xargs)"
}

test_default_paths_are_distinct() {
    write_sum_config 'bytes = 4' 'impl = cpu.serial'
    assay run a.ini && assay run a.ini
    expect_equal 2 "$(find results -name 'a-*.csv' | wc -l)"
}

test_force_never_replaces_what_the_run_reads() {
    write_matrix m.mtx 2
    write_spmv_config 'matrix = m.mtx'
    cp a.ini c.meta.ini
    ln -s m.mtx link.csv
    cp "$SCRIPTED" copy.so
    sha256sum m.mtx a.ini c.meta.ini copy.so >checksums
    local output
    for output in m.mtx a.ini link.csv; do
        expect_exit 2 assay run a.ini -o "$output" --force
    done
    expect_exit 2 assay check a.ini -o m.mtx --force
    expect_exit 2 assay run c.meta.ini -o c.csv --force
    expect_exit 2 assay run a.ini --plugin copy.so -o copy.so --force
    expect_exit 2 assay run a.ini -o out --force
    sha256sum --quiet -c checksums
}

test_force_keeps_a_backup_only_if_results_would_be_lost() {
    write_sum_config 'bytes = 4' 'impl = cpu.serial, scripted.partial'
    run_config 0
    run_config 0 --force
    expect_equal 'r.csv r.meta.ini' "$(echo r.*)"
    chmod 600 r.csv
    cp r.csv first.csv
    run_config 0 --force --set scripted.partial.count=1
    run_config 1 --force --set impl=scripted.failing
    run_config 1 --force --set impl=scripted.failing
    cmp first.csv r.csv.bak
    expect_equal 'ok skipped' "$(cells r.csv.2.bak status | xargs)"
    expect_equal '600 600' "$(stat -c %a r.csv r.csv.bak | xargs)"
    expect_in r.csv.bak.meta.ini 'scripted.partial count=0'
}

test_symbolic_links_and_modes_are_kept() {
    write_sum_config 'bytes = 4' 'impl = cpu.serial'
    expect_exit 0 assay run a.ini -o target.csv
    chmod 640 target.csv target.meta.ini
    ln -s target.csv r.csv
    run_config 0 --force --set bytes=8
    ln -s target.meta.ini r.meta.ini
    run_config 0 --force --set bytes=12
    expect_equal 'target.csv target.meta.ini' "$(readlink r.csv r.meta.ini | xargs)"
    expect_equal '640 640' "$(stat -c %a target.csv target.meta.ini | xargs)"
    expect_equal 12 "$(cells target.csv bytes)"
    expect_in target.meta.ini 'bytes = 12'
}

test_rows_survive_a_failed_standard_output() {
    write_sum_config 'bytes = 4..12 +4' 'impl = scripted.blocking' 'scripted.blocking.count = 2'
    assay run a.ini -o pipe.csv | { head -n 1 && exec <&- && touch released; }
    assay run a.ini -o full.csv >/dev/full
    assay run a.ini -o closed.csv <&- >&- 2>&-
    local name
    for name in pipe full closed; do
        expect_equal 'ok ok ok' "$(cells $name.csv status | xargs)"
    done
    local exit_code=0
    assay check a.ini >/dev/full || exit_code=$?
    expect_equal 1 "$exit_code"
}

# run_with_interference COMMAND: runs that shell command after the first case of three.
run_with_interference() {
    write_sum_config 'bytes = 4..12 +4' 'impl = scripted.blocking' 'scripted.blocking.count = 2'
    "$ASSAY" run a.ini -o r.csv >out 2>err &
    wait_until test -e blocked
    bash -c "$1"
    touch released
    wait $!
    expect_equal '4 8 12' "$(get_cells bytes status=ok)"
    expect_in r.meta.ini 'format = 1'
}

test_rows_survive_a_save_by_rename() {
    run_with_interference 'cp r.csv new && mv new r.csv'
    expect_equal 'r.csv r.meta.ini' "$(echo r.*)"
}

test_rows_and_edits_survive_a_save_in_place() {
    run_with_interference 'echo my note >r.csv'
    expect_equal 'my note' "$(cat r.csv.bak)"
    expect_in err r.csv.bak
}

test_rows_survive_removal() { run_with_interference 'rm r.csv r.meta.ini'; }

test_a_full_disk_leaves_whole_rows() {
    write_sum_config 'bytes = 4..120 +4' 'impl = cpu.serial'
    local exit_code=0
    (ulimit -f 3 && assay run a.ini -o r.csv >/dev/null 2>err) || exit_code=$?
    expect_equal 1 "$exit_code"
    expect_in err 'cannot write r.csv'
    expect_match '^4 8 ' "$(get_cells bytes)"
    run_config 0 --resume
    expect_equal "$(seq -s ' ' 4 4 120)" "$(get_cells bytes status=ok)"
}

run_tests "$@"
