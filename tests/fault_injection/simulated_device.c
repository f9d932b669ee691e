#include "simulated_device.h"

#include "backends/digest.h"
#include "simulated_tools.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

/* Sets a bit that no user-space address has. */
static const uintptr_t address_tag = (uintptr_t)1 << 55U;

typedef struct task {
    struct task *next;
    void (*function)(void *arguments);
    _Alignas(max_align_t) char arguments[];
} task;

typedef struct task_queue {
    pthread_t thread;
    task *first; /* It stays in the queue while it runs. */
    task *last;
} task_queue;

static struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    task_queue queues[QUEUE_COUNT];
    bool is_closing;
    double start_time;
    double stop_time;
    bool is_held; /* Until `resume`, or the hold's limit. */
} device = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

uint64_t simulated_cache_policy;

static void *toggle_tag(const void *address) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return address ? (void *)((uintptr_t)address ^ address_tag) : NULL;
}

void *simulated_map(const void *device_address) {
    return toggle_tag(device_address);
}

static void *run_queue(void *argument) {
    task_queue *queue = argument;
    pthread_mutex_lock(&device.mutex);
    while (!device.is_closing) {
        task *current = queue->first;
        if (!current) {
            pthread_cond_wait(&device.changed, &device.mutex);
            continue;
        }
        pthread_mutex_unlock(&device.mutex);
        current->function(current->arguments);
        pthread_mutex_lock(&device.mutex);
        queue->first = current->next;
        free(current);
        if (!queue->first) {
            pthread_cond_broadcast(&device.changed);
        }
    }
    pthread_mutex_unlock(&device.mutex);
    return NULL;
}

void simulated_enqueue(int32_t queue_index, void (*function)(void *arguments),
                       const void *arguments, size_t bytes) {
    if (queue_index == MAIN_QUEUE && simulated_capture_task(function, arguments, bytes)) {
        return;
    }
    task_queue *queue = &device.queues[queue_index];
    task *added = malloc(sizeof *added + bytes);
    if (!added) {
        abort();
    }
    *added = (task){.function = function};
    memcpy(added->arguments, arguments, bytes);
    pthread_mutex_lock(&device.mutex);
    if (!queue->first) {
        pthread_cond_broadcast(&device.changed);
    }
    *(queue->first ? &queue->last->next : &queue->first) = added;
    queue->last = added;
    pthread_mutex_unlock(&device.mutex);
}

void simulated_synchronize(int32_t queue) {
    simulated_invalidate_capture();
    pthread_mutex_lock(&device.mutex);
    while (device.queues[queue].first) {
        pthread_cond_wait(&device.changed, &device.mutex);
    }
    pthread_mutex_unlock(&device.mutex);
}

/* The arguments of every task that the backend itself queues. Addresses are the host's. */
typedef struct request {
    assay_span span;
    const void *source;
    void *result;
    double number;
    assay_comparison comparison;
} request;

static void enqueue_request(void (*function)(void *arguments), request arguments) {
    arguments.span.start = simulated_map(arguments.span.start);
    simulated_enqueue(MAIN_QUEUE, function, &arguments, sizeof arguments);
}

static void run_copy(void *arguments) {
    const request *copy = arguments;
    memcpy(copy->span.start, copy->source, copy->span.bytes);
}

static void run_fill(void *arguments) {
    const request *fill = arguments;
    memset(fill->span.start, (int)fill->number, fill->span.bytes);
}

static void run_digest(void *arguments) {
    const request *digest = arguments;
    const digest_parts parts = split_for_digest(digest->span);
    uint64_t sum = digest_unaligned_bytes(digest->span, parts);
    for (uint64_t i = 0; i < 2 * parts.pairs; i++) {
        sum += digest_word(((const uint64_t *)((char *)digest->span.start + parts.head))[i], i);
    }
    *(uint64_t *)digest->result = sum;
}

static double load_element(assay_type type, const void *device_values, int64_t index) {
    const void *values = simulated_map(device_values);
    return values ? assay_load(type, values, index) : 0;
}

static void run_comparison(void *arguments) {
    const assay_comparison *comparison = &((request *)arguments)->comparison;
    const assay_type type = comparison->type;
    assay_comparison_result result = {0};
    if (!comparison->by_value) {
        result.mismatch_count =
            memcmp(simulated_map(comparison->actual), simulated_map(comparison->expected),
                   comparison->count * assay_type_size(type)) != 0;
    }
    for (int64_t i = 0; comparison->by_value && i < comparison->count; i++) {
        result.mismatch_count += !assay_match_value(
            load_element(type, comparison->expected, i), load_element(type, comparison->actual, i),
            load_element(type, comparison->bounds, i), &result.worst_error_ratio);
    }
    *(assay_comparison_result *)((request *)arguments)->result = result;
}

static void run_timestamp(void *arguments) {
    *(double *)((request *)arguments)->result = omp_get_wtime();
}

static void run_hold(void *arguments) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    const int64_t nanoseconds = deadline.tv_nsec + (int64_t)(1e9 * ((request *)arguments)->number);
    deadline =
        (struct timespec){deadline.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    pthread_mutex_lock(&device.mutex);
    while (device.is_held &&
           pthread_cond_timedwait(&device.changed, &device.mutex, &deadline) == 0) {
    }
    device.is_held = false;
    pthread_mutex_unlock(&device.mutex);
}

static assay_status open_device(assay_device_context *context) {
    snprintf(context->model, sizeof context->model, "simulated device");
    context->capacity = 1;
    context->resolution = 1e-8;
    for (int32_t i = 0; i < QUEUE_COUNT; i++) {
        if (pthread_create(&device.queues[i].thread, NULL, run_queue, &device.queues[i]) != 0) {
            return assay_fail(context->reason, "cannot create a thread");
        }
    }
    return ASSAY_OK;
}

