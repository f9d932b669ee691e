#!/usr/bin/env bash
# Workers and ranks use the CPUs that assay was started with: all of them, and no others.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# Sets FIRST_CPU and SECOND_CPU to two CPUs that this test may use.
need_two_cpus() {
    need_command taskset
    read -r FIRST_CPU SECOND_CPU _ < <(awk '/^Cpus_allowed_list/ {
        range_count = split($2, ranges, ",")
        for (i = 1; i <= range_count; i++)
            for (cpu = ranges[i] + 0; cpu <= substr(ranges[i], index(ranges[i], "-") + 1) + 0; cpu++) printf "%d ", cpu
        print ""
    }' /proc/self/status)
    [ -n "$SECOND_CPU" ] || skip "needs two CPUs"
    BOTH_CPUS=$FIRST_CPU,$SECOND_CPU
}

# run_probe CPUS OPERATION ARGUMENT...: runs probe.affinity under `taskset -c CPUS`.
run_probe() {
    rm -f affinity.log
    printf '%s\n' '[case]' "op = $2" 'bytes = 8' 'impl = probe.affinity' >case.ini
    expect_exit 1 taskset -c "$1" "$ASSAY" run case.ini -o out.csv --force \
        --plugin "$BUILD/tests/plugins/process_probes.so" "${@:3}"
}

# expect_affinity "RANK THREAD CORES CPUS"...
expect_affinity() { expect_equal "$(printf '%s\n' "$@")" "$(sort -u affinity.log)"; }

test_openmp_binding_uses_every_cpu() {
    need_two_cpus
    local setting
    for setting in OMP_PROC_BIND=true OMP_PLACES=threads "GOMP_CPU_AFFINITY=$BOTH_CPUS"; do
        (
            export "${setting?}"
            run_probe "$BOTH_CPUS" sum
            expect_affinity "0 0 2 $FIRST_CPU" "0 1 2 $SECOND_CPU"
            expect_in out.meta.ini 'cores = 2'
            run_probe "$BOTH_CPUS" sum --in-process
            expect_affinity "0 0 2 $FIRST_CPU" "0 1 2 $SECOND_CPU"
        )
    done
}

test_each_rank_has_its_own_cpu() {
    need_mpi
    need_two_cpus
    OMP_PROC_BIND=true run_probe "$BOTH_CPUS" allgather --set ranks=2
    expect_affinity "0 0 2 $FIRST_CPU" "1 0 2 $SECOND_CPU"
}

test_ranks_stay_inside_the_startup_mask() {
    need_mpi
    need_two_cpus
    run_probe "$SECOND_CPU" allgather --set ranks=1
    expect_affinity "0 0 1 $SECOND_CPU"
}

test_a_rank_has_one_cpu_per_thread() {
    need_mpi
    need_two_cpus
    run_probe "$BOTH_CPUS" allgather --set ranks=1 --set 'threads=1, 2'
    expect_affinity "0 0 2 $FIRST_CPU" "0 0 2 $BOTH_CPUS" "0 1 2 $BOTH_CPUS"
}

test_threads_count_for_oversubscription() {
    need_mpi
    need_two_cpus
    run_probe "$BOTH_CPUS" allgather --set ranks=2 --set threads=2
    expect_equal oversubscribed "$(get_column reason)"
    # Here the launcher gives the rank one CPU, so only the worker can detect it.
    run_probe "$BOTH_CPUS" allgather --set ranks=1 --set threads=2 --set 'launcher=mpirun --bind-to hwthread'
    expect_equal oversubscribed "$(get_column reason)"
}

run_tests "$@"
