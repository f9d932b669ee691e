# shellcheck shell=bash disable=SC2016,SC2119,SC2120
# Synthetic results with known values, for the tests in this directory.
# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# print_results NAME 'IMPL...' PARAMETER 'VALUE...' [PARAMETER 'VALUE...'] prints a CSV of one benchmark. The
# nth implementation takes 120 v / n us on the first parameter's vth value, within 1%, so it is n
# times as fast as the first, which is the baseline. The device's peak is 2000 GB/s.
print_results() {
    awk -v name="$1" -v impls="$2" -v first="$3" -v firsts="$4" -v second="${5:-dtype}" \
        -v seconds="${6:-f64}" 'BEGIN {
        OFS = ","
        print "benchmark,op,impl", first, second, "cache,nnz,status,detail,median_us,median_low_us",
            "median_high_us,gb_per_s,peak_pct,baseline,speedup,speedup_low,speedup_high,device"
        for (v = 1; v <= split(firsts, a, " "); v++)
            for (w = 1; w <= split(seconds, b, " "); w++)
                for (n = 1; n <= split(impls, impl, " "); n++) {
                    t = 120 * v / n
                    print name, "op", impl[n], a[v], b[w], "cold", 1001 * v, "ok,", t, 0.99 * t,
                        1.01 * t, 80 * n, 4 * n, impl[1], n, 0.98 * n, 1.02 * n, "Test GPU"
                }
    }'
}

# edit_rows AWK_PROGRAM filters such a CSV. Column 3 is impl, 4 and 5 the parameters, 10 to 12 the time.
edit_rows() { awk -F, -v OFS=, "$1"' { print }'; }

# set_status LINE STATUS turns that line into a row without timings.
set_status() {
    edit_rows "NR == $1"' { $8 = "'"$2"'"; $9 = "the reason"; for (i = 10; i <= 18; i++) $i = "" }'
}

print_small_results() { print_results bench 'a.slow b.mid c.fast' matrix 'data/one.mtx data/two.mtx.gz three' "$@"; }

# Text with metacharacters of gnuplot, a shell, HTML, Markdown or LaTeX.
SPECIAL_NAMES=('=`touch ran`' '"; system("touch ran") #' "'a_b^c' @d 100%s \\n" '<b>&amp;</b>' '[x]*|$y$ {~} -- é')

print_special_results() {
    local name cell
    echo benchmark,op,impl,matrix,status,detail,median_us,device
    for name in "${SPECIAL_NAMES[@]}"; do
        cell="\"${name//\"/\"\"}\""
        cell=${cell/#\"=/\"\'=}
        echo "../$'\`,op,$cell,$cell,ok,,5,$cell"
        echo "../$'\`,op,$cell,&#x,wrong,$cell,,$cell"
    done
}

# scale_time LINE FACTOR
scale_time() { edit_rows "NR == $1 { for (i = 10; i <= 12; i++) \$i *= $2 }"; }

# add_column NAME VALUE appends a constant column.
add_column() { edit_rows "{ \$(NF + 1) = NR == 1 ? \"$1\" : \"$2\" }"; }

# remove_timing LINE leaves an ok row without samples, as contention does.
remove_timing() { set_status "$1" ok | edit_rows "{ \$20 = NR == 1 ? \"flags\" : NR == $1 ? \"contention\" : \"\" }"; }

# Results in which the baseline of the third case is b.mid, because a.slow was skipped there.
print_mixed_baselines() {
    print_small_results | set_status 8 skipped |
        edit_rows 'NR > 8 { $15 = "b.mid"; $16 = $17 = $18 = $16 / 2 }'
}

# a.fixed takes 10 us in each of five cases. b.tuned takes 9 us with block=64 unroll=2 in the first two,
# with block=32 unroll=2 in the third, and otherwise from 12 to 20 us.
print_tuned_results() {
    awk 'BEGIN {
        OFS = ","
        print "op,impl,matrix,define.block,define.unroll,status,median_us"
        for (m = 1; m <= 5; m++) {
            print "bench,a.fixed,m" m, "", "", "ok", 10
            print "bench,b.tuned,m" m, 32, 1, "ok", 20
            print "bench,b.tuned,m" m, 32, 2, "ok", m == 3 ? 9 : 12
            print "bench,b.tuned,m" m, 64, 1, "ok", 15
            print "bench,b.tuned,m" m, 64, 2, "ok", m < 3 ? 9 : 12
        }
    }'
}
