#include "measure/worker_context.h"

#include "measure/plugin_services.h"

#include <stdlib.h>

worker_context *create_worker_context(const job_observer *observer, bool is_in_process) {
    worker_context *worker = allocate_zeroed(1, sizeof *worker);
    worker->group = create_single_rank_group();
    worker->reporter = (job_reporter){.observer = observer, .ranks = &worker->group.ranks};
    worker->max_thread_count = omp_get_max_threads();
    worker->is_in_process = is_in_process;
    route_plugin_notes(observer);
    return worker;
}

void destroy_worker_context(worker_context *worker) {
    destroy_remembered_values();
    close_devices(&worker->devices);
    rank_group_leave(&worker->group);
    host_slab_free(&worker->slab);
    free_thread_defaults(&worker->threads);
    close_scheduler_monitor(&worker->scheduler);
    arena_free(&worker->loader.arena);
    free(worker);
}
