#include "supervisor/dispatcher.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "supervisor/job_batch.h"
#include "supervisor/simulation_dispatcher.h"

#include <math.h>

static bool are_optional_strings_equal(const char *a, const char *b) {
    return strcmp(a ? a : "", b ? b : "") == 0;
}

static const assay_value *get_setting(const case_record *record, enum setting_id which) {
    return get_case_setting(record->benchmark, record->values, which);
}

static const benchmark_variant *get_variant(const case_record *record, size_t index) {
    return &record->benchmark->variants.items[index];
}

/* `threads = 0` gives each rank one thread. */
static int32_t get_threads_per_rank(const case_record *record) {
    const int32_t threads = (int32_t)get_setting(record, SETTING_THREADS)->integer;
    return threads > 0 ? threads : 1;
}

static void skip_if_unrunnable(const dispatcher *self, const case_record *record, size_t index) {
    const planned_benchmark *section = record->benchmark;
    const implementation_entry *entry = get_variant(record, index)->implementation;
    const assay_implementation *implementation = entry->descriptor;
    const int32_t rank_count = (int32_t)get_setting(record, SETTING_RANKS)->integer;
    const int32_t threads = get_threads_per_rank(record);
    const char *missing_backend = catalog_find_missing_backend(self->catalog, entry);
    row_measurement *row = &record->rows[index];
    const benchmark_variant *variant = get_variant(record, index);
    if (variant->failure) {
        measurement_fail(row, variant->failure_reason, "%s", variant->failure);
    } else if (missing_backend) {
        measurement_fail(row, REASON_BACKEND_MISSING, MISSING_BACKEND_FORMAT, missing_backend);
    } else if (self->pool->options.in_process &&
               (implementation->group || implementation->environment)) {
        measurement_fail(row, REASON_NEEDS_OWN_PROCESS,
                         "needs a process of its own, so it cannot run --in-process");
    } else if (self->timed && implementation->group && section->launcher.is_local &&
               !section->settings.oversubscribe && !has_platform(section) &&
               (int64_t)rank_count * threads > count_usable_cores()) {
        measurement_fail(row, REASON_OVERSUBSCRIBED, OVERSUBSCRIBED_FORMAT, rank_count, threads,
                         count_usable_cores());
    }
}

/* "SECTION: VARIANT KEY=VALUE ...", with the swept values. */
static const char *format_row_name(memory_arena *arena, const case_record *record, size_t index) {
    const planned_benchmark *section = record->benchmark;
    const char *name = arena_format(arena, "%s: %s", section->section->name,
                                    format_variant_label(arena, get_variant(record, index)));
    for (size_t i = 0; i < section->axis_count; i++) {
        if (section->axes[i].values.count > 1 && record->values[i].text) {
            name = append_tunable_to_label(arena, name, section->axes[i].parameter->name,
                                           record->values[i].text);
        }
    }
    return name;
}

static void add_batch_row(job_batch *batch, size_t index) {
    const benchmark_variant *variant = get_variant(batch->record, index);
    const catalog_entry_list *devices = &batch->dispatcher->catalog->devices;
    const catalog_entry *device =
        catalog_find(devices, variant->implementation->descriptor->device);
    device_ceilings *ceilings = &batch->dispatcher->ceilings[device - devices->items];
    APPEND(batch->arena, batch->rows, &batch->record->rows[index]);
    APPEND(batch->arena, batch->ceilings, ceilings);
    APPEND(batch->arena, batch->job.rows,
           (job_variant){variant->code, device->reference, variant->tunables, *ceilings,
                         format_row_name(batch->arena, batch->record, index)});
    batch->launch.is_for_profiling |= batch->record->is_profiling && !runs_on_host(variant);
}

