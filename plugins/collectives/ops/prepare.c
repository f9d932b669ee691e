/* Converts a case's parameters into args, buffers and work. */
#include "collective.h"

#include <inttypes.h>
#include <stdlib.h>

bool collective_is_in_place(const assay_problem *problem, int32_t rank) {
    const collective_state *state = problem->state;
    const assay_collective *args = problem->args;
    const bool has_root = state->traits->from_root || state->traits->to_root;
    return state->in_place && (!has_root || rank == args->root);
}

assay_status read_common_parameters(assay_problem *problem) {
    collective_state *state = problem->state;
    const collective_traits *traits = state->traits;
    assay_collective *args = problem->args;
    args->operation = traits->operation;
    args->bytes = assay_parameter_value(problem, "bytes")->integer;
    if (traits->from_root || traits->to_root) {
        const int64_t root = assay_parameter_value(problem, "root")->integer;
        if (root >= problem->ranks->count) {
            return assay_skip(problem->reason, "root=%" PRId64 " must be below ranks=%d", root,
                              problem->ranks->count);
        }
        args->root = (int32_t)root;
    }
    if (traits->reduces) {
        args->type = assay_type_named(assay_parameter_value(problem, "dtype")->text);
        args->reduction = assay_parameter_value(problem, "reduction")->choice;
    }
    if (args->bytes % (int64_t)assay_type_size(args->type) != 0) {
        return assay_skip(problem->reason,
                          "bytes=%" PRId64 " is not a multiple of the size of dtype=%s",
                          args->bytes, assay_type_name(args->type));
    }
    state->in_place =
        traits->operation == ASSAY_BCAST || assay_parameter_value(problem, "in_place")->integer;
    args->in_place = collective_is_in_place(problem, problem->ranks->rank);
    return ASSAY_OK;
}

static assay_status compute_block_layout(assay_problem *problem, const collective_traits *traits) {
    collective_state *state = problem->state;
    assay_collective *args = problem->args;
    const int32_t ranks = problem->ranks->count;
    state->blocks = calloc(2 * (size_t)ranks, sizeof *state->blocks);
    if (state->blocks == NULL) {
        return assay_fail(problem->reason, "out of memory");
    }
    int32_t count_pattern = COUNTS_EQUAL;
    int32_t displacement_pattern = DISPLACEMENTS_PACKED;
    if (traits->operation == ASSAY_ALLGATHERV) {
        count_pattern = assay_parameter_value(problem, "counts")->choice;
        displacement_pattern = assay_parameter_value(problem, "displacements")->choice;
    }
    compute_block_counts(state->blocks, ranks, args->bytes, count_pattern);
    const int64_t extent = compute_block_displacements(state->blocks + ranks, state->blocks, ranks,
                                                       displacement_pattern);
    args->counts = state->blocks;
    args->displacements = state->blocks + ranks;
    args->extent = traits->sends_many || traits->receives_many ? extent : args->bytes;
    return ASSAY_OK;
}

static void declare_buffers(assay_problem *problem, const collective_traits *traits) {
    assay_collective *args = problem->args;
    const int32_t rank = problem->ranks->rank;
    const bool has_input = !traits->from_root || rank == args->root;
    const bool has_output = !traits->to_root || rank == args->root;
    int64_t send_bytes = !has_input ? 0 : traits->sends_many ? args->extent : args->counts[rank];
    int64_t receive_bytes = !has_output ? 0 : traits->receives_many ? args->extent : args->bytes;
    uint32_t usage = ASSAY_OUT;
    if (args->in_place && traits->from_root) {
        receive_bytes = 0;
    } else if (args->in_place) {
        send_bytes = 0;
        receive_bytes = args->extent;
        usage = ASSAY_IN_OUT;
    }
    if (traits->reduces && args->reduction == ASSAY_COLLECTIVE_SUM && args->type != ASSAY_I32) {
        usage |= ASSAY_ROUNDED;
    }
    const int64_t element_size = (int64_t)assay_type_size(args->type);
    assay_declare(problem, "send", &args->send, args->type, send_bytes / element_size, ASSAY_IN);
    assay_declare(problem, "receive", &args->receive, args->type, receive_bytes / element_size,
                  usage);
}

/* Algorithm and bus bytes as nccl-tests defines them. */
static void count_work(assay_problem *problem, const collective_traits *traits) {
    const assay_collective *args = problem->args;
    const int32_t ranks = problem->ranks->count;
    const double remote_fraction = (double)(ranks - 1) / ranks;
    if (traits->sends_many || traits->receives_many) {
        problem->bytes = 0;
        for (int32_t rank = 0; rank < ranks; rank++) {
            problem->bytes += (double)args->counts[rank];
        }
        problem->bus_bytes = problem->bytes * remote_fraction;
    } else {
        problem->bytes = (double)args->bytes;
        problem->bus_bytes =
            problem->bytes * (traits->operation == ASSAY_ALLREDUCE ? 2 * remote_fraction : 1);
    }
}

assay_status collective_prepare(assay_problem *problem, const void *data) {
    collective_state *state = problem->state;
    state->traits = data;
    ASSAY_TRY(read_common_parameters(problem));
    ASSAY_TRY(compute_block_layout(problem, state->traits));
    declare_buffers(problem, state->traits);
    count_work(problem, state->traits);
    return ASSAY_OK;
}

void collective_release(assay_problem *problem) {
    const collective_state *state = problem->state;
    free(state->blocks);
}
