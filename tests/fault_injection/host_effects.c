/* Correct sums whose threads, settings or memory matter to the harness. */
#include <assay/sum.h>

#include <fenv.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

enum { FLUSH_TO_ZERO_BIT = 0x8000, CHANGED_CHUNK = 77, FIRST_DEFERRED_CALL = 6 };

static assay_status add_values(assay_call *call) {
    const assay_sum *args = call->args;
    float total = *args->total;
    for (int64_t i = 0; i < args->count; i++) {
        total += args->values[i];
    }
    *args->total = total;
    return ASSAY_OK;
}

static int count_allowed_cpus(void) {
    cpu_set_t affinity = {0};
    sched_getaffinity(0, sizeof affinity, &affinity);
    return CPU_COUNT(&affinity);
}

static int get_schedule_chunk(void) {
    omp_sched_t schedule;
    int chunk = 0;
    omp_get_schedule(&schedule, &chunk);
    return chunk;
}

static assay_status change_settings(assay_call *call) {
    (void)call;
    omp_set_schedule(omp_sched_dynamic, CHANGED_CHUNK);
    omp_set_num_threads(3);
#pragma omp parallel
    {
        cpu_set_t affinity = {0};
        CPU_SET(sched_getcpu(), &affinity);
        sched_setaffinity(0, sizeof affinity, &affinity);
    }
    return ASSAY_OK;
}

static assay_status run_with_changed_settings(assay_call *call) {
    int unpinned_count = 0;
#pragma omp parallel reduction(+ : unpinned_count)
    unpinned_count += count_allowed_cpus() > 1;
    if (unpinned_count > 0 || get_schedule_chunk() != CHANGED_CHUNK || omp_get_max_threads() != 3) {
        return assay_fail(call->reason, "the settings of its own setup are gone");
    }
    return add_values(call);
}

static assay_status run_with_flush_to_zero(assay_call *call) {
    add_values(call);
#pragma omp parallel
    {
        fesetround(FE_TOWARDZERO);
#if defined(__x86_64__)
        _mm_setcsr(_mm_getcsr() | FLUSH_TO_ZERO_BIT);
#endif
    }
    return ASSAY_OK;
}

/* The tunable `cpus` is the number of CPUs that the test may use. */
static assay_status run_with_default_settings(assay_call *call) {
    const int64_t cpu_count = assay_tunable(call, "cpus")->integer;
    int changed_count = get_schedule_chunk() == CHANGED_CHUNK || omp_get_max_threads() != 2;
#pragma omp parallel reduction(+ : changed_count)
    {
        const volatile float smallest_normal = 0x1p-126F;
        changed_count += smallest_normal / 2 == 0 || fegetround() != FE_TONEAREST ||
                         count_allowed_cpus() != cpu_count;
    }
    return changed_count == 0 ? add_values(call)
                              : assay_fail(call->reason, "another row's settings are in effect");
}

typedef struct deferred_call {
    int32_t call_count;
    bool is_running;
    pthread_t thread;
} deferred_call;

static void *add_values_later(void *call) {
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    add_values(call);
    return NULL;
}

static void join_thread(assay_call *call) {
    deferred_call *state = call->state;
    if (state->is_running) {
        pthread_join(state->thread, NULL);
    }
    state->is_running = false;
}

static assay_status run_on_another_thread(assay_call *call) {
    deferred_call *state = call->state;
    join_thread(call);
    if (++state->call_count < FIRST_DEFERRED_CALL) {
        return add_values(call);
    }
    state->is_running = pthread_create(&state->thread, NULL, add_values_later, call) == 0;
    return ASSAY_OK;
}

/* Each thread computes for 1 ms of its own CPU time. With `data`, there are several. */
static assay_status run_for_a_millisecond(assay_call *call) {
#pragma omp parallel if (call->data != NULL)
    {
        struct timespec start;
        struct timespec now;
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
        do {
            clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
        } while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < 1000000);
    }
    return add_values(call);
}

/* Appends the addresses of its code, its scratch memory and an operand to the file `addresses`. */
static assay_status log_addresses(assay_call *call) {
    void *scratch = NULL;
    ASSAY_TRY(assay_allocate(call, &scratch, 1000));
    FILE *file = fopen("addresses", "a");
    if (!file) {
        return assay_fail(call->reason, "cannot open the file");
    }
    fprintf(file, "%jx %p %p\n", (uintmax_t)(uintptr_t)add_values, scratch,
            (const void *)((const assay_sum *)call->args)->values);
    fclose(file);
    return ASSAY_OK;
}

/* Memory that the harness cannot flush line by line. */
static assay_status allocate_from_heap(assay_call *call) {
    *(void **)call->state = malloc(1 << 20);
    return ASSAY_OK;
}

static void free_to_heap(assay_call *call) {
    free(*(void **)call->state);
}

/* The first call after a setup takes 10 ms. */
static assay_status run_with_lazy_workspace(assay_call *call) {
    if (!*(void **)call->state) {
        ASSAY_TRY(assay_allocate(call, call->state, 1000));
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    return add_values(call);
}

static const assay_parameter cpu_tunables[] = {ASSAY_PARAMETER(.name = "cpus", .preset = "1"),
                                               ASSAY_END};

#define SUM_ROW(row_name, ...) \
    ASSAY_IMPLEMENTATION(.name = row_name, .operation = "sum", __VA_ARGS__)

static const assay_implementation implementations[] = {
    SUM_ROW("settings.changed", .setup = change_settings, .run = run_with_changed_settings),
    SUM_ROW("settings.flush_to_zero", .run = run_with_flush_to_zero),
    SUM_ROW("settings.default", .tunables = cpu_tunables, .run = run_with_default_settings),
    SUM_ROW("thread.deferred", .state_size = sizeof(deferred_call), .run = run_on_another_thread,
            .teardown = join_thread),
    SUM_ROW("millisecond.serial", .run = run_for_a_millisecond),
    SUM_ROW("millisecond.parallel", .data = "", .run = run_for_a_millisecond),
    SUM_ROW("placement.logged", .setup = log_addresses, .run = add_values),
    SUM_ROW("heap.hidden", .state_size = sizeof(void *), .setup = allocate_from_heap,
            .run = add_values, .teardown = free_to_heap),
    SUM_ROW("workspace.lazy", .flags = ASSAY_SETUP_READS_INPUTS, .state_size = sizeof(void *),
            .run = run_with_lazy_workspace),
    ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
