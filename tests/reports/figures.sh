# shellcheck shell=bash disable=SC2016
# Runs `assay plot` and inspects its files, for the tests in this directory.
# shellcheck source=tests/reports/samples.sh
. "$(dirname "${BASH_SOURCE[0]}")/samples.sh"

run_plot() {
    need_command gnuplot
    expect_exit 0 assay plot "$@"
    expect_equal "" "$(cat err)"
}

list_figures() { sed 's|.*/||' out | xargs; }

# get_block FILE.dat COMMENT: the rows of that block, on one line and without their comments.
get_block() {
    awk -v name="$2" '/^# index/ { sub(/^[^:]*: /, ""); on = $0 == name; next } on' "$1" |
        sed 's/#.*//' | xargs
}

# get_color FILE.gp LABEL: the color of the legend's sample before that label.
get_color() { grep -B1 -F "set label \"$2\"" "$1" | grep -om1 '#[0-9A-F]\{6\}'; }

# Fails if a word in the PDF leaves the page or runs into another. Boxes include line spacing.
expect_no_overlap() {
    pdftotext -bbox "$1" - | awk -F'"' -v file="$1" '
        /<page/ { width = $2; height = $4 }
        /<word/ { n++; l[n] = $2 + 0; t[n] = $4 + 1; r[n] = $6 + 0; b[n] = $8 - 1; word[n] = $9 }
        END {
            if (n < 10) { print file ": no text"; exit 1 }
            for (i = 1; i <= n; i++) {
                if (l[i] < 0 || t[i] < 0 || r[i] > width + 0 || b[i] > height + 0) {
                    print file ": clipped: " word[i]; exit 1
                }
                for (j = 1; j < i; j++)
                    if (l[i] < r[j] - 0.2 && l[j] < r[i] - 0.2 && t[i] < b[j] && t[j] < b[i]) {
                        print file ": overlap: " word[i] word[j]; exit 1
                    }
            }
        }'
}

# The locale of a bare container, under which gnuplot alone would warn.
export LC_ALL=C
