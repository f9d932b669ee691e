#include "measure/case_problem.h"

#include "base/number.h"
#include "measure/buffer_flags.h"
#include "measure/plugin_services.h"
#include "measure/problem_services.h"
#include "model/element_type.h"

#include <math.h>
#include <stdlib.h>

enum { HOST_ALIGNMENT = 256, MIN_PARALLEL_ELEMENTS = 1 << 16 };

const assay_value *find_named_value(const assay_parameter *table, const job_values *values,
                                    const char *name) {
    static const assay_value unset = {.size = sizeof unset};
    for (size_t i = 0; i < values->count; i++) {
        if (strcmp(table[i].name, name) == 0) {
            return &values->items[i];
        }
    }
    return &unset;
}

static void record_work(case_problem *problem) {
    problem->facts.bytes = problem->public_view.bytes;
    problem->facts.flops = problem->public_view.flops;
    problem->facts.bus_bytes = problem->public_view.bus_bytes;
}

assay_status problem_prepare(case_problem *problem, const assay_ranks *ranks) {
    const assay_operation *operation = problem->operation;
    assay_problem *view = &problem->public_view;
    problem->scratch_args = arena_allocate(problem->arena, 1, operation->args_size);
    *view = (assay_problem){.size = sizeof *view,
                            .args = arena_allocate(problem->arena, 1, operation->args_size),
                            .state = arena_allocate(problem->arena, 1, operation->state_size),
                            .seed = problem->job->settings.seed,
                            .ranks = ranks,
                            .reason = &problem->reason,
                            .services = &plugin_services,
                            .harness = &problem_services};
    ASSAY_TRY(operation->prepare(view, operation->data));
    uint32_t usage = 0;
    for (size_t i = 0; i < problem->buffer_count; i++) {
        usage |= problem->buffers[i].usage;
    }
    if (!problem->has_api_error && !(usage & ASSAY_OUT) && !operation->collective) {
        set_api_error(problem, "prepare", "declares no output, so nothing could be verified");
    }
    if (!problem->has_api_error && operation->compare && !(usage & ASSAY_CUSTOM_COMPARISON)) {
        set_api_error(problem, "compare", "has no output with ASSAY_CUSTOM_COMPARISON to check");
    }
    problem->first_round =
        operation->exact && usage & ASSAY_ROUNDED ? ASSAY_ROUND_EXACT : ASSAY_ROUND_TIMED;
    record_work(problem);
    return problem->has_api_error ? ASSAY_ERROR : ASSAY_OK;
}

uint32_t problem_get_required_types(const case_problem *problem) {
    const char *dtype = assay_parameter_value(&problem->public_view, "dtype")->text;
    const bool has_dtype = dtype && strcmp(assay_type_name(assay_type_named(dtype)), dtype) == 0;
    uint32_t types = has_dtype ? ASSAY_TYPE_BIT(assay_type_named(dtype)) : 0;
    for (size_t i = 0; i < problem->buffer_count; i++) {
        const assay_type type = problem->buffers[i].type;
        if (has_dtype ? is_narrow_type(type) : is_floating_type(type)) {
            types |= ASSAY_TYPE_BIT(type);
        }
    }
    return types;
}

/* Returns the total size of the host copies, and assigns their addresses if `start` is not NULL. */
static size_t assign_addresses(case_problem *problem, char *start, bool needs_downloads) {
    size_t offset = 0;
    for (size_t i = 0; i < problem->buffer_count; i++) {
        case_buffer *buffer = &problem->buffers[i];
        void **pointers[] = {is_input(buffer) ? &buffer->input : NULL,
                             is_output(buffer) ? &buffer->expected : NULL,
                             buffer->usage & ASSAY_ROUNDED ? &buffer->bounds : NULL,
                             is_output(buffer) && needs_downloads ? &buffer->downloaded : NULL};
        for (size_t p = 0; p < COUNT_OF(pointers); p++) {
            if (pointers[p]) {
                *pointers[p] = start ? start + offset : NULL;
                offset += (buffer->bytes / HOST_ALIGNMENT + 1) * HOST_ALIGNMENT;
            }
        }
    }
    return offset;
}

assay_status problem_allocate(case_problem *problem, double extra_bytes, bool needs_downloads) {
    needs_downloads = needs_downloads || problem->operation->normalise;
    const size_t bytes = assign_addresses(problem, NULL, needs_downloads);
    ASSAY_TRY(assay_require(&problem->public_view, (double)bytes + extra_bytes));
    if (!host_slab_reserve(problem->slab, bytes)) {
        return assay_skip(&problem->reason, "needs %s of host memory, and mmap failed",
                          format_bytes((double)bytes + extra_bytes).text);
    }
    problem->host_bytes = assign_addresses(problem, problem->slab->start, needs_downloads);
    return ASSAY_OK;
}

