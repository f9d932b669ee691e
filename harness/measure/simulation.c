#include "measure/simulation.h"

#include "measure/case_runner.h"
#include "measure/plugin_services.h"

#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

typedef struct simulation {
    const job *request;
    const job_observer *observer;
    const assay_group *simulator;
    bool has_started;
} simulation;

/* The context is not destroyed, since the process ends when the last rank has finished. */
static void run_rank(void *data) {
    simulation *self = data;
    memory_arena arena = {0};
    worker_context *worker = create_worker_context(self->observer, false);
    /* The copies of a plugin are named by this count, which must differ between the ranks. */
    worker->loader.copy_count = (size_t)self->simulator->get_running_rank();
    self->has_started = true;
    run_job(worker, self->request, &arena);
    rank_group_synchronize(&worker->group);
    _exit(EXIT_SUCCESS);
}

void run_simulated_job(worker_context *worker, const job *request) {
    const plugin_manifest *manifest = &require_plugin(worker, request->group, -1)->manifest;
    simulation self = {request, worker->reporter.observer,
                       &manifest->groups.items[request->group.index]};
    /* Huge pages would round the memory of each rank up to 2 MiB. */
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    remember_values_by_rank(self.simulator->get_running_rank);
    assay_reason reason = {0};
    const assay_status status = self.simulator->simulate(
        request->platform, request->settings.rank_count, run_rank, &self, &reason);
    row_measurement failure = {0};
    if (self.has_started) {
        measurement_fail(&failure, REASON_DEADLOCK,
                         "deadlock: the ranks wait for messages or ranks that cannot arrive");
    } else {
        measurement_fail(&failure,
                         status == ASSAY_SKIP ? REASON_OVERSUBSCRIBED : REASON_LAUNCH_FAILED, "%s",
                         reason.text);
    }
    abort_worker(&worker->reporter, 0, &failure);
}
