#include "measure/case_runner.h"

#include "measure/ceilings.h"
#include "measure/plugin_services.h"
#include "measure/profiler.h"
#include "measure/sampler.h"
#include "measure/screening.h"
#include "measure/simulated_timing.h"
#include "measure/verifier.h"

#include <math.h>

/* Finishes the pending variants on `operands` (on any, if NULL), unless all ranks have ASSAY_OK. */
static void require_ok(case_state *state, const device_buffers *operands, assay_status status,
                       const assay_reason *detail, row_reason skip_reason) {
    row_measurement outcome = {0};
    if (status != ASSAY_OK) {
        const row_reason error_reason = operands ? REASON_DEVICE_ERROR : REASON_OPERATION_ERROR;
        measurement_fail(&outcome, status == ASSAY_SKIP ? skip_reason : error_reason, "%s",
                         detail->text);
    }
    if (rank_group_merge_status(&state->worker->group, &outcome)) {
        return;
    }
    for (variant_run *run = state->runs; run < state->runs + state->run_count; run++) {
        if (is_pending(run) && (!operands || run->operands == operands)) {
            measurement_fail(&run->measurement, outcome.reason, "%s", outcome.detail.text);
            variant_finish(run);
        }
    }
}

/* The supervisor has seen this plugin load, so a failure means another node, or a changed file. */
loaded_plugin *require_plugin(worker_context *worker, descriptor_reference reference, int32_t row) {
    loaded_plugin *plugin = get_plugin(&worker->loader, reference.path);
    if (plugin->manifest.load_error) {
        row_measurement failure = {0};
        measurement_fail(&failure, REASON_PLUGIN_LOAD_FAILED, "cannot load %s: %s", reference.path,
                         plugin->manifest.load_error);
        abort_worker(&worker->reporter, row, &failure);
    }
    return plugin;
}

static void join_group(worker_context *worker, const job *request) {
    const descriptor_reference reference = request->group;
    if (!reference.path || worker->group.backend) {
        return;
    }
    const loaded_plugin *plugin = require_plugin(worker, reference, -1);
    const assay_group *backend = &plugin->manifest.groups.items[reference.index];
    assay_reason reason = {0};
    assay_status status = rank_group_join(&worker->group, backend, &reason);
    const int32_t world_size = worker->group.ranks.count;
    if (status == ASSAY_OK && world_size != request->settings.rank_count) {
        status = assay_fail(&reason, WORLD_SIZE_FORMAT, world_size, request->settings.rank_count);
    }
    if (status != ASSAY_OK) {
        row_measurement failure = {0};
        measurement_fail(&failure, REASON_LAUNCH_FAILED, "%s", reason.text);
        abort_worker(&worker->reporter, -1, &failure);
    }
    note_plugin_versions(plugin);
    worker->max_thread_count = 1;
}

static device_buffers *get_operands(case_state *state, descriptor_reference reference) {
    worker_context *worker = state->worker;
    const assay_device *backend =
        &require_plugin(worker, reference, -1)->manifest.devices.items[reference.index];
    device_handle *device =
        get_device(&worker->devices, backend, state->job->settings.gpu, &worker->group.ranks);
    for (size_t i = 0; i < state->operand_set_count; i++) {
        if (state->operand_sets[i].device == device) {
            return &state->operand_sets[i];
        }
    }
    state->operand_sets[state->operand_set_count] = (device_buffers){device, &state->problem};
    return &state->operand_sets[state->operand_set_count++];
}

static assay_status check_capacity(const case_state *state, const assay_device_context *device,
                                   assay_reason *reason) {
    const job_settings *settings = &state->job->settings;
    const int32_t rank_count = state->worker->group.ranks.local_count;
    const bool has_thread_setting =
        state->worker->group.backend && device->is_host && settings->threads > 0;
    const int32_t thread_count = has_thread_setting ? settings->threads : 1;
    if (!settings->timed || (int64_t)rank_count * thread_count <= device->capacity) {
        return ASSAY_OK;
    }
    if (!device->is_host) {
        return assay_skip(reason, "timing needs one GPU per rank (ranks=%d, GPUs=%d)", rank_count,
                          device->capacity);
    }
    return settings->oversubscribe ? ASSAY_OK
                                   : assay_skip(reason, OVERSUBSCRIBED_FORMAT, rank_count,
                                                thread_count, device->capacity);
}

static void init_variants(case_state *state, int32_t thread_count) {
    worker_context *worker = state->worker;
    for (size_t i = 0; i < state->run_count; i++) {
        variant_run *run = &state->runs[i];
        *run = (variant_run){.row = (int32_t)i,
                             .variant = &state->job->rows.items[i],
                             .worker = worker,
                             .measurement.thread_count = thread_count,
                             .min_call_seconds = INFINITY};
        report_phase(&worker->reporter, run->row, PHASE_STARTING);
        /* The device comes first, since its plugin knows where its runtime library is. */
        run->operands = get_operands(state, run->variant->device);
        run->plugin = require_plugin(worker, run->variant->implementation, run->row);
        variant_select_copy(run, 0);
        if (state->job->platform) {
            variant_select_copy(run, 1); /* So that simulated ranks share no static variables. */
        }
        memcpy(run->measurement.device, run->operands->device->context.model,
               sizeof run->measurement.device);
    }
    report_phase(&worker->reporter, -1, PHASE_PREPARING);
    for (size_t s = 0; s < state->operand_set_count; s++) {
        const device_buffers *operands = &state->operand_sets[s];
        device_handle *device = operands->device;
        assay_reason reason;
        if (worker->group.backend &&
            rank_group_are_distinct(&worker->group, device->context.hardware_id)) {
            device->context.capacity = worker->group.ranks.local_count;
        }
        require_ok(state, operands, device->open_status, &device->reason,
                   REASON_DEVICE_UNAVAILABLE);
        require_ok(state, operands, check_capacity(state, &device->context, &reason), &reason,
                   REASON_OVERSUBSCRIBED);
    }
}

