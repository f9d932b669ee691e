#include "measure/problem_services.h"

#include "base/number.h"
#include "base/string_map.h"
#include "base/string_util.h"
#include "measure/buffer_flags.h"
#include "measure/free_memory.h"
#include "measure/random.h"

#include <math.h>

/* Below this size, querying the free memory would cost more than the case. */
static const double min_checked_bytes = 16 << 20;
static const double max_buffer_bytes = 0x1p58;

static const assay_value *get_parameter(const assay_problem *view, const char *name) {
    const case_problem *problem = (const case_problem *)view;
    return find_named_value(problem->operation->parameters, &problem->job->parameters, name);
}

void set_api_error(case_problem *problem, const char *name, const char *cause) {
    assay_explain(&problem->reason, ASSAY_ERROR, "operation %s: '%s' %s", problem->operation->name,
                  name, cause);
    problem->has_api_error = true;
}

static case_buffer *find_buffer_or_null(const case_problem *problem, const char *name) {
    for (size_t i = 0; i < problem->buffer_count; i++) {
        if (strcmp(problem->buffers[i].name, name) == 0) {
            return (case_buffer *)&problem->buffers[i];
        }
    }
    return NULL;
}

static void declare_buffer(assay_problem *view, const char *name, const void *field,
                           assay_type type, int64_t count, uint32_t usage) {
    case_problem *problem = (case_problem *)view;
    const element_type *element = get_element_type(type);
    const uintptr_t offset = (uintptr_t)field - (uintptr_t)view->args;
    const size_t args_size = problem->operation->args_size;
    if (offset >= args_size || offset + sizeof field > args_size) {
        set_api_error(problem, name,
                      "must be declared with the address of a pointer in problem->args");
    } else if (!is_legacy_operation(problem->operation) && find_buffer_or_null(problem, name)) {
        set_api_error(problem, name, "names two buffers");
    } else if (problem->buffer_count == MAX_BUFFERS) {
        set_api_error(problem, name, "exceeds the limit of 16 buffers");
    } else if (!element || count < 0 || !(usage & ASSAY_IN_OUT) ||
               (double)count * (double)element->size > max_buffer_bytes) {
        set_api_error(problem, name, "has an invalid type, count or role");
    } else {
        const char *flag_error =
            validate_buffer_flags(problem->operation, problem->provided.is_declaring, type, &usage);
        if (flag_error) {
            set_api_error(problem, name, flag_error);
        }
        problem->buffers[problem->buffer_count++] =
            (case_buffer){name, offset, type, count, (size_t)count * element->size, usage};
    }
}

static assay_status declare_input(assay_problem *view, const char *name, void *field,
                                  assay_type type) {
    case_problem *problem = (case_problem *)view;
    return provided_inputs_declare(&problem->provided, problem->arena, problem->operation, view,
                                   name, field, type);
}

static void set_fact(assay_problem *view, const char *name, double value) {
    case_problem *problem = (case_problem *)view;
    memory_arena arena = {0};
    const string_list names = split_string(&arena, problem->operation->facts, ",");
    const ptrdiff_t index = string_list_find(&names, name);
    arena_free(&arena);
    if (index < 0 || index >= MAX_FACTS) {
        set_api_error(problem, name, "is not among its facts");
        return;
    }
    problem->facts.known[index] = true;
    problem->facts.values[index] = value;
}

/* Each rank of a node needs `bytes`. The slab counts as free, and is freed if that is needed. */
static assay_status require_host_bytes(assay_problem *view, double bytes) {
    case_problem *problem = (case_problem *)view;
    if (bytes < min_checked_bytes) {
        return ASSAY_OK;
    }
    const double rank_count = view->ranks->local_count;
    const double free_bytes = (double)get_free_host_bytes() / rank_count;
    const double available_bytes = free_bytes + (double)problem->slab->bytes;
    if (bytes > available_bytes) {
        return assay_skip(&problem->reason, "needs %s of host memory, and %s is free",
                          format_bytes(bytes * rank_count).text,
                          format_bytes(available_bytes * rank_count).text);
    }
    if (bytes > free_bytes && problem->generation == 0) {
        host_slab_free(problem->slab);
    }
    return ASSAY_OK;
}

