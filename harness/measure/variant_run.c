#include "measure/variant_run.h"

#include "base/clock.h"
#include "base/machine.h"
#include "base/string_util.h"
#include "measure/plugin_services.h"

#include <stdlib.h>

/* A setup that grows the heap by more than this may hold a copy of an operand. */
enum { MAX_IGNORED_HEAP_BYTES = 32 << 10 };

static void fail_with_status(variant_run *run, assay_status status, const assay_reason *reason,
                             row_reason skip_reason, row_reason error_reason) {
    if (is_pending(run) || status == ASSAY_FATAL) {
        const row_reason failure = status == ASSAY_FATAL ? REASON_FATAL_ERROR : error_reason;
        measurement_fail(&run->measurement, status == ASSAY_SKIP ? skip_reason : failure, "%s",
                         reason->text[0] ? reason->text : "it gave no reason");
    }
    /* After an error the other ranks may be waiting for this one, inside the implementation. */
    if (status == ASSAY_FATAL || (status != ASSAY_SKIP && run->worker->group.ranks.count > 1)) {
        abort_worker(&run->worker->reporter, run->row, &run->measurement);
    }
}

void variant_wait(variant_run *run, assay_status status) {
    device_handle *device = run->operands->device;
    fesetenv(FE_DFL_ENV);
    const bool may_deadlock =
        status != ASSAY_OK && status != ASSAY_SKIP && run->worker->group.ranks.count > 1;
    const assay_status device_status = may_deadlock ? ASSAY_OK : device_finish(device);
    if (device_status == ASSAY_FATAL || (device_status != ASSAY_OK && status == ASSAY_OK)) {
        fail_with_status(run, device_status, &device->reason, REASON_OUT_OF_MEMORY,
                         REASON_DEVICE_ERROR);
    } else if (status != ASSAY_OK) {
        const bool is_out_of_memory = run->scratch.has_failed;
        fail_with_status(run, status, &run->reason,
                         is_out_of_memory ? REASON_OUT_OF_MEMORY : REASON_UNSUPPORTED_CASE,
                         REASON_IMPLEMENTATION_ERROR);
    }
}

static bool merge_status(variant_run *run) {
    run->is_stopped =
        run->is_stopped || !rank_group_merge_status(&run->worker->group, &run->measurement);
    return !run->is_stopped;
}

void variant_clear_failure(variant_run *run) {
    measurement_fail(&run->measurement, REASON_NONE, "%s", "");
    run->is_stopped = false;
}

/* An overwrite explains a wrong output, so it replaces that as the reason. */
static void fail_on_overwrite(variant_run *run, row_reason reason, const assay_reason *detail) {
    if (reason != REASON_NONE && (is_pending(run) || run->measurement.status == ROW_WRONG)) {
        measurement_fail(&run->measurement, reason, "%s", detail->text);
    }
}

static void check_scratch(variant_run *run) {
    if (run->scratch.blocks) {
        scratch_queue_check(&run->scratch);
        variant_wait(run, ASSAY_OK);
        scratch_collect_check(&run->scratch);
    }
    const assay_reason *overwrite = &run->scratch.overwrite;
    fail_on_overwrite(run, overwrite->text[0] ? REASON_OUT_OF_BOUNDS_WRITE : REASON_NONE,
                      overwrite);
}

void variant_enter(variant_run *run) {
    device_handle *device = run->operands->device;
    restore_thread_settings(&run->worker->threads, &run->threads, !run->skips_pool_check);
    if (run->has_device_settings) {
        device->backend->restore_settings(&device->context, &run->device_settings);
    }
    set_remembering_copy(run->copy_index);
}

bool variant_leave(variant_run *run) {
    device_handle *device = run->operands->device;
    set_remembering_copy(0);
    save_thread_settings(&run->worker->threads, &run->threads, !run->skips_pool_check);
    if (device->backend->save_settings) {
        run->has_device_settings =
            device->backend->save_settings(&device->context, &run->device_settings);
    }
    check_scratch(run);
    assay_reason detail;
    const row_reason reason = device_buffers_find_overwrite(run->operands, &detail);
    variant_wait(run, ASSAY_OK);
    fail_on_overwrite(run, reason, &detail);
    return merge_status(run);
}

static const assay_value *get_tunable(const assay_call *call, const char *name) {
    const variant_run *run = (const variant_run *)call;
    return find_named_value(run->implementation->tunables, &run->variant->tunables, name);
}

static assay_status return_allocation(variant_run *run, void *pointer, void *data, uint64_t bytes) {
    memcpy(pointer, &data, sizeof data);
    return data ? ASSAY_OK
                : describe_out_of_memory(run->scratch.device, (double)bytes, " more", &run->reason);
}

static assay_status allocate_scratch(assay_call *call, void *pointer, uint64_t bytes) {
    variant_run *run = (variant_run *)call;
    return return_allocation(run, pointer, scratch_allocate(&run->scratch, bytes), bytes);
}

static assay_status allocate_temporary(assay_call *call, void *pointer, uint64_t bytes) {
    variant_run *run = (variant_run *)call;
    if (run->is_in_setup) {
        return assay_fail(call->reason, "assay_allocate_temporary was called in setup, not in run");
    }
    void *data = scratch_allocate_temporary(&run->scratch, run->operands->call_index, bytes);
    return return_allocation(run, pointer, data, bytes);
}