/* Collects the pending rows that need the same kind of worker as the one at `first_index`. */
static void build_batch(job_batch *batch, size_t first_index) {
    const case_record *record = batch->record;
    const planned_benchmark *section = record->benchmark;
    const assay_implementation *first =
        get_variant(record, first_index)->implementation->descriptor;
    batch->launch = (launch_request){.launcher = &section->launcher,
                                     .rank_count = 1,
                                     .threads_per_rank = get_threads_per_rank(record),
                                     .gpu = section->settings.gpu,
                                     .environment = first->environment};
    batch->job = (job){.operation = section->operation_reference,
                       .parameters = {(assay_value *)record->values, section->parameter_count},
                       .settings = section->settings,
                       .counters = section->fixed_settings[SETTING_COUNTERS].text};
    if (first->group) {
        const catalog_entry *group =
            catalog_find(&batch->dispatcher->catalog->groups, first->group);
        batch->launch.group = group->descriptor;
        batch->launch.rank_count = (int32_t)get_setting(record, SETTING_RANKS)->integer;
        batch->job.group = group->reference;
    }
    job_settings *settings = &batch->job.settings;
    settings->timed = batch->dispatcher->timed;
    settings->keeps_samples = batch->dispatcher->keeps_samples;
    settings->cold = get_setting(record, SETTING_CACHE)->choice == CACHE_COLD;
    settings->is_pipelined = is_pipelined(get_setting(record, SETTING_TIMING));
    settings->is_profiling = record->is_profiling;
    settings->threads = (int32_t)get_setting(record, SETTING_THREADS)->integer;
    settings->seed = (uint64_t)get_setting(record, SETTING_SEED)->integer;
    settings->rank_count = batch->launch.rank_count;
    batch->job.platform = get_setting(record, SETTING_PLATFORM)->path;
    if (batch->job.platform) {
        batch->launch = (launch_request){.environment = first->environment, .is_simulation = true};
        add_batch_row(batch, first_index);
        return;
    }
    for (size_t i = first_index; i < section->variants.count; i++) {
        const assay_implementation *other = get_variant(record, i)->implementation->descriptor;
        if (record->rows[i].status == ROW_PENDING &&
            are_optional_strings_equal(other->group, first->group) &&
            are_optional_strings_equal(other->environment, first->environment)) {
            add_batch_row(batch, i);
        }
    }
}

static void fail_batch(const job_batch *batch, row_reason reason, const char *detail) {
    if (reason == REASON_LAUNCH_FAILED && batch->launch.group) {
        attribute_launch_failure(batch->launch.launcher->name, detail, &batch->rows);
    } else {
        fail_pending_rows(&batch->rows, reason, detail);
    }
}

static void merge_ceilings(device_ceilings *known, const device_ceilings *received) {
    known->bandwidth = fmax(known->bandwidth, received->bandwidth);
    for (size_t type = 0; type < MAX_ELEMENT_TYPES; type++) {
        known->flop_rates[type] = fmax(known->flop_rates[type], received->flop_rates[type]);
    }
}

static void receive_attachments(const job_batch *batch, frame *message) {
    int32_t index = 0;
    SERIALIZE(message, index);
    const row_measurement *row = find_pending_row(&batch->rows, index);
    if (row) {
        serialize_attachments(message, &batch->record->attachments[row - batch->record->rows]);
    }
}

static void receive_row(const job_batch *batch, frame *message) {
    int32_t index = 0;
    row_measurement result = {0};
    SERIALIZE(message, index);
    SERIALIZE(message, result);
    row_measurement *row = find_pending_row(&batch->rows, index);
    if (index < 0) {
        const bool is_launch = result.reason == REASON_LAUNCH_FAILED;
        fail_batch(batch, result.reason,
                   arena_format(batch->arena, is_launch ? "failed: %s" : "%s", result.detail.text));
    } else if (row) {
        merge_ceilings(batch->ceilings.items[index], &result.ceilings);
        *row = result;
    }
}

static void receive_cost(job_cost *total, frame *message) {
    job_cost cost = {0};
    SERIALIZE(message, cost);
    for (size_t phase = 0; phase < PHASE_COUNT; phase++) {
        total->seconds[phase] += cost.seconds[phase];
    }
    total->peak_bytes = fmax(total->peak_bytes, cost.peak_bytes);
}

