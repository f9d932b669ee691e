# shellcheck shell=bash
# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# write_config LINE...: case.ini for a copy of kernel.c.
write_config() {
    [ -e kernel.c ] || cp "$ROOT/tests/tuning/kernel.c" .
    printf '%s\n' '[global]' 'bytes = 64' 'cflags = -O0' 'cache = warm' 'max_time = 1ms' 'threads = 1' \
        '[case]' 'op = sum' 'plugins = kernel.c' 'impl = mine.*' "$@" >case.ini
}

# check_config EXIT_CODE [OPTION]... and tune_config EXIT_CODE [OPTION]... write out.csv.
check_config() { expect_exit "$1" assay check case.ini -o out.csv --force "${@:2}"; }
tune_config() { expect_exit "$1" assay tune case.ini -o out.csv "${@:2}"; }
