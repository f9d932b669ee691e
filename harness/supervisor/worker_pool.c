#include "supervisor/worker_pool.h"

#include "base/interrupt.h"

#include <stdlib.h>

enum { MAX_IDLE_PROCESSES = 128 };
static const double reply_timeout_seconds = 30;

static void unlink_worker(worker_pool *pool, const pooled_worker *worker) {
    for (pooled_worker **link = &pool->workers; *link; link = &(*link)->next) {
        if (*link == worker) {
            *link = worker->next;
            return;
        }
    }
}

static void free_worker(pooled_worker *worker) {
    arena_free(&worker->arena);
    free(worker);
}

int worker_pool_remove(worker_pool *pool, pooled_worker *worker, bool is_healthy) {
    unlink_worker(pool, worker);
    worker_process_stop(&worker->process, is_healthy);
    const int status = worker->process.child.status;
    free_worker(worker);
    return status;
}

/* Idle workers hold memory, and on a cluster they hold the nodes. */
static void evict_idle_workers(worker_pool *pool, const launch_request *request,
                               const char *launch_key) {
    const bool is_exclusive =
        pool->options.in_process || (request->group && !request->launcher->is_local);
    size_t process_count = 0;
    for (pooled_worker *worker = pool->workers, *next = NULL; worker; worker = next) {
        next = worker->next;
        process_count += worker->process.rank_count;
        if (is_exclusive || process_count > MAX_IDLE_PROCESSES ||
            (!pool->options.untimed && strcmp(worker->launch_key, launch_key) != 0)) {
            worker_pool_remove(pool, worker, true);
        }
    }
}

static const char *format_launch_key(memory_arena *arena, const launch_request *request) {
    if (!request->group) {
        return arena_format(arena, "%d", request->gpu);
    }
    return arena_format(arena, "%d\n%s\n%d\n%d\n%s\n%s", request->gpu, request->group->name,
                        request->rank_count, request->threads_per_rank, request->launcher->line,
                        request->launcher->directory);
}

static pooled_worker *find_matching_worker(const worker_pool *pool, const pooled_worker *expected) {
    pooled_worker *worker = pool->workers;
    while (worker && (strcmp(worker->launch_key, expected->launch_key) != 0 ||
                      strcmp(worker->environment, expected->environment) != 0 ||
                      worker->is_for_profiling != expected->is_for_profiling)) {
        worker = worker->next;
    }
    return worker;
}

pooled_worker *worker_pool_acquire(worker_pool *pool, const launch_request *request,
                                   error_info *error) {
    pooled_worker *worker = allocate_zeroed(1, sizeof *worker);
    worker->process = (worker_process){
        .options = pool->options, .notes = &pool->notes, .is_nonblocking = request->is_simulation};
    worker->launch_key = format_launch_key(&worker->arena, request);
    worker->environment =
        arena_copy_string(&worker->arena, request->environment ? request->environment : "");
    worker->is_for_profiling = request->is_for_profiling && !pool->options.in_process;
    pooled_worker *existing = request->is_simulation ? NULL : find_matching_worker(pool, worker);
    if (existing) {
        free_worker(worker);
        worker = existing;
        unlink_worker(pool, worker);
    } else {
        if (!request->is_simulation) {
            evict_idle_workers(pool, request, worker->launch_key);
        }
        if (!worker_process_start(&worker->process, request, error)) {
            free_worker(worker);
            return NULL;
        }
    }
    worker->next = pool->workers;
    pool->workers = worker;
    return worker;
}

void worker_pool_free(worker_pool *pool) {
    while (pool->workers) {
        worker_pool_remove(pool, pool->workers, !get_interrupt_signal());
    }
    arena_free(&pool->notes.arena);
}

/* Sends `request` to a single-process worker, and frees it. A worker that does not reply is
 * removed. */
static bool query_worker(worker_pool *pool, frame *request, memory_arena *arena, frame *reply,
                         error_info *error) {
    pooled_worker *worker = worker_pool_acquire(pool, &(launch_request){0}, error);
    if (!worker) {
        frame_free(request);
        return false;
    }
    worker_process_send(&worker->process, request);
    const time_limits limits = {reply_timeout_seconds, reply_timeout_seconds};
    worker_event event = WORKER_IDLE;
    while (event == WORKER_IDLE) {
        event = worker_process_receive(&worker->process, limits, arena, reply);
    }
    if (event == WORKER_MESSAGE) {
        return true;
    }
    const int status = worker_pool_remove(pool, worker, false);
    if (event == WORKER_TIMED_OUT) {
        return FAIL(error, "it hung for %.0f s", reply_timeout_seconds);
    }
    return FAIL(error, "it crashed: the worker %s", describe_exit_status(arena, status, false));
}

bool worker_pool_describe_plugin(void *pool, memory_arena *arena, const char *path,
                                 plugin_manifest *manifest, error_info *error) {
    frame request = frame_begin(MESSAGE_DESCRIBE);
    frame reply;
    serialize_string(&request, &path);
    if (!query_worker(pool, &request, arena, &reply, error)) {
        return false;
    }
    *manifest = (plugin_manifest){0};
    serialize_manifest(&reply, manifest);
    return true;
}

const char *worker_pool_probe_device(worker_pool *pool, memory_arena *arena,
                                     descriptor_reference device) {
    frame request = frame_begin(MESSAGE_PROBE);
    frame reply;
    error_info error = {0};
    const char *unavailable_reason = NULL;
    serialize_reference(&request, &device);
    if (query_worker(pool, &request, arena, &reply, &error)) {
        serialize_string(&reply, &unavailable_reason);
    } else {
        unavailable_reason = arena_copy_string(arena, error.message);
        error_clear(&error);
    }
    return unavailable_reason;
}
