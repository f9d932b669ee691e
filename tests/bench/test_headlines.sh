#!/usr/bin/env bash
# bench/headlines, the documents that quote it, and the configs that are not installed.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# The run's own baseline is cusparse.csr, which is the fastest vendor row only for matrix b.
write_results() {
    cat >results.csv <<'END'
benchmark,op,impl,matrix,cuda.auto.format,status,detail,median_us,speedup
x,spmv,cusparse.csr,"a(1, 2)",,ok,"one, ""two""",100,1
x,spmv,cusparse.sell,"a(1, 2)",,ok,,20,5
x,spmv,cusparse.bsr,"a(1, 2)",,skipped,,,
x,spmv,cuda.vector,"a(1, 2)",,ok,,5,20
x,spmv,cuda.auto,"a(1, 2)",auto,ok,,10,10
x,spmv,cuda.auto,b,auto,ok,,1,8
x,spmv,cusparse.csr,b,,ok,,8,1
x,spmv,cusparse.sell,b,,ok,,16,0.5
END
}

test_baseline_is_the_fastest_vendor_row_of_each_case() {
    write_results
    expect_exit 0 "$ROOT/bench/headlines" --cases results.csv
    expect_in out 'spmv,x,cuda.auto,"a(1, 2)",ok,10,cusparse.sell,2'
    expect_in out 'spmv,x,cuda.auto,b,ok,1,cusparse.csr,8'
    expect_exit 0 "$ROOT/bench/headlines" results.csv
    expect_in out '| 2 | 4.00x | 2.00x | 2.00x | 8.00x |'
}

test_failed_row_prevents_a_mean() {
    write_results
    echo 'x,spmv,cuda.auto,c,auto,wrong,,,' >>results.csv
    expect_exit 1 "$ROOT/bench/headlines" results.csv
    expect_in err results.csv:10:
    expect_equal "" "$(cat out)"
}

test_documents_match_the_stored_results() {
    local line label mean
    expect_exit 0 "$ROOT/bench/headlines"
    while IFS= read -r line; do expect_in "$ROOT/docs/performance.md" "$line"; done <out
    while IFS='|' read -r _ label _ mean _; do expect_in "$ROOT/README.md" "|$label|$mean|"; done < <(sed 1,2d out)
}

test_sweep_and_suitesparse_configs_are_valid() {
    local config
    mkdir configs matrices
    cp -r "$ROOT/configs/suitesparse" configs
    grep -ohE 'matrices/[^ ]+\.\*' configs/suitesparse/*.ini | sed 's/\*$/mtx/' | xargs touch
    for config in "$ROOT"/bench/sweeps/*.ini configs/suitesparse/*.ini; do
        expect_exit 0 assay run "$config" --dry-run --set 'impl=*' --set 'baseline=*'
    done
}

run_tests "$@"
