/* Implementations that report on, or act on, the process that runs them. */
#include <assay/sum.h>

#include <omp.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* Each OpenMP thread appends "RANK THREAD CORES CPU,CPU,..." to affinity.log. Skips the case. */
static assay_status log_affinity(assay_call *call) {
#pragma omp parallel
#pragma omp critical
    {
        cpu_set_t mask;
        char separator = ' ';
        sched_getaffinity(0, sizeof mask, &mask);
        char line[8 * CPU_SETSIZE];
        int length = snprintf(line, sizeof line, "%d %d %d", call->ranks->rank,
                              omp_get_thread_num(), call->ranks->local_cores);
        for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
            if (CPU_ISSET(cpu, &mask)) {
                length += snprintf(line + length, sizeof line - length, "%c%d", separator, cpu);
                separator = ',';
            }
        }
        FILE *log = fopen("affinity.log", "a");
        if (log) {
            fprintf(log, "%s\n", line);
            fclose(log);
        }
    }
    return assay_skip(call->reason, "only reports the affinity");
}

/* In its first call it suspends the supervisor and the worker, as a batch scheduler would. */
static assay_status suspend_once(assay_call *call) {
    /* Not a static variable, since the harness loads several copies of a plugin. */
    if (!getenv("PROBE_HAS_SUSPENDED")) {
        setenv("PROBE_HAS_SUSPENDED", "1", true);
        kill(getppid(), SIGSTOP);
        raise(SIGSTOP);
    }
    const assay_sum *args = call->args;
    for (int64_t i = 0; i < args->count; i++) {
        *args->total += args->values[i];
    }
    return ASSAY_OK;
}

static const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "probe.affinity", .operation = "sum", .setup = log_affinity,
                         .run = log_affinity),
    ASSAY_IMPLEMENTATION(.name = "probe.affinity", .operation = "allgather", .group = "mpi",
                         .setup = log_affinity, .run = log_affinity),
    ASSAY_IMPLEMENTATION(.name = "probe.suspend", .operation = "sum", .run = suspend_once),
    ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
