# shellcheck shell=bash
# Sourced by every tests/*/test_*.sh. Such a script defines functions named test_*, and ends with
# `run_tests "$@"`, which runs each (or those named as arguments) in an empty directory and prints TAP.
#
#   BUILD            the build directory; the default is build/
#   ASSAY            the program under test; the default is $BUILD/bin/assay
#   ASSAY_TEST_DATA  a directory that holds matrices/, mtx-format/ and sparse-formats/, each with an expected.tsv

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=$(realpath -m "${BUILD:-$ROOT/build}")
ASSAY=${ASSAY:-$BUILD/bin/assay}
SKIP_EXIT_CODE=77
EXCLUSIVE_TESTS=()

assay() { "$ASSAY" "$@"; }

fail() {
    echo "$*"
    exit 1
}

skip() {
    echo "$*"
    exit "$SKIP_EXIT_CODE"
}

# expect_exit CODE COMMAND...: leaves the command's stdout and stderr in the files `out` and `err`.
expect_exit() {
    local expected=$1 actual=0
    shift
    "$@" >out 2>err || actual=$?
    [ "$actual" = "$expected" ] || fail "exit code $actual, expected $expected: $*"$'\n'"$(tail -n 20 out err)"
}

# expect_equal EXPECTED ACTUAL
expect_equal() { [ "$1" = "$2" ] || fail "expected: $1"$'\n'"  actual: $2"; }

# expect_match PATTERN TEXT, with an extended regular expression.
expect_match() { [[ $2 =~ $1 ]] || fail "no match for: $1"$'\n'"in: $2"; }

# expect_in FILE TEXT and expect_not_in FILE TEXT, with fixed strings.
expect_in() { grep -qF -- "$2" "$1" || fail "$1 does not contain: $2"$'\n'"$(tail -n 20 "$1")"; }
expect_not_in() { [ "$(grep -cF -- "$2" "$1")" = 0 ] || fail "$1 is missing or contains: $2"; }

# expect_true AWK_EXPRESSION, for numbers: expect_true "$median > 0".
expect_true() { awk "BEGIN { exit !($1) }" || fail "expression is false: $1"; }

# cells FILE.csv COLUMN [COLUMN=VALUE]...: prints that cell of each matching row, one per line.
cells() { "$BUILD/tests/cells" "$@"; }

# wait_until COMMAND...: polls until it succeeds, for at most WAIT_TIMEOUT_SECONDS (default 30).
wait_until() {
    local timeout_seconds=${WAIT_TIMEOUT_SECONDS:-30} attempt
    for ((attempt = 0; attempt < 20 * timeout_seconds; attempt++)); do
        if "$@"; then return; fi
        sleep 0.05
    done
    fail "timeout after $timeout_seconds s waiting for: $*"
}

# run_case EXIT_CODE LINE...: runs one config section made of these lines, with max_time = 1ms, into out.csv.
run_case() {
    local exit_code=$1
    shift
    printf '%s\n' '[case]' 'max_time = 1ms' "$@" >case.ini
    expect_exit "$exit_code" assay run case.ini -o out.csv --force
}

# get_column NAME [COLUMN=VALUE]...: prints those cells of out.csv on one line.
get_column() { cells out.csv "$@" | paste -sd ' '; }

need_gpu() {
    [ -e "$BUILD/lib/assay/cuda.so" ] || skip "built without CUDA"
    nvidia-smi -L 2>/dev/null | grep -q '^GPU' || skip "no GPU"
}
need_mpi() {
    [ -e "$BUILD/lib/assay/mpi.so" ] || skip "built without MPI"
    # Open MPI leaks from components that it has unloaded, so no suppression can name them.
    export LSAN_OPTIONS=detect_leaks=0
}
has_simulator() { [ -e "$BUILD/lib/assay/simulated/smpi.so" ]; }
need_data() { [ -n "${ASSAY_TEST_DATA:-}" ] || skip "ASSAY_TEST_DATA is not set"; }
# ASan reserves terabytes of address space and quarantines freed memory, and its plugins need it linked.
need_plain_build() { [ -z "${SANITIZED:-}" ] || skip "not under the sanitizers"; }
need_command() { command -v "$1" >/dev/null || skip "$1 is not installed"; }

# mark_exclusive TEST...: at a script's top level. tests/run runs nothing concurrently with these tests.
mark_exclusive() { EXCLUSIVE_TESTS+=("$@"); }

# Prints one line per test function: its name, then "exclusive" or "shared".
list_tests() {
    local name
    for name in $(compgen -A function test_); do
        if [[ " ${EXCLUSIVE_TESTS[*]} " == *" $name "* ]]; then echo "$name exclusive"; else echo "$name shared"; fi
    done
}

run_test() {
    local name=$1 directory exit_code
    directory=$(mktemp -d)
    mkdir "$directory/work"
    (
        set -eu
        cd "$directory/work"
        export ASSAY_CACHE_DIR=$directory/cache
        "$name"
    ) >"$directory/log" 2>&1 </dev/null
    exit_code=$?
    if [ "$exit_code" = 0 ]; then
        echo "ok - $name"
    elif [ "$exit_code" = "$SKIP_EXIT_CODE" ]; then
        echo "ok - $name # SKIP $(tail -n 1 "$directory/log")"
    else
        echo "not ok - $name"
        sed 's/^/#   /' "$directory/log"
    fi
    rm -rf "$directory"
}

# run_tests [--list | TEST...]
run_tests() {
    local names=("$@") name
    if [ "${1:-}" = --list ]; then
        list_tests
        return
    fi
    [ $# -gt 0 ] || mapfile -t names < <(compgen -A function test_)
    for name in "${names[@]}"; do run_test "$name"; done
}
