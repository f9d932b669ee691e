# shellcheck shell=bash
# Configs for the tests of results files.
# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
SCRIPTED=$BUILD/tests/plugins/scripted.so

# write_sum_config LINE...: writes a.ini. The element count of a case is bytes / 4.
write_sum_config() { printf '%s\n' '[a]' 'op = sum' 'max_time = 1ms' "plugins = $SCRIPTED" "$@" >a.ini; }

# write_spmv_config LINE...: writes a.ini.
write_spmv_config() { printf '%s\n' '[a]' 'op = spmv' 'max_time = 1ms' 'impl = cpu.serial' "$@" >a.ini; }

# write_matrix FILE VALUE: a 2 x 2 matrix.
write_matrix() { printf '%s\n' '%%MatrixMarket matrix coordinate real general' '2 2 2' '1 1 1' "2 2 $2" >"$1"; }

# get_cells COLUMN [COLUMN=VALUE]...: prints those cells of r.csv on one line.
get_cells() { cells r.csv "$@" | paste -sd ' '; }

# run_config EXIT_CODE OPTION...: runs a.ini into r.csv.
run_config() { expect_exit "$1" assay run a.ini -o r.csv "${@:2}"; }