static void allocate_operands(case_state *state) {
    case_problem *problem = &state->problem;
    double host_operand_bytes = 0;
    bool needs_downloads = false;
    for (size_t s = 0; s < state->operand_set_count; s++) {
        const device_buffers *operands = &state->operand_sets[s];
        if (has_pending_variant(state, operands)) {
            const bool is_host = operands->device->context.is_host;
            host_operand_bytes += is_host ? device_buffers_count_bytes(operands) : 0;
            needs_downloads |= !is_host;
        }
    }
    require_ok(state, NULL, problem_allocate(problem, host_operand_bytes, needs_downloads),
               &problem->reason, REASON_OUT_OF_MEMORY);
    for (size_t s = 0; s < state->operand_set_count; s++) {
        device_buffers *operands = &state->operand_sets[s];
        if (has_pending_variant(state, operands)) {
            if (state->job->settings.timed && state->job->settings.screening == SCREENING_OFF &&
                !problem->operation->collective) {
                measure_ceilings(state, operands);
            }
            require_ok(state, operands, device_buffers_allocate(operands, &problem->reason),
                       &problem->reason, REASON_OUT_OF_MEMORY);
        }
    }
}

static void skip_unsupported_types(case_state *state) {
    const uint32_t default_types = ASSAY_TYPE_BIT(ASSAY_F64 + 1) - 1;
    const uint32_t required_types = problem_get_required_types(&state->problem);
    for (variant_run *run = state->runs; run < state->runs + state->run_count; run++) {
        if (!is_pending(run)) {
            continue;
        }
        const uint32_t declared_types = run->implementation->supported_types;
        const uint32_t missing_types =
            required_types & ~(declared_types ? declared_types : default_types);
        if (missing_types != 0) {
            measurement_fail(&run->measurement, REASON_UNSUPPORTED_TYPE,
                             "%s is not among its supported_types",
                             assay_type_name(__builtin_ctz(missing_types)));
        }
        if (!rank_group_merge_status(&state->worker->group, &run->measurement)) {
            variant_finish(run);
        }
    }
}

static void measure_variants(case_state *state) {
    const screening_mode screening = state->job->settings.screening;
    if (screening != SCREENING_QUICK && has_pending_variant(state, NULL)) {
        verify_variants(state);
    }
    if (screening != SCREENING_OFF && has_pending_variant(state, NULL)) {
        screen_variants(state);
    }
    if (state->job->settings.timed && has_pending_variant(state, NULL)) {
        (state->job->settings.is_profiling ? profile_variants : sample_variants)(state);
    }
}

static void run_variants(case_state *state, int32_t thread_count) {
    worker_context *worker = state->worker;
    case_problem *problem = &state->problem;
    const assay_status status = problem_prepare(problem, &worker->group.ranks);
    report_facts(&worker->reporter, &problem->facts);
    require_ok(state, NULL, status, &problem->reason, REASON_OPERATION_SKIPPED);
    skip_unsupported_types(state);
    report_phase(&worker->reporter, -1, PHASE_TRANSFERRING);
    if (state->job->platform && has_pending_variant(state, NULL)) {
        require_ok(state, NULL, reserve_simulated_memory(state->operand_sets, &problem->reason),
                   &problem->reason, REASON_OUT_OF_MEMORY);
    }
    if (has_pending_variant(state, NULL)) {
        allocate_operands(state);
    }
    capture_thread_defaults(&worker->threads, thread_count, worker->max_thread_count);
    const job_settings *settings = &state->job->settings;
    if (!state->job->platform || (!settings->timed && settings->screening == SCREENING_OFF)) {
        measure_variants(state);
    } else if (has_pending_variant(state, NULL)) {
        time_simulated_variant(state);
    }
    for (variant_run *run = state->runs; run < state->runs + state->run_count; run++) {
        if (is_pending(run)) {
            variant_finish(run);
        }
    }
}

void run_job(worker_context *worker, const job *request, memory_arena *arena) {
    const size_t count = request->rows.count;
    case_state state = {.worker = worker,
                        .job = request,
                        .runs = arena_allocate(arena, count, sizeof *state.runs),
                        .run_count = count,
                        .operand_sets = arena_allocate(arena, count, sizeof *state.operand_sets)};
    report_job_start(&worker->reporter);
    join_group(worker, request);
    omp_set_num_threads(worker->max_thread_count);
    const plugin_manifest *manifest = &require_plugin(worker, request->operation, -1)->manifest;
    state.problem =
        (case_problem){.operation = &manifest->operations.items[request->operation.index],
                       .job = request,
                       .arena = arena,
                       .slab = &worker->slab,
                       .reporter = &worker->reporter,
                       .provided.loader = &worker->loader};
    const int32_t thread_count =
        request->settings.threads > 0 ? request->settings.threads : worker->max_thread_count;
    init_variants(&state, thread_count);
    if (has_pending_variant(&state, NULL)) {
        run_variants(&state, thread_count);
    }
    report_phase(&worker->reporter, -1, PHASE_TRANSFERRING);
    for (size_t s = 0; s < state.operand_set_count; s++) {
        device_buffers_release(&state.operand_sets[s]);
    }
    problem_release(&state.problem);
    report_job_end(&worker->reporter);
}
