#!/usr/bin/env bash
# Libraries that cannot be used as plugins.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
PLUGINS=$BUILD/tests/plugins

# expect_refused FILE CAUSE: an error when it is named, and a notice when it lies in a directory.
expect_refused() {
    printf '[a]\nop = sum\nimpl = cpu.serial\nbytes = 1K\n' >a.ini
    expect_exit 2 assay run a.ini --plugin "$1" -o r.csv
    expect_in err "$(basename "$1")"
    expect_in err "$2"
    [ ! -e r.csv ] || fail "results were written"
    mkdir directory
    cp "$1" directory/
    ASSAY_PLUGIN_PATH=directory expect_exit 0 assay run a.ini -o r.csv
    expect_in err "$2"
    expect_equal ok "$(cells r.csv status)"
}

test_a_crash_in_a_constructor() { expect_refused "$PLUGINS/crashing_constructor.so" "signal 11"; }
test_another_abi_version() { expect_refused "$PLUGINS/other_abi.so" "ABI version 2"; }
test_a_library_that_is_no_plugin() { expect_refused "$PLUGINS/no_plugin.so" "not an assay plugin"; }
test_a_repeated_name() { expect_refused "$PLUGINS/repeated_name.so" "repeats the name 'cpu.serial'"; }

test_a_file_that_is_no_library() {
    printf '%100s\n' text >text.so
    expect_refused text.so "invalid ELF header"
}

run_tests "$@"
