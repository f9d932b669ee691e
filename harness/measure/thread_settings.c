#include "measure/thread_settings.h"

#include "base/arena.h"
#include "base/machine.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static openmp_controls get_controls(void) {
    openmp_controls controls = {omp_get_max_threads(), omp_get_dynamic(),
                                omp_get_max_active_levels(), 0, omp_sched_static};
    omp_get_schedule(&controls.schedule, &controls.schedule_chunk);
    return controls;
}

static void set_controls(const openmp_controls *controls) {
    omp_set_num_threads(controls->max_threads);
    omp_set_dynamic(controls->is_dynamic);
    omp_set_max_active_levels(controls->max_active_levels);
    omp_set_schedule(controls->schedule, controls->schedule_chunk);
}

static cpu_set_t get_affinity(pid_t thread_id) {
    cpu_set_t affinity = {0};
    sched_getaffinity(thread_id, sizeof affinity, &affinity);
    return affinity;
}

/* Resets the calling thread's floating-point environment, and returns its former modes. */
static femode_t reset_float_modes(void) {
    femode_t modes;
    memset(&modes, 0, sizeof modes);
    feclearexcept(FE_ALL_EXCEPT);
    fegetmode(&modes);
    fesetenv(FE_DFL_ENV);
    return modes;
}

void capture_thread_defaults(thread_defaults *defaults, int32_t thread_count,
                             int32_t max_thread_count) {
    omp_set_num_threads(thread_count);
    fesetenv(FE_DFL_ENV);
    defaults->controls = get_controls();
    defaults->affinity = get_affinity(0);
    defaults->float_modes = reset_float_modes();
    defaults->max_thread_count = max_thread_count;
}

void free_thread_defaults(thread_defaults *defaults) {
    free(defaults->pool);
}

/* The CPUs of this thread's place, if OpenMP binds threads. */
static cpu_set_t get_default_affinity(const thread_defaults *defaults) {
    const int place = omp_get_thread_num() > 0 ? omp_get_place_num() : -1;
    if (place < 0 || omp_get_place_num_procs(place) > CPU_SETSIZE) {
        return defaults->affinity;
    }
    int cpus[CPU_SETSIZE];
    cpu_set_t affinity = {0};
    omp_get_place_proc_ids(place, cpus);
    for (int i = 0; i < omp_get_place_num_procs(place); i++) {
        CPU_SET(cpus[i], &affinity);
    }
    return affinity;
}

/* Returns whether the calling thread had anything but the defaults. */
static bool revert_thread(const thread_defaults *defaults, cpu_set_t *saved_affinity) {
    const femode_t modes = reset_float_modes();
    const cpu_set_t affinity = get_default_affinity(defaults);
    *saved_affinity = get_affinity(0);
    if (!CPU_EQUAL(saved_affinity, &affinity)) {
        sched_setaffinity(0, sizeof affinity, &affinity);
        return true;
    }
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): zeroed. */
    return memcmp(&modes, &defaults->float_modes, sizeof modes) != 0;
}

/* -1 if the thread has exited. */
static int64_t read_cpu_ns(const pool_thread *thread) {
    struct timespec time;
    return clock_gettime(thread->cpu_clock, &time) == 0
               ? time.tv_sec * INT64_C(1000000000) + time.tv_nsec
               : -1;
}

/* A parallel region leaves its threads spinning, so sleeping threads are not woken for nothing. */
static bool may_pool_have_changed(const thread_defaults *defaults, int32_t thread_count) {
    bool may_have_changed = defaults->pool_size != thread_count;
    for (int32_t i = 1; i < defaults->pool_size && !may_have_changed; i++) {
        const pool_thread *thread = &defaults->pool[i];
        const cpu_set_t affinity = get_affinity(thread->id);
        may_have_changed =
            read_cpu_ns(thread) != thread->cpu_ns || !CPU_EQUAL(&affinity, &thread->affinity);
    }
    return may_have_changed;
}

static bool revert_pool(thread_defaults *defaults, thread_settings *settings) {
    bool is_modified = false;
    defaults->pool =
        reallocate_array(defaults->pool, settings->thread_count, sizeof *defaults->pool);
#pragma omp parallel num_threads(settings->thread_count) reduction(| : is_modified)
    {
        const int number = omp_get_thread_num();
        pool_thread *thread = &defaults->pool[number];
        is_modified |= revert_thread(defaults, &settings->affinities[number]);
        *thread = (pool_thread){.id = get_thread_id(), .affinity = get_affinity(0)};
        pthread_getcpuclockid(pthread_self(), &thread->cpu_clock);
        if (number == 0) {
            defaults->pool_size = omp_get_num_threads();
        }
    }
    settings->thread_count = defaults->pool_size;
    return is_modified;
}

void save_thread_settings(thread_defaults *defaults, thread_settings *settings, bool checks_pool) {
    settings->controls = get_controls();
    settings->is_modified |=
        memcmp(&settings->controls, &defaults->controls, sizeof settings->controls) != 0;
    set_controls(&defaults->controls);
    /* The team keeps its size, so that no thread is created in the variant's next call. A team of
     * one leaves the pool of the reference alive, which `num_threads` can still reach. */
    const int32_t team_size = settings->controls.max_threads > 1 ? settings->controls.max_threads
                                                                 : defaults->max_thread_count;
    const bool visits_pool =
        team_size > 1 &&
        (settings->is_modified || (checks_pool && may_pool_have_changed(defaults, team_size)));
    settings->thread_count = visits_pool ? team_size : 1;
    settings->affinities =
        reallocate_array(settings->affinities, settings->thread_count, sizeof(cpu_set_t));
    settings->is_modified |= visits_pool ? revert_pool(defaults, settings)
                                         : revert_thread(defaults, settings->affinities);
}

void restore_thread_settings(thread_defaults *defaults, const thread_settings *settings,
                             bool checks_pool) {
    if (settings->is_modified) {
#pragma omp parallel num_threads(settings->thread_count)
        sched_setaffinity(0, sizeof(cpu_set_t), &settings->affinities[omp_get_thread_num()]);
        set_controls(&settings->controls);
    }
    for (int32_t i = 1; checks_pool && i < defaults->pool_size; i++) {
        const int64_t cpu_ns = read_cpu_ns(&defaults->pool[i]);
        defaults->pool[i].cpu_ns = cpu_ns > 0 ? cpu_ns : 0;
    }
}