uint8_t problem_get_poison(const case_problem *problem, const case_buffer *buffer) {
    const round_spec spec = problem->spec;
    const uint64_t serial = spec.timed_input_id != 0 ? spec.timed_input_id : (uint64_t)spec.round;
    return get_poison_byte(buffer->type, serial % 2);
}

static bool should_refill(const case_problem *problem, const case_buffer *buffer) {
    if (buffer->usage & ASSAY_CONSTANT) {
        return buffer->generation == 0;
    }
    return !(buffer->usage & ASSAY_FIXED) || problem->spec.round <= ASSAY_ROUND_TIMED;
}

void problem_generate_inputs(case_problem *problem, round_spec spec) {
    assay_problem *view = &problem->public_view;
    problem->spec = spec;
    problem->generation++;
    view->round = spec.round;
    view->timed_input_id = spec.timed_input_id;
    for (size_t i = 0; i < problem->buffer_count; i++) {
        case_buffer *buffer = &problem->buffers[i];
        set_buffer_pointer(view->args, buffer, is_input(buffer) ? buffer->input : buffer->expected);
        if (is_input(buffer) && should_refill(problem, buffer)) {
            buffer->generation = problem->generation;
            if (!(buffer->usage & ASSAY_CUSTOM)) {
                assay_fill(view, buffer->name, view->ranks->rank, 0, buffer->count, buffer->input);
            }
        }
    }
    provided_inputs_generate(&problem->provided, view);
    if (problem->operation->generate) {
        problem->operation->generate(view);
    }
}

static void add_tolerance(const case_buffer *buffer, int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; i++) {
        const double magnitude = fabs(assay_load(buffer->type, buffer->expected, i));
        assay_store(buffer->type, buffer->bounds, i,
                    assay_load(buffer->type, buffer->bounds, i) + buffer->absolute_tolerance +
                        buffer->relative_tolerance * magnitude);
    }
}

static void complete_output(case_problem *problem, const case_buffer *buffer) {
    if (buffer->usage & ASSAY_DYNAMIC &&
        (buffer->expected_count < 0 || buffer->expected_count > buffer->count)) {
        set_api_error(
            problem, buffer->name,
            "needs assay_set_output_count in each reference, with at most its declared count");
    }
    if (!get_error_bounds(problem, buffer) ||
        buffer->relative_tolerance + buffer->absolute_tolerance == 0) {
        return;
    }
    const int64_t remainder = buffer->count % MIN_PARALLEL_ELEMENTS;
    add_tolerance(buffer, 0, remainder);
    if (buffer->count > remainder) {
#pragma omp parallel for
        for (int64_t begin = remainder; begin < buffer->count; begin += MIN_PARALLEL_ELEMENTS) {
            add_tolerance(buffer, begin, begin + MIN_PARALLEL_ELEMENTS);
        }
    }
}

static void complete_reference(case_problem *problem) {
    for (size_t i = 0; i < problem->buffer_count; i++) {
        complete_output(problem, &problem->buffers[i]);
    }
    if (problem->operation->report && problem->spec.round == ASSAY_ROUND_TIMED) {
        problem->operation->report(&problem->public_view);
        record_work(problem);
        report_facts(problem->reporter, &problem->facts);
    }
    if (problem->has_api_error && !is_legacy_operation(problem->operation)) {
        abort_with_reason(problem, &problem->reason);
    }
}

void problem_compute_reference(case_problem *problem) {
    assay_problem *view = &problem->public_view;
    memcpy(problem->scratch_args, view->args, problem->operation->args_size);
    for (size_t i = 0; i < problem->buffer_count; i++) {
        case_buffer *buffer = &problem->buffers[i];
        if (!is_output(buffer)) {
            continue;
        }
        buffer->expected_count = -1;
        if (is_input(buffer)) {
            copy_bytes(buffer->expected, buffer->input, buffer->bytes);
        } else {
            set_bytes(buffer->expected, problem_get_poison(problem, buffer), buffer->bytes);
        }
        if (get_error_bounds(problem, buffer)) {
            set_bytes(buffer->bounds, 0, buffer->bytes);
        }
        set_buffer_pointer(view->args, buffer, buffer->expected);
        set_buffer_pointer(problem->scratch_args, buffer, buffer->bounds);
    }
    if (problem->operation->reference) {
        problem->operation->reference(
            view, view->round == ASSAY_ROUND_EXACT ? NULL : problem->scratch_args);
    }
    complete_reference(problem);
}

void problem_release(case_problem *problem) {
    if (problem->public_view.size && problem->operation->release) {
        problem->operation->release(&problem->public_view);
    }
    provided_inputs_release(&problem->provided, &problem->public_view);
}
