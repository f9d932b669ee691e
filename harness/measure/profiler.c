#include "measure/profiler.h"

#include "base/string_util.h"
#include "measure/kernel_trace.h"
#include "measure/verified_call.h"
#include "stats/sample_set.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_RENEWED_BYTES = 256 << 10, MAX_REPEATS = 5 };

/* Fewer repeats are made where they would take longer than this. */
static const double max_repeated_seconds = 20e-3;

typedef struct profiled_column {
    const char *name;
    sample_set values;
} profiled_column;

typedef struct row_profiler {
    assay_profiler public_view; /* First, so that the backend's pointer converts to this struct. */
    case_state *state;
    variant_run *run;
    memory_arena *arena;
    bool renews_inputs;
    LIST(profiled_column) columns;
    LIST(kernel_trace) traces;
} row_profiler;

typedef struct bracketed_call {
    variant_run *run;
    void (*begin)(void *data);
    void (*end)(void *data);
    void *data;
} bracketed_call;

static assay_status run_bracketed(void *data) {
    const bracketed_call *call = data;
    call->begin(call->data);
    const assay_status status = call->run->implementation->run(&call->run->call);
    call->end(call->data);
    return status;
}

/* `hooks` may be NULL. */
static void make_call_on_all_ranks(const row_profiler *self, const call_hooks *hooks) {
    const bool is_cold = self->state->job->settings.cold;
    if (self->renews_inputs) {
        renew_timed_inputs(self->state, self->run);
    }
    if (!is_cold) {
        make_warming_call(self->run);
    }
    make_profiled_call(self->run, is_cold, hooks);
}

static bool make_call(assay_profiler *profiler, void (*begin)(void *data), void (*end)(void *data),
                      void *data) {
    const row_profiler *self = (row_profiler *)profiler;
    bracketed_call call = {self->run, begin, end, data};
    rank_group_is_any(&self->state->worker->group, true);
    make_call_on_all_ranks(self, &(call_hooks){&call, .run = run_bracketed});
    return is_pending(self->run);
}

static void report_value(assay_profiler *profiler, const char *column, double value) {
    row_profiler *self = (row_profiler *)profiler;
    if (!isfinite(value)) {
        return;
    }
    size_t index = 0;
    while (index < self->columns.count && strcmp(self->columns.items[index].name, column) != 0) {
        index++;
    }
    if (index == self->columns.count) {
        APPEND(self->arena, self->columns,
               (profiled_column){arena_copy_string(self->arena, column)});
    }
    sample_set_add(&self->columns.items[index].values, &value, 1);
}

static void report_trace(assay_profiler *profiler, const assay_kernel_record *records,
                         int32_t count) {
    row_profiler *self = (row_profiler *)profiler;
    APPEND(self->arena, self->traces, create_kernel_trace(self->arena, records, (size_t)count));
}

static void report_warning(assay_profiler *profiler, const char *message) {
    const row_profiler *self = (row_profiler *)profiler;
    APPEND(self->arena, self->run->attachments.warnings, arena_copy_string(self->arena, message));
}

static void attach_value(const row_profiler *self, const char *column, double value) {
    const char *text = fabs(value) < 1e7 ? arena_format(self->arena, "%.7g", value)
                                         : arena_format(self->arena, "%.0f", value);
    APPEND(self->arena, self->run->attachments.profile_cells, (named_cell){column, text});
}

static int compare_kernel_times(const void *first, const void *second) {
    const double a = ((const kernel_trace *)first)->kernel_seconds;
    const double b = ((const kernel_trace *)second)->kernel_seconds;
    return (a > b) - (a < b);
}

static void attach_median_trace(const row_profiler *self) {
    qsort(self->traces.items, self->traces.count, sizeof *self->traces.items, compare_kernel_times);
    const kernel_trace *trace = &self->traces.items[(self->traces.count - 1) / 2];
    const assay_kernel_record *longest = trace->longest;
    self->run->attachments.kernels = trace->kernels;
    self->run->attachments.busy_seconds = trace->busy_seconds;
    attach_value(self, "kernel_us", 1e6 * trace->kernel_seconds);
    attach_value(self, "kernel_count", (double)trace->kernels.count);
    if (longest) {
        attach_value(self, "registers", longest->registers);
        attach_value(self, "local_bytes", longest->local_bytes);
        attach_value(self, "shared_bytes", longest->shared_bytes);
    }
    if (longest && longest->occupancy > 0) {
        attach_value(self, "occupancy_pct", 100 * longest->occupancy);
    }
}

static void attach_profile(const row_profiler *self) {
    if (self->traces.count > 0) {
        attach_median_trace(self);
    }
    for (profiled_column *column = self->columns.items;
         column && column < self->columns.items + self->columns.count; column++) {
        attach_value(self, column->name, sample_set_get_quantile(&column->values, 0.5));
        sample_set_free(&column->values);
    }
}

static void profile_variant(case_state *state, variant_run *run, const string_list *counters) {
    const rank_group *group = &state->worker->group;
    device_handle *device = run->operands->device;
    const double affordable_count =
        max_repeated_seconds / rank_group_get_max(group, run->min_call_seconds);
    row_profiler self = {
        {sizeof self.public_view, counters->items, (int32_t)counters->count,
         (int32_t)fmin(1 + affordable_count, MAX_REPEATS), make_call, report_value, report_trace,
         report_warning},
        state,
        run,
        state->problem.arena,
        !rank_group_is_any(group, device_buffers_count_bytes(run->operands) > MAX_RENEWED_BYTES)};
    variant_enter(run);
    variant_set_up(run);
    if (device->backend->profile) {
        device->backend->profile(&device->context, &self.public_view);
    } else {
        report_warning(
            &self.public_view,
            arena_format(self.arena, "the device '%s' has no profiler", device->backend->name));
    }
    /* The backends of other ranks may need more calls. */
    while (rank_group_is_any(group, false)) {
        make_call_on_all_ranks(&self, NULL);
    }
    attach_profile(&self);
    if (!variant_leave(run)) {
        variant_finish(run);
    }
}

void profile_variants(case_state *state) {
    const string_list counters = split_string(state->problem.arena, state->job->counters, ",");
    begin_round(state, -1, get_next_timed_round(state));
    for (variant_run *run = state->runs; run < state->runs + state->run_count; run++) {
        if (is_pending(run)) {
            profile_variant(state, run, &counters);
        }
    }
}