void abort_with_reason(const case_problem *problem, const assay_reason *reason) {
    row_measurement failure = {0};
    measurement_fail(&failure, REASON_OPERATION_ERROR, "%s", reason->text);
    abort_worker(problem->reporter, -1, &failure);
}

static case_buffer *find_buffer(const case_problem *problem, const char *name) {
    case_buffer *buffer = find_buffer_or_null(problem, name);
    if (buffer) {
        return buffer;
    }
    assay_reason reason;
    assay_explain(&reason, ASSAY_ERROR, "operation %s has declared no buffer called '%s'",
                  problem->operation->name, name);
    abort_with_reason(problem, &reason);
}

static void set_tolerance(assay_problem *view, const char *name, double relative, double absolute) {
    case_problem *problem = (case_problem *)view;
    if (problem->has_api_error) {
        return;
    }
    case_buffer *buffer = find_buffer(problem, name);
    if (!(buffer->usage & ASSAY_ROUNDED)) {
        set_api_error(problem, name, "has a tolerance, which needs ASSAY_ROUNDED");
    } else if (!(relative >= 0 && relative < 1 && absolute >= 0 && isfinite(absolute))) {
        set_api_error(problem, name,
                      "needs a tolerance with 0 <= relative < 1 and a finite absolute >= 0");
    }
    buffer->relative_tolerance = relative;
    buffer->absolute_tolerance = absolute;
}

static void set_output_count(const assay_problem *view, const char *name, int64_t count) {
    case_problem *problem = (case_problem *)view;
    case_buffer *buffer = find_buffer(problem, name);
    if (!(buffer->usage & ASSAY_DYNAMIC)) {
        set_api_error(problem, name, "has an output count, which needs ASSAY_DYNAMIC");
    }
    buffer->expected_count = count;
}

static void *get_input(const assay_problem *view, const char *name) {
    const case_problem *problem = (const case_problem *)view;
    const case_buffer *buffer = find_buffer(problem, name);
    return buffer->generation == problem->generation ? buffer->input : NULL;
}

/* The round whose values the buffer holds. */
static round_spec get_buffer_round(const case_problem *problem, const case_buffer *buffer) {
    if (buffer->usage & ASSAY_CONSTANT) {
        return (round_spec){problem->first_round};
    }
    const bool is_kept = buffer->usage & ASSAY_FIXED && problem->spec.round > ASSAY_ROUND_TIMED;
    return is_kept ? (round_spec){ASSAY_ROUND_TIMED} : problem->spec;
}

static void fill_buffer(const assay_problem *view, const char *name, int32_t rank, int64_t first,
                        int64_t count, void *values) {
    const case_problem *problem = (const case_problem *)view;
    const case_buffer *buffer = find_buffer(problem, name);
    const round_spec spec = get_buffer_round(problem, buffer);
    const uint64_t identity[] = {hash_bytes(name, strlen(name)), rank,
                                 spec.round + (spec.timed_input_id << 32U)};
    const value_range exact_range = buffer->usage & ASSAY_WIDE ? RANGE_WIDE : RANGE_SMALL;
    const random_source source = {view->seed, hash_bytes(identity, sizeof identity), buffer->type,
                                  spec.round == ASSAY_ROUND_EXACT ? exact_range : RANGE_UNIT};
    random_fill(&source, first, count, values);
    if (spec.probed_buffers >> (size_t)(buffer - problem->buffers) & 1U) {
        insert_precision_probes(&source, buffer->probe_extent, spec.probe_scale, first, count,
                                values);
    }
}

const assay_problem_services problem_services = {
    sizeof problem_services, get_parameter, declare_buffer, set_fact,
    require_host_bytes,      get_input,     fill_buffer,    set_tolerance,
    set_output_count,        declare_input};