static void close_device(assay_device_context *context) {
    (void)context;
    pthread_mutex_lock(&device.mutex);
    device.is_closing = true;
    pthread_cond_broadcast(&device.changed);
    pthread_mutex_unlock(&device.mutex);
    for (int32_t i = 0; i < QUEUE_COUNT; i++) {
        pthread_join(device.queues[i].thread, NULL);
    }
}

static assay_status finish_work(assay_device_context *context) {
    (void)context;
    simulated_synchronize(MAIN_QUEUE);
    simulated_synchronize(SIDE_QUEUE);
    return ASSAY_OK;
}

static uint64_t get_free_bytes(assay_device_context *context) {
    return context->services->host_bytes_free();
}

static void *allocate_memory(assay_device_context *context, uint64_t bytes) {
    (void)context;
    return toggle_tag(aligned_alloc(256, (bytes + 255) / 256 * 256));
}

static void release_memory(assay_device_context *context, assay_span memory) {
    finish_work(context);
    free(simulated_map(memory.start));
}

static void upload_span(assay_device_context *context, assay_span destination, const void *source) {
    (void)context;
    simulated_synchronize(MAIN_QUEUE);
    memcpy(simulated_map(destination.start), source, destination.bytes);
}

static void download_span(assay_device_context *context, void *destination, assay_span source) {
    (void)context;
    simulated_synchronize(MAIN_QUEUE);
    memcpy(destination, simulated_map(source.start), source.bytes);
}

static void queue_copy(assay_device_context *context, assay_span destination, const void *source) {
    (void)context;
    enqueue_request(run_copy, (request){destination, simulated_map(source)});
}

static void queue_fill(assay_device_context *context, assay_span destination, uint8_t byte) {
    (void)context;
    enqueue_request(run_fill, (request){destination, .number = byte});
}

static void queue_digests(assay_device_context *context, const assay_span *spans, int32_t count,
                          uint64_t *digests) {
    (void)context;
    for (int32_t i = 0; i < count; i++) {
        enqueue_request(run_digest, (request){spans[i], .result = &digests[i]});
    }
}

static void queue_comparison(assay_device_context *context, const assay_comparison *comparison,
                             assay_comparison_result *result) {
    (void)context;
    enqueue_request(run_comparison, (request){.result = result, .comparison = *comparison});
}

static void evict_spans(assay_device_context *context, const assay_span *spans, int32_t count,
                        bool everything) {
    (void)context;
    (void)spans;
    (void)count;
    (void)everything;
    simulated_set_cold(true);
}

static void hold_queue(assay_device_context *context, double limit) {
    (void)context;
    simulated_synchronize(MAIN_QUEUE);
    device.is_held = true;
    enqueue_request(run_hold, (request){.number = limit});
}

/* Lingering lets the side queue's work start. Here that may take a time slice, so it is awaited. */
static bool resume_queue(assay_device_context *context, double linger) {
    (void)context;
    (void)linger;
    pthread_mutex_lock(&device.mutex);
    const bool was_held = device.is_held;
    while (device.queues[SIDE_QUEUE].first) {
        pthread_cond_wait(&device.changed, &device.mutex);
    }
    device.is_held = false;
    pthread_cond_broadcast(&device.changed);
    pthread_mutex_unlock(&device.mutex);
    return was_held;
}

static void start_clock(assay_device_context *context) {
    (void)context;
    enqueue_request(run_timestamp, (request){.result = &device.start_time});
}

static void stop_clock(assay_device_context *context) {
    (void)context;
    enqueue_request(run_timestamp, (request){.result = &device.stop_time});
}

static double get_elapsed(assay_device_context *context) {
    (void)context;
    simulated_synchronize(MAIN_QUEUE);
    return device.stop_time - device.start_time + simulated_get_profiler_overhead();
}

static double get_clock_fraction(assay_device_context *context) {
    (void)context;
    return 1;
}

static double get_bandwidth(assay_device_context *context) {
    (void)context;
    return 0;
}

static bool save_settings(assay_device_context *context, assay_device_settings *settings) {
    (void)context;
    settings->words[0] = simulated_cache_policy;
    simulated_cache_policy = 0;
    return settings->words[0] != 0;
}

static void restore_settings(assay_device_context *context, const assay_device_settings *settings) {
    (void)context;
    simulated_cache_policy = settings->words[0];
}

const assay_device simulated_devices[] = {
    ASSAY_DEVICE(.name = "simulated", .open = open_device, .close = close_device,
                 .finish = finish_work, .bytes_free = get_free_bytes, .allocate = allocate_memory,
                 .release = release_memory, .upload = upload_span, .download = download_span,
                 .copy = queue_copy, .fill = queue_fill, .digest = queue_digests,
                 .evict = evict_spans, .hold = hold_queue, .resume = resume_queue,
                 .start = start_clock, .stop = stop_clock, .elapsed = get_elapsed,
                 .clock_share = get_clock_fraction, .bandwidth = get_bandwidth,
                 .compare = queue_comparison, .save_settings = save_settings,
                 .restore_settings = restore_settings,
                 .measure_flop_rate = simulated_measure_flop_rate,
                 .push_range = simulated_push_range, .pop_range = simulated_pop_range,
                 .profile = simulated_profile, .begin_capture = simulated_begin_capture,
                 .end_capture = simulated_end_capture, .launch_graph = simulated_launch_graph),
    ASSAY_END};
