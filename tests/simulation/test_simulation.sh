#!/usr/bin/env bash
# Collectives on SimGrid's SMPI.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

PLATFORMS=$ROOT/configs/platforms

need_simulator() { has_simulator || skip "built without SimGrid"; }

# expect_near EXPECTED_US ACTUAL_US, with an awk expression as the first.
expect_near() { expect_true "$2 > 0.9 * ($1) && $2 < 1.1 * ($1)"; }

# flat.xml has two links of 0.5 us on a route, 12,500 bytes/us, and 0.2 us at each end of a message below 64 KiB.
test_times_match_latency_bandwidth_formulas() {
    need_simulator
    run_case 0 'op = allgather' "platform = $PLATFORMS/flat.xml" 'ranks = 32' 'bytes = 8, 128K' \
        'impl = p2p.ring, p2p.recursive_doubling, smpi.ring, smpi.rdb'
    local bytes latency impl
    for bytes in 8 131072; do
        latency=$([ "$bytes" = 8 ] && echo 1.4 || echo 1)
        for impl in p2p.ring smpi.ring; do
            expect_near "31 * ($latency + $bytes / 12500)" "$(get_column median_us "impl=$impl" "bytes=$bytes")"
        done
        for impl in p2p.recursive_doubling smpi.rdb; do
            expect_near "5 * $latency + 31 * $bytes / 12500" "$(get_column median_us "impl=$impl" "bytes=$bytes")"
        done
    done
}

# With one rank for each node smp_nts is a ring, and SimGrid's search for the nodes must not be timed.
test_node_discovery_is_not_timed() {
    need_simulator
    run_case 0 'op = allgather' "platform = $PLATFORMS/flat.xml" 'ranks = 8' 'bytes = 8' 'impl = smpi.smp_nts'
    expect_near "7 * 1.4" "$(get_column median_us)"
}

test_ranks_fill_the_nodes_of_each_platform() {
    need_simulator
    run_case 0 'op = allgather' "platform = $PLATFORMS/dragonfly.xml, $PLATFORMS/fat-tree.xml" 'ranks = 8, 1025' \
        'bytes = 8' 'impl = p2p.node_ring'
    expect_equal "ok skipped" "$(get_column status ranks=8)"
    expect_equal "oversubscribed oversubscribed" "$(get_column reason ranks=1025)"
}

test_each_fault_of_a_user_plugin_costs_one_row() {
    need_simulator
    smpicc -fvisibility=hidden -I"$BUILD/include" -o user.so "$ROOT/tests/simulation/user_plugin.c"
    local settings=("platform = $PLATFORMS/flat.xml" 'plugins = user.so' 'ranks = 5')
    run_case 1 'op = allgather' 'bytes = 100' 'impl = user.*' "${settings[@]}"
    expect_equal "crash timeout wrong ok" "$(get_column status)"
    expect_equal "process_died deadlock output_mismatch " "$(get_column reason)"
    expect_equal "simulated simulated simulated simulated" "$(get_column flags)"
    run_case 1 'op = barrier' 'impl = user.*, smpi.ompi_bruck' "${settings[@]}"
    expect_equal "early_return " "$(get_column reason)"
    run_case 2 'op = allgather' 'bytes = 8' 'impl = user.correct, p2p.ring' 'plugins = user.so'
}

test_reductions_and_checks_are_simulated() {
    need_simulator
    run_case 0 'op = allreduce' "platform = $PLATFORMS/dragonfly.xml" 'ranks = 6' 'bytes = 1K' \
        'impl = p2p.ring, smpi.rdb, smpi.rab1'
    expect_equal "ok ok skipped" "$(get_column status)"
    expect_exit 0 assay check case.ini --set impl=p2p.ring -o out.csv --force
    expect_equal ok "$(get_column status)"
}

test_platform_content_is_part_of_a_case() {
    need_simulator
    { printf '\xEF\xBB\xBF' && sed 's/$/\r/' "$PLATFORMS/flat.xml"; } >platform.xml
    run_case 0 'op = allgather' 'platform = platform.xml' 'ranks = 4' 'bytes = 8' 'impl = p2p.ring'
    expect_exit 0 assay run case.ini -o out.csv --resume
    sed -i 's/0.5us/5us/' platform.xml
    expect_exit 2 assay run case.ini -o out.csv --resume
    expect_exit 0 assay run case.ini -o slow.csv
    expect_exit 2 assay compare out.csv slow.csv
    expect_exit 3 assay compare out.csv slow.csv --allow-different platform
    echo '<platform' >platform.xml
    expect_exit 1 assay run case.ini -o out.csv --force
    expect_equal launch_failed "$(get_column reason)"
    expect_in err platform.xml:
}

test_simulated_rows_are_kept_apart_from_measured_ones() {
    need_simulator
    need_mpi
    need_command gnuplot
    run_case 0 'op = allgather' 'ranks = 1' 'bytes = 8' 'impl = p2p.ring'
    expect_exit 0 assay run case.ini --set "platform=$PLATFORMS/flat.xml" -o simulated.csv
    expect_in out simulated
    expect_exit 1 assay compare out.csv simulated.csv --allow-different platform
    expect_exit 2 assay run case.ini --set "platform=$PLATFORMS/flat.xml" -o out.csv --resume
    expect_exit 0 assay plot out.csv simulated.csv --kind bars --metric time -o figures
    expect_in figures/simulated*.svg "(simulated)"
    expect_not_in figures/case*.svg simulated
}

run_tests "$@"