static void handle_worker_failure(const job_batch *batch, pooled_worker *worker, worker_event event,
                                  time_limits limits) {
    const bool has_launcher = worker->process.has_launcher;
    worker_failure failure = {.location = worker->process.failed_location,
                              .limits = limits,
                              .launcher_name = has_launcher ? batch->launch.launcher->name : NULL,
                              .is_first_job = worker->finished_job_count == 0};
    const int status = worker_pool_remove(batch->dispatcher->pool, worker, false);
    if (event == WORKER_DIED) {
        failure.exit_description = describe_exit_status(batch->arena, status, has_launcher);
    }
    if (batch->job.platform) {
        attribute_simulation_failure(failure, &batch->rows);
    } else {
        attribute_failure(&failure, &batch->rows);
    }
}

worker_event job_batch_receive(job_batch *batch) {
    dispatcher *self = batch->dispatcher;
    pooled_worker *worker = batch->worker;
    time_limits limits = derive_time_limits(batch->record->benchmark->timeout);
    if (batch->job.platform) {
        /* The last location may be that of a rank that has left the call. */
        limits.in_harness = limits.in_implementation;
    }
    frame message;
    const worker_event event =
        worker_process_receive(&worker->process, limits, batch->arena, &message);
    const int32_t kind = event == WORKER_MESSAGE ? message.kind : -1;
    if (event == WORKER_DIED || event == WORKER_TIMED_OUT) {
        handle_worker_failure(batch, worker, event, limits);
        batch->worker = NULL;
    } else if (kind == MESSAGE_FACTS) {
        SERIALIZE(&message, batch->record->facts);
    } else if (kind == MESSAGE_ATTACHMENTS) {
        receive_attachments(batch, &message);
    } else if (kind == MESSAGE_ROW || kind == MESSAGE_LAST_ROW) {
        receive_row(batch, &message);
    } else if (kind == MESSAGE_DONE) {
        worker->finished_job_count++;
        receive_cost(&self->cost, &message);
        fail_batch(batch, REASON_NO_RESULT, "the worker returned no result");
        batch->worker = NULL;
    }
    if (kind == MESSAGE_LAST_ROW || event == WORKER_INTERRUPTED ||
        (kind == MESSAGE_DONE && batch->job.platform)) {
        worker_pool_remove(self->pool, worker, false);
        batch->worker = NULL;
    }
    return event;
}

void job_batch_start(job_batch *batch, size_t first_index) {
    error_info error = {0};
    build_batch(batch, first_index);
    batch->worker = worker_pool_acquire(batch->dispatcher->pool, &batch->launch, &error);
    if (!batch->worker) {
        fail_batch(batch, REASON_LAUNCH_FAILED, error.message);
        error_clear(&error);
        return;
    }
    frame message = frame_begin(MESSAGE_JOB);
    serialize_job(&message, &batch->job);
    worker_process_send(&batch->worker->process, &message);
}

case_record create_case_record(memory_arena *arena, const planned_benchmark *benchmark,
                               const assay_value *values) {
    const size_t count = benchmark->variants.count;
    return (case_record){.benchmark = benchmark,
                         .values = values,
                         .rows = arena_allocate(arena, count, sizeof(row_measurement)),
                         .attachments = arena_allocate(arena, count, sizeof(row_attachments))};
}

bool dispatch_case(dispatcher *self, case_record *record, memory_arena *arena) {
    const size_t row_count = record->benchmark->variants.count;
    for (size_t i = 0; i < row_count; i++) {
        skip_if_unrunnable(self, record, i);
    }
    if (has_platform(record->benchmark)) {
        dispatch_simulated_case(self, record, arena);
    }
    for (size_t i = 0; i < row_count; i++) {
        while (record->rows[i].status == ROW_PENDING && !get_interrupt_signal()) {
            job_batch batch = {.dispatcher = self, .record = record, .arena = arena};
            job_batch_start(&batch, i);
            while (batch.worker) {
                job_batch_receive(&batch);
                self->on_idle(self->data);
            }
        }
    }
    return !get_interrupt_signal();
}
