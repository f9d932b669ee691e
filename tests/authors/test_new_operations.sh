#!/usr/bin/env bash
# A user's own operations: assay new --new-op, and the bundled inputs.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
unset MAKEFLAGS

test_new_op_writes_softmax_with_a_tolerance_in_under_50_lines() {
    expect_exit 0 assay new softmax --new-op
    expect_true "$(wc -l <softmax/softmax.c) < 50"
    expect_exit 0 make -C softmax check CFLAGS='-O1 -Wall -Werror'
    expect_exit 0 assay run softmax/softmax.ini --set max_time=1us --set rows=2 -o out.csv
    expect_equal "ok ok ok" "$(get_column status op=softmax impl=softmax.basic)"
    sed -i 's/(float)sum;/(float)(sum * 1.00002);/' softmax/softmax.c
    make -C softmax
    expect_exit 1 assay check softmax --plugin softmax/softmax.so -o out.csv --force
    expect_equal output_mismatch "$(cells out.csv reason | sort -u)"
}

test_new_op_on_gpu() {
    need_gpu
    expect_exit 0 assay new softmax --new-op --backend cuda
    expect_exit 0 make -C softmax check run
    expect_equal "ok ok ok" "$(cells softmax/results/*.csv status | xargs)"
}

test_new_op_rejects_conflicting_requests() {
    expect_exit 2 assay new spmv --new-op
    expect_exit 2 assay new mine --new-op --op sum
    expect_exit 2 assay new mine --new-op --backend mpi
    expect_equal "err out" "$(echo *)"
}

build_plugin() { gcc -shared -fPIC "-I$BUILD/include" -o mine.so "$ROOT/tests/authors/provided_inputs.c"; }

test_an_operation_takes_a_matrix() {
    build_plugin
    printf '%s\n' '%%MatrixMarket matrix coordinate real general' '2 3 2' '1 1 1.5' '2 3 4' >a.mtx
    run_case 0 'plugins = mine.so' 'op = row_sums' 'matrix = stencil2d(n=3), a.mtx'
    expect_equal "ok ok" "$(get_column status)"
    expect_equal "33 2" "$(get_column nnz)"
    expect_equal 5.5 "$(get_column value_sum nnz=2)"
    expect_exit 0 assay list row_sums --plugin mine.so
    expect_in out rmat
}

test_an_operation_takes_lengths() {
    build_plugin
    echo '4 0 9' >lengths.txt
    printf '%s\n' '[case]' 'plugins = mine.so' 'op = segment_sums' 'lengths = list(1, 2, 5), lengths.txt' >case.ini
    expect_exit 1 assay check case.ini -o out.csv
    expect_equal "ok ok" "$(get_column status impl=mine.correct)"
    expect_equal "3 3" "$(get_column segments impl=mine.correct)"
    expect_equal "wrong wrong" "$(get_column status impl=mine.cached_offsets)"
}

test_a_missing_provider_is_named() {
    cp -r "$BUILD/include/assay" .
    sed -i 's/provider = "sparse"/provider = "absent"/' assay/sparse.h
    gcc -shared -fPIC -I. -o mine.so "$ROOT/tests/authors/provided_inputs.c"
    expect_exit 2 assay list --plugin mine.so
    expect_in err absent.so
}

run_tests "$@"