static assay_status allocate_output(assay_call *call, void *pointer, const char *name,
                                    int64_t count) {
    variant_run *run = (variant_run *)call;
    const case_problem *problem = run->operands->problem;
    if (run->is_in_setup) {
        return assay_fail(call->reason, "assay_allocate_output was called in setup, not in run");
    }
    for (size_t i = 0; i < problem->buffer_count; i++) {
        device_buffer *output = &run->operands->buffers[i];
        if (!(problem->buffers[i].usage & ASSAY_DYNAMIC) ||
            strcmp(problem->buffers[i].name, name) != 0) {
            continue;
        }
        if (count != output->expected_count) {
            measurement_fail(&run->measurement, REASON_OUTPUT_SIZE_MISMATCH,
                             "%s: expected %lld elements, got %lld", name,
                             (long long)output->expected_count, (long long)count);
            return assay_fail(call->reason, "%s", run->measurement.detail.text);
        }
        output->is_requested = true;
        return return_allocation(run, pointer, output->block.data.start, 0);
    }
    return assay_fail(call->reason, "operation %s has no ASSAY_DYNAMIC output called '%s'",
                      problem->operation->name, name);
}

static void release_scratch(assay_call *call, const void *data) {
    scratch_release(&((variant_run *)call)->scratch, data);
}

/* Cells are overwritten in place, since an implementation may report in every call. */
static void report_cell(assay_call *call, const char *column, const char *text) {
    enum { CELL_BYTES = 256 };
    variant_run *run = (variant_run *)call;
    memory_arena *arena = run->operands->problem->arena;
    cell_list *cells = &run->attachments.reported_cells;
    size_t index = 0;
    while (index < cells->count && strcmp(cells->items[index].column, column) != 0) {
        index++;
    }
    if (index == cells->count) {
        const string_list declared = split_string(arena, run->implementation->columns, ",");
        if (string_list_find(&declared, column) < 0) {
            measurement_fail(&run->measurement, REASON_IMPLEMENTATION_ERROR,
                             "assay_report: '%s' is not among the implementation's columns",
                             column);
            return;
        }
        APPEND(
            arena, *cells,
            (named_cell){arena_copy_string(arena, column), arena_allocate(arena, CELL_BYTES, 1)});
    }
    snprintf((char *)cells->items[index].text, CELL_BYTES, "%s", text);
}

static void call_setup(variant_run *run) {
    worker_context *worker = run->worker;
    report_phase(&worker->reporter, run->row, PHASE_SETUP);
    /* A library that sends messages grows its heap for them, and holds no operand there. */
    const bool watches_heap = run->operands->device->context.is_host && !worker->group.backend &&
                              !worker->reporter.is_sampling;
    const size_t heap_bytes = watches_heap ? count_heap_bytes() : 0;
    const double start_time = get_monotonic_time();
    run->is_in_setup = true;
    variant_wait(run, run->implementation->setup(&run->call));
    run->is_in_setup = false;
    run->setup_seconds = get_monotonic_time() - start_time - run->scratch.poisoning_seconds;
    run->operands->has_hidden_memory |=
        watches_heap && count_heap_bytes() > heap_bytes + MAX_IGNORED_HEAP_BYTES;
    merge_status(run);
}

void variant_set_up(variant_run *run) {
    static const assay_call_services services = {
        sizeof services, get_tunable,        allocate_scratch, release_scratch,
        allocate_output, allocate_temporary, report_cell};
    device_buffers *operands = run->operands;
    if (run->implementation->flags & ASSAY_SETUP_READS_INPUTS &&
        run->setup_generation != operands->problem->generation) {
        variant_tear_down(run);
    }
    device_buffers_upload(operands);
    if (run->is_set_up || !can_call(run)) {
        return;
    }
    run->call = (assay_call){.size = sizeof run->call,
                             .args = operands->args,
                             .state = allocate_zeroed(1, run->implementation->state_size),
                             .data = run->implementation->data,
                             .stream = operands->device->context.stream,
                             .ranks = &run->worker->group.ranks,
                             .reason = &run->reason,
                             .services = &plugin_services,
                             .harness = &services};
    run->scratch = (scratch_memory){operands->device};
    run->is_set_up = true;
    run->setup_generation = operands->problem->generation;
    if (run->implementation->setup) {
        call_setup(run);
    }
}

void variant_tear_down(variant_run *run) {
    if (!run->is_set_up) {
        return;
    }
    if (run->implementation->teardown) {
        report_phase(&run->worker->reporter, run->row, PHASE_TEARDOWN);
        run->implementation->teardown(&run->call);
        variant_wait(run, ASSAY_OK);
    }
    check_scratch(run);
    scratch_release_all(&run->scratch);
    free(run->call.state);
    run->is_set_up = false;
}

bool variant_select_copy(variant_run *run, int32_t copy_index) {
    const loaded_plugin *copy = copy_index > 0
                                    ? get_plugin_copy(&run->worker->loader, run->plugin, copy_index)
                                    : run->plugin;
    if (copy) {
        run->implementation =
            &copy->manifest.implementations.items[run->variant->implementation.index];
        run->copy_index = copy_index;
        set_remembering_copy(copy_index);
    }
    return copy;
}

void variant_finish(variant_run *run) {
    if (run->is_set_up && run->implementation->teardown) {
        variant_enter(run);
        variant_tear_down(run);
        variant_leave(run);
    }
    variant_tear_down(run);
    if (is_pending(run)) {
        run->measurement.status = ROW_OK;
        run->measurement.flags |=
            run->implementation->flags & ASSAY_SETUP_READS_INPUTS ? FLAG_SETUP_READS_INPUTS : 0;
    }
    free(run->threads.affinities);
    run->threads = (thread_settings){0};
    report_row(&run->worker->reporter, run->row, &run->measurement, &run->attachments);
}
