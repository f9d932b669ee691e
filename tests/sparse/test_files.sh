#!/usr/bin/env bash
# Matrix files, as assay reads them: plain, compressed and in archives.
# shellcheck source=tests/sparse/lib.sh
. "$(dirname "$0")/lib.sh"

read_files() { check_case "$1" 'op = csr2coo' 'impl = cpu.serial' "matrix = $2"; }

# write_diagonal FILE ROWS
write_diagonal() {
    mkdir -p "$(dirname "$1")"
    awk -v rows="$2" 'BEGIN {
        print "%%MatrixMarket matrix coordinate real general"; print rows, rows, rows
        for (i = 1; i <= rows; i++) print i, i, 1 / i
    }' >"$1"
}

# create_archives NAME: from packed/NAME.mtx, makes a gzip file and an archive with an auxiliary matrix first.
create_archives() {
    gzip -1 -k "packed/$1.mtx"
    write_diagonal "$1/$1_b.mtx" 2
    cp "packed/$1.mtx" "$1/"
    tar -cf - "$1/$1_b.mtx" "$1/$1.mtx" | gzip -1 >"packed/$1.tar.gz"
}

# check_row FILE EXPECT ROWS COLS NNZ VALUE_SUM [SQUARED_RELATIVE_TOLERANCE]
check_row() {
    local row="matrix=$1" status
    status=$(get_distinct status "$row")
    if [ "$2/$status" = either/error ]; then
        expect_equal operation_error "$(get_distinct reason "$row")"
        expect_match "$1:[0-9]+: .*carriage return" "$(get_distinct detail "$row")"
        return
    fi
    if [ "$2" = explain ] || [ "$2" = skip ]; then
        expect_equal operation_skipped "$(get_distinct reason "$row")"
        expect_match "$1:[0-9]+: .*(complex|not finite)" "$(get_distinct detail "$row")"
        return
    fi
    expect_equal "$1 ok $3 $4 $5" \
        "$1 $status $(get_distinct rows "$row") $(get_distinct cols "$row") $(get_distinct nnz "$row")"
    [ -z "$6" ] || expect_true "($(get_distinct value_sum "$row") - ($6))^2 <= ${7:-1e-20} * ($6)^2"
}

# check_directory NAME EXIT_CODE: every file in that directory of the test data is as its expected.tsv says.
check_directory() {
    need_data
    local directory=$ASSAY_TEST_DATA/$1 file expect rows cols nnz sum extension
    tail -n +2 "$directory/expected.tsv" | cut -f 1-6 | tr '\t' '|' >expected
    mkdir packed
    while IFS='|' read -r file _; do
        gzip -dcf "$directory/$file" >"packed/${file%.gz}"
        create_archives "${file%.mtx*}"
    done <expected
    read_files "$2" 'packed/*'
    expect_equal $((3 * $(wc -l <expected))) "$(cells out.csv status | wc -l)"
    while IFS='|' read -r file expect rows cols nnz sum; do
        for extension in mtx mtx.gz tar.gz; do
            check_row "packed/${file%.mtx*}.$extension" "$expect" "$rows" "$cols" "$nnz" "$sum"
        done
    done <expected
}

test_format_files() { check_directory mtx-format 1; }
test_real_matrices() { check_directory matrices 0; }

# Their sums are listed with nine digits, and one file holds f32 values.
test_download_formats() {
    need_data
    local file expect rows cols nnz sum
    ln -s "$ASSAY_TEST_DATA/sparse-formats" data
    read_files 0 'data/*, !data/expected.tsv'
    expect_equal "$(tail -n +2 data/expected.tsv | wc -l)" "$(cells out.csv status | wc -l)"
    while IFS='|' read -r file expect rows cols nnz sum; do
        check_row "data/$file" "$expect" "$rows" "$cols" "$nnz" "$sum" 1e-14
    done < <(tail -n +2 data/expected.tsv | tr '\t' '|')
}

test_member_is_chosen_by_format() {
    printf '1 2\n2 3\n' | tee README.txt >labels.txt
    printf '1 2\n2 5\n' | tee out.graph >graph.edges
    write_diagonal gräph.mtx 7
    tar -czf a.tar.gz README.txt labels.txt
    tar -czf b.tar.gz labels.txt graph.edges
    tar -czf c.tar.gz README.txt out.graph
    tar -czf d.tar.gz graph.edges gräph.mtx
    mv out.graph graph.rb
    tar -czf e.tar.gz labels.txt graph.rb
    read_files 1 '*.tar.gz'
    expect_equal '3 5 5 7' "$(get_column rows status=ok)"
    expect_match Rutherford-Boeing "$(get_distinct detail matrix=e.tar.gz)"
}

test_zip_member_may_have_a_utf8_name() {
    need_command zip
    write_diagonal gräph.mtx 7
    LC_ALL=C.UTF-8 zip -q m.zip gräph.mtx
    LC_ALL=C read_files 0 m.zip
    expect_equal 7 "$(get_column rows)"
}

