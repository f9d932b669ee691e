#include "measure/precision_probes.h"

#include "base/string_map.h"
#include "measure/random.h"

#include <math.h>
#include <stdlib.h>

static const double max_exact_output = 0x1p23;

/* For each buffer, maxima over the ranks. */
enum { INPUT_COUNT, IN_OUT_COUNT, NAME_HASH, NEGATED_NAME_HASH, IS_NARROW_OUTPUT, PROPERTY_COUNT };

size_t plan_exact_rounds(case_state *state, uint32_t probed_buffers[MAX_BUFFERS]) {
    case_problem *problem = &state->problem;
    double properties[MAX_BUFFERS][PROPERTY_COUNT] = {0};
    for (size_t i = 0; i < problem->buffer_count; i++) {
        const case_buffer *buffer = &problem->buffers[i];
        if (assay_accumulator_type(buffer->type) == ASSAY_F32 && is_input(buffer) &&
            !(buffer->usage & ASSAY_CONSTANT)) {
            properties[i][is_output(buffer) ? IN_OUT_COUNT : INPUT_COUNT] = (double)buffer->count;
        }
        properties[i][IS_NARROW_OUTPUT] = buffer->bounds && is_narrow_type(buffer->type);
        properties[i][NAME_HASH] = (uint32_t)hash_bytes(buffer->name, strlen(buffer->name));
        properties[i][NEGATED_NAME_HASH] = -properties[i][NAME_HASH];
    }
    rank_group_reduce_max(&state->worker->group, (double *)properties,
                          sizeof properties / sizeof(double));
    size_t round_count = 0;
    uint32_t in_outs = 0;
    bool has_narrow_output = false;
    probed_buffers[0] = 0;
    for (size_t i = 0; i < MAX_BUFFERS; i++) {
        has_narrow_output |= properties[i][IS_NARROW_OUTPUT] > 0;
        /* A rank draws its peers' values, so all must mean the same buffer. */
        if (properties[i][NAME_HASH] != -properties[i][NEGATED_NAME_HASH]) {
            continue;
        }
        problem->buffers[i].probe_extent =
            (int64_t)fmax(properties[i][INPUT_COUNT], properties[i][IN_OUT_COUNT]);
        in_outs |= properties[i][IN_OUT_COUNT] > 0 ? 1U << i : 0;
        if (properties[i][INPUT_COUNT] > 0) {
            probed_buffers[round_count++] = 1U << i;
        }
    }
    /* An in-out is nearly always a term, not a factor, so it needs no round of its own. */
    probed_buffers[0] |= in_outs;
    round_count = round_count > 0 ? round_count : 1;
    /* Beside a probe, one dropped term is lost in the rounding of a 16-bit output. */
    if (has_narrow_output && probed_buffers[0] != 0) {
        probed_buffers[round_count++] = 0;
    }
    return round_count;
}

typedef struct weighted_sum {
    double value;
    double tolerance; /* For the rounding of 16-bit outputs; infinite if one has overflowed. */
} weighted_sum;

static double get_max_exact_output(const case_problem *problem) {
    for (size_t i = 0; i < problem->buffer_count; i++) {
        if (problem->spec.probed_buffers >> i & 1U && is_narrow_type(problem->buffers[i].type)) {
            return max_exact_output * NARROW_PROBE_QUANTUM;
        }
    }
    return max_exact_output;
}

/* Adds `weight` times each rounded output to `sums`, and returns false if one is too large. */
static bool accumulate_outputs(const case_problem *problem, double weight, weighted_sum *sums) {
    const double max_output = get_max_exact_output(problem);
    bool is_small = true;
    for (size_t i = 0; i < problem->buffer_count; i++) {
        const case_buffer *buffer = &problem->buffers[i];
        const bool is_narrow = is_narrow_type(buffer->type);
        const double roundoff = ldexp(1, -get_element_type(buffer->type)->precision_bits);
        for (int64_t e = 0; buffer->bounds && e < buffer->count; e++, sums++) {
            const double value = assay_load(buffer->type, buffer->expected, e);
            if (!isnan(value)) {
                sums->value += weight * value;
                sums->tolerance += is_narrow ? roundoff * fabs(weight * value) : 0;
                is_small = is_small && (fabs(value) <= max_output || (is_narrow && isinf(value)));
            }
        }
    }
    return is_small;
}

bool is_probed_round_exact(case_state *state) {
    static const struct {
        int32_t probe_scale;
        double weight;
    } second_difference[] = {{-1, 1}, {0, -2}, {1, 1}};
    const case_problem *problem = &state->problem;
    size_t count = 0;
    for (size_t i = 0; i < problem->buffer_count; i++) {
        count += problem->buffers[i].bounds ? (size_t)problem->buffers[i].count : 0;
    }
    weighted_sum *sums = allocate_zeroed(count, sizeof *sums);
    bool is_exact = true;
    for (size_t i = 0; i < COUNT_OF(second_difference); i++) {
        round_spec spec = problem->spec;
        spec.probe_scale = second_difference[i].probe_scale;
        begin_round(state, -1, spec);
        is_exact &= accumulate_outputs(problem, second_difference[i].weight, sums);
    }
    for (size_t i = 0; i < count; i++) {
        is_exact &= sums[i].tolerance == INFINITY || fabs(sums[i].value) <= sums[i].tolerance;
    }
    free(sums);
    return !rank_group_is_any(&state->worker->group, !is_exact);
}
