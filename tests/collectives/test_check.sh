#!/usr/bin/env bash
# Every variant of every collective on its edge cases, and the cases that must be skipped.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

OPERATIONS=(gather allgather allgatherv scatter bcast alltoall reduce allreduce reduce_scatter
    gatherv scatterv alltoallv barrier pingpong)

# run_ranks EXIT LINE...
run_ranks() { run_case "$1" oversubscribe=true "${@:2}"; }

test_mpi_and_shared_memory_variants() {
    need_mpi
    expect_exit 0 assay check "${OPERATIONS[@]}" --set 'impl=ompi.*, p2p.*, shm.*'
}

test_nccl_variants() {
    need_gpu
    [ -e "$BUILD/lib/assay/collectives_nccl.so" ] || skip "built without NCCL"
    expect_exit 0 assay check "$ROOT/tests/collectives/nccl.ini"
}

test_unsupported_rank_counts_are_skipped() {
    need_mpi
    run_ranks 0 op=allgather ranks=3 bytes=64 'impl=ompi.*, p2p.*'
    for name in ompi.recursive_doubling p2p.recursive_doubling p2p.pairwise ompi.neighbor p2p.node_ring; do
        expect_equal unsupported_case "$(get_column reason impl=$name)"
    done
    expect_equal ok "$(cells out.csv status impl=p2p.bruck)"
}

test_vectors_too_short_for_an_algorithm_are_skipped() {
    need_mpi
    run_ranks 0 op=allreduce 'bytes=4, 6, 8' impl=ompi.ring
    expect_equal unsupported_case "$(get_column reason bytes=4)"
    expect_equal operation_skipped "$(get_column reason bytes=6)"
    expect_equal ok "$(cells out.csv status bytes=8)"
}

test_shared_memory_works_where_kernel_copies_are_forbidden() {
    need_mpi
    export OMPI_MCA_btl_vader_single_copy_mechanism=none
    printf '%s\n' '[case]' op=gather bytes=1M max_time=5ms oversubscribe=true impl=shm.auto >case.ini
    expect_exit 0 "$BUILD/tests/without_process_vm" "$ASSAY" run case.ini -o out.csv
    expect_in out.meta.ini 'shm_process_vm = forbidden'
}

test_an_out_of_range_root_is_skipped() {
    need_mpi
    run_ranks 1 op=bcast bytes=8 root=2 impl=shm.auto
    expect_equal operation_skipped "$(get_column reason)"
}

# expect_bandwidths OP ALGORITHM_BYTES BUS_BYTES
expect_bandwidths() {
    local nanoseconds
    nanoseconds="1000 * $(get_column median_us "op=$1")"
    expect_true "($(get_column gb_per_s "op=$1") * $nanoseconds / $2 - 1) ^ 2 < 1e-4"
    expect_true "($(get_column bus_gb_per_s "op=$1") * $nanoseconds / $3 - 1) ^ 2 < 1e-4"
}

test_bandwidths_follow_nccl_tests() {
    need_mpi
    printf '%s\n' '[global]' ranks=3 bytes=6000 impl=shm.auto oversubscribe=true max_time=1ms \
        '[a]' op=allgather '[b]' op=allreduce '[c]' op=bcast '[d]' op=alltoallv '[e]' op=gatherv >case.ini
    expect_exit 0 assay run case.ini -o out.csv
    expect_bandwidths allgather 18000 12000
    expect_bandwidths allreduce 6000 8000
    expect_bandwidths bcast 6000 6000
    expect_bandwidths alltoallv 18000 12000
    expect_bandwidths gatherv 18000 12000
}

# Every file in valid/ holds 4,000 bytes of traffic, of which 3,000 are between the two ranks.
test_traffic_files() {
    need_mpi
    local banner='%%MatrixMarket matrix' file
    mkdir valid invalid
    printf '%s\n' '# from, to' '1000 2000' '1000 0' >valid/plain.txt
    printf '\357\273\277"1e3",2000.0\r\n\r\n1000,\t0' >valid/spreadsheet.csv
    printf '%s\n' "$banner coordinate integer general" '% comment' '2 2 3' '1 1 1000' '1 2 2000' '2 1 1000' >valid/general.mtx
    printf '%s\n' "$banner coordinate real symmetric" '2 2 2' '1 1 1000' '2 1 1500' >valid/symmetric.mtx
    printf '%s\n' "$banner array integer general" '2 2' 1000 1000 2000 0 >valid/array.mtx
    printf '%s\n' '1 2' 3 >invalid/ragged.txt
    printf '%s\n' '1 2' '3 -4' >invalid/negative.txt
    printf '%s\n' '1 2' '3 4.5' >invalid/fraction.txt
    printf '%s\n' '1 2' >invalid/short.txt
    printf '%s\n' "$banner coordinate integer general" '2 2 1' '3 1 8' >invalid/index.mtx
    printf '%s\n' "$banner coordinate integer general" '2 2 2' '1 1 8' >invalid/truncated.mtx
    printf '%s\n' "$banner coordinate pattern general" '2 2 1' '1 1' >invalid/pattern.mtx
    echo 8 >one_rank.txt
    run_ranks 1 op=alltoallv impl=p2p.shifted 'traffic=valid/*' '[invalid]' op=alltoallv impl=p2p.shifted oversubscribe=true \
        'traffic=invalid/*' '[skipped]' op=alltoallv impl=p2p.shifted oversubscribe=true in_place=true 'traffic=one_rank.txt, valid/plain.txt'
    for file in valid/*; do
        expect_equal ok "$(get_column status "traffic=$file" in_place=false)"
        expect_true "($(get_column bus_gb_per_s "traffic=$file" in_place=false) / $(get_column gb_per_s "traffic=$file" in_place=false) - 0.75) ^ 2 < 1e-4"
    done
    for file in invalid/*; do expect_equal operation_error "$(get_column reason "traffic=$file")"; done
    expect_equal "operation_skipped operation_skipped" "$(get_column reason in_place=true)"
}

# Oversubscribed ranks yield when they wait, so a concurrent CPU-bound job would starve them.
mark_exclusive test_mpi_and_shared_memory_variants

run_tests "$@"
