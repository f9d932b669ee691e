/* The live workers. Starting one costs up to a second, so each serves many cases. */
#ifndef SUPERVISOR_WORKER_POOL_H
#define SUPERVISOR_WORKER_POOL_H

#include "supervisor/worker_process.h"

typedef struct pooled_worker {
    worker_process process;
    struct pooled_worker *next;
    memory_arena arena;
    const char *launch_key; /* Its whole launch_request except the environment. */
    const char *environment;
    size_t finished_job_count;
    bool is_for_profiling;
} pooled_worker;

/* A zeroed pool is empty. It must not move once it has workers. */
typedef struct worker_pool {
    worker_options options;
    metadata_notes notes;   /* From all its workers so far. */
    pooled_worker *workers; /* The most recently used is first. */
} worker_pool;

/* Returns a worker that matches `request`, starting one if necessary, or NULL. */
pooled_worker *worker_pool_acquire(worker_pool *pool, const launch_request *request,
                                   error_info *error);

/* Stops and frees `worker`, and returns the wait status of its process or launcher. */
int worker_pool_remove(worker_pool *pool, pooled_worker *worker, bool is_healthy);

void worker_pool_free(worker_pool *pool);

/* Has a worker load the plugin at `path`. Returns false if that crashed or hung; a plugin that
 * merely cannot be used has a `load_error`. `pool` is a worker_pool, untyped so that this function
 * can be a callback for the catalog. */
bool worker_pool_describe_plugin(void *pool, memory_arena *arena, const char *path,
                                 plugin_manifest *manifest, error_info *error);

/* Has a worker open `device`. Returns why it is unavailable, or NULL if it can be used. */
const char *worker_pool_probe_device(worker_pool *pool, memory_arena *arena,
                                     descriptor_reference device);

#endif