test_large_edge_list_is_read_in_several_blocks() {
    awk 'BEGIN { for (i = 1; i <= 400000; i++) print i, i % 1000 + 1, "0.25" }' >large.txt
    read_files 0 large.txt
    expect_equal '400000 400000 100000' "$(get_column rows) $(get_column nnz) $(get_column value_sum)"
}

test_real_matrices_verify_in_every_product_and_solve() {
    need_data
    local op files="$ASSAY_TEST_DATA/matrices/[bi]*.gz, $ASSAY_TEST_DATA/matrices/ex40.mtx.gz"
    for op in spmv spmm spsv; do
        check_case 0 "op = $op" 'impl = cpu.openmp' "matrix = $files" 'dtype = f32, f64' \
            'transpose = false, true'
    done
}

test_bzip2_and_xz() {
    need_command bzip2
    need_command xz
    write_diagonal m.mtx 7
    bzip2 -k m.mtx
    xz m.mtx
    read_files 0 'm.mtx.bz2, m.mtx.xz'
    expect_equal 7 "$(get_distinct nnz)"
}

test_matrix_is_found_in_a_renamed_flat_archive() {
    write_diagonal m_b.mtx 2
    write_diagonal m_x.mtx 3
    write_diagonal m.mtx 5
    echo metadata >._m.mtx
    tar -czf renamed.tar.gz ._m.mtx m_b.mtx m_x.mtx m.mtx
    read_files 0 renamed.tar.gz
    expect_equal 5 "$(get_distinct rows)"
}

test_archive_without_a_unique_matrix_is_rejected() {
    write_diagonal left.mtx 2
    write_diagonal right.mtx 2
    echo text >notes.md
    tar -czf two.tar.gz left.mtx right.mtx
    tar -czf none.tar.gz notes.md
    read_files 1 '*.tar.gz'
    expect_equal operation_error "$(get_distinct reason)"
    expect_match 'left.mtx.*right.mtx' "$(get_distinct detail matrix=two.tar.gz)"
    expect_match 'no .mtx file' "$(get_distinct detail matrix=none.tar.gz)"
}

test_truncated_files_fail_only_their_own_rows() {
    local file
    write_diagonal packed/m.mtx 50000
    create_archives m
    mkdir truncated
    for file in m.mtx m.mtx.gz m.tar.gz; do
        head -c $(($(wc -c <"packed/$file") * 9 / 10)) "packed/$file" >"truncated/$file"
    done
    head -c 40 packed/m.mtx.gz >truncated/early.mtx.gz
    head -c -4 packed/m.mtx.gz >truncated/late.mtx.gz
    cp packed/m.mtx truncated/whole.mtx
    read_files 1 'truncated/*'
    expect_equal ok "$(get_distinct status matrix=truncated/whole.mtx)"
    for file in m.mtx m.mtx.gz m.tar.gz early.mtx.gz late.mtx.gz; do
        expect_equal operation_error "$(get_distinct reason "matrix=truncated/$file")"
        expect_match "truncated/$file:[0-9]+: " "$(get_distinct detail "matrix=truncated/$file")"
    done
}

# Without its checksum, such a file would give a wrong value and no error.
test_gzip_checksum_is_verified() {
    local file
    write_diagonal packed/m.mtx 50000
    create_archives m
    mkdir good changed
    mv packed/*.gz good/
    sed -i 's/^2 2 0.5$/2 2 0.7/' packed/m.mtx
    create_archives m
    for file in m.mtx.gz m.tar.gz; do
        { head -c -8 "packed/$file" && tail -c 8 "good/$file"; } >"changed/$file"
    done
    read_files 1 'good/*, changed/*'
    expect_equal 'ok error' "$(get_distinct status)"
    for file in m.mtx.gz m.tar.gz; do
        expect_match "changed/$file:[0-9]+: .*corrupt.*incorrect data check" "$(get_distinct detail "matrix=changed/$file")"
    done
}

test_oversized_header_is_skipped() {
    printf '%%%%MatrixMarket matrix coordinate real general\n9 9 1000000000000\n1 1 1\n' >huge.mtx
    read_files 1 huge.mtx
    expect_equal operation_skipped "$(get_distinct reason)"
    expect_match 'huge.mtx:2: 1000000000000 entries.*2147483646' "$(get_distinct detail)"
}

test_values_beyond_f32_skip_only_f32() {
    printf '%%%%MatrixMarket matrix array real general\n1 2\n1e300\n1e-300\n' >wide.mtx
    check_case 0 'op = spmv' 'impl = cpu.serial' 'matrix = wide.mtx' 'dtype = f32, f64'
    expect_equal 'skipped ok' "$(get_distinct status)"
}

test_value_that_underflows_is_not_a_nonzero() {
    printf '%%%%MatrixMarket matrix array real general\n1 3\n1\n1e-300\n0\n' >tiny.mtx
    check_case 0 'op = dense2csr' 'impl = cpu.serial' 'matrix = tiny.mtx' 'dtype = f32, f64'
    expect_equal ok "$(get_distinct status)"
}

run_tests "$@"
