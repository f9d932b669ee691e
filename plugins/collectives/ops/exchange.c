/* gatherv, scatterv, alltoallv, barrier and pingpong. Each is defined by the bytes that every rank
 * sends to every other. */
#include "collective.h"

#include <stddef.h>
#include <stdlib.h>

/* The arrays in collective_state.blocks, each with an element for each rank. */
enum {
    OWN_SEND = 0,
    OWN_RECEIVE = 2,
    ROOT_LAYOUT = 4,
    TEMPORARY = 6,
    SOURCE_OFFSETS = 8,
    ARRAY_COUNT = 9
};

typedef struct traffic_pattern {
    const assay_collective *args;
    int32_t rank_count;
    int32_t counts;        /* COUNTS_* */
    int32_t displacements; /* DISPLACEMENTS_* */
    int64_t *matrix;       /* From `traffic`, or NULL. */
} traffic_pattern;

static int64_t get_pair_bytes(const traffic_pattern *pattern, int32_t source, int32_t destination) {
    const assay_collective *args = pattern->args;
    const int32_t ranks = pattern->rank_count;
    int32_t index = -1;
    if (pattern->matrix != NULL) {
        return pattern->matrix[(int64_t)source * ranks + destination];
    }
    if (args->operation == ASSAY_GATHERV && destination == args->root) {
        index = source;
    } else if (args->operation == ASSAY_SCATTERV && source == args->root) {
        index = destination;
    } else if (args->operation == ASSAY_ALLTOALLV) {
        index = (destination + (args->in_place ? source : ranks - source)) % ranks;
    } else if (args->operation == ASSAY_PINGPONG && abs(source - destination) == ranks - 1) {
        index = 0;
    }
    return index < 0 ? 0 : compute_block_bytes(index, ranks, args->bytes, pattern->counts);
}

/* Writes the counts and then the displacements of one buffer of `rank`, and returns its size. */
static int64_t compute_layout(const traffic_pattern *pattern, int32_t rank, bool is_send,
                              int64_t *layout) {
    const assay_collective *args = pattern->args;
    const int32_t ranks = pattern->rank_count;
    const bool has_many_blocks =
        args->operation == ASSAY_ALLTOALLV ||
        (rank == args->root && args->operation == (is_send ? ASSAY_SCATTERV : ASSAY_GATHERV));
    for (int32_t peer = 0; peer < ranks; peer++) {
        layout[peer] = get_pair_bytes(pattern, is_send ? rank : peer, is_send ? peer : rank);
    }
    return compute_block_displacements(layout + ranks, layout, ranks,
                                       has_many_blocks ? pattern->displacements
                                                       : DISPLACEMENTS_PACKED);
}

static assay_status require_symmetry(assay_problem *problem, const traffic_pattern *pattern) {
    for (int32_t source = 0; source < pattern->rank_count; source++) {
        for (int32_t destination = 0; destination < source; destination++) {
            if (get_pair_bytes(pattern, source, destination) !=
                get_pair_bytes(pattern, destination, source)) {
                return assay_skip(problem->reason,
                                  "in_place=true needs symmetric traffic, but ranks %d and %d send "
                                  "each other different counts",
                                  destination, source);
            }
        }
    }
    return ASSAY_OK;
}

static assay_status read_alltoallv_traffic(assay_problem *problem, traffic_pattern *pattern) {
    if (assay_parameter_value(problem, "traffic")->text == NULL) {
        return assay_parameter_value(problem, "bytes")->text != NULL
                   ? ASSAY_OK
                   : assay_fail(problem->reason, "alltoallv needs 'bytes' or 'traffic'");
    }
    pattern->matrix = calloc((size_t)pattern->rank_count * pattern->rank_count, sizeof(int64_t));
    if (pattern->matrix == NULL) {
        return assay_fail(problem->reason, "out of memory");
    }
    ASSAY_TRY(read_traffic(problem, pattern->matrix));
    return pattern->args->in_place ? require_symmetry(problem, pattern) : ASSAY_OK;
}

static assay_status read_pattern(assay_problem *problem, traffic_pattern *pattern) {
    assay_collective *args = problem->args;
    if (args->operation == ASSAY_BARRIER) {
        return ASSAY_OK;
    }
    if (args->operation == ASSAY_PINGPONG) {
        args->bytes = assay_parameter_value(problem, "bytes")->integer;
        return pattern->rank_count > 1 ? ASSAY_OK
                                       : assay_skip(problem->reason, "ranks must be at least 2");
    }
    ASSAY_TRY(read_common_parameters(problem));
    pattern->counts = assay_parameter_value(problem, "counts")->choice;
    pattern->displacements = assay_parameter_value(problem, "displacements")->choice;
    return args->operation == ASSAY_ALLTOALLV ? read_alltoallv_traffic(problem, pattern) : ASSAY_OK;
}

static int64_t get_maximum(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* Sets everything that depends on other ranks' buffers, the work included. */
static void measure_all_ranks(assay_problem *problem, const traffic_pattern *pattern) {
    const collective_state *state = problem->state;
    assay_collective *args = problem->args;
    const int64_t ranks = pattern->rank_count;
    int64_t *layout = state->blocks + TEMPORARY * ranks;
    for (int32_t rank = 0; rank < ranks; rank++) {
        args->extent = get_maximum(args->extent, compute_layout(pattern, rank, false, layout));
        args->extent = get_maximum(args->extent, compute_layout(pattern, rank, true, layout));
        state->source_offsets[rank] = layout[ranks + problem->ranks->rank];
        for (int32_t peer = 0; peer < ranks; peer++) {
            args->max_block_bytes = get_maximum(args->max_block_bytes, layout[peer]);
            problem->bytes += (double)layout[peer];
            problem->bus_bytes += peer == rank ? 0 : (double)layout[peer];
        }
    }
    if (args->operation == ASSAY_ALLTOALLV) {
        problem->bytes /= (double)ranks;
        problem->bus_bytes /= (double)ranks;
    }
}

static void declare_buffers(assay_problem *problem, const traffic_pattern *pattern) {
    const collective_state *state = problem->state;
    assay_collective *args = problem->args;
    const int32_t rank = problem->ranks->rank;
    const int64_t ranks = pattern->rank_count;
    int64_t *send = state->blocks + OWN_SEND * ranks;
    int64_t *receive = state->blocks + OWN_RECEIVE * ranks;
    int64_t *root_layout = state->blocks + ROOT_LAYOUT * ranks;
    const bool is_alltoallv = args->operation == ASSAY_ALLTOALLV;
    const bool is_scatterv = args->operation == ASSAY_SCATTERV;
    const bool is_in_receive = args->in_place && !is_scatterv;
    const int64_t send_bytes = compute_layout(pattern, rank, true, send);
    const int64_t receive_bytes = compute_layout(pattern, rank, false, receive);
    compute_layout(pattern, is_alltoallv ? rank : args->root, is_scatterv, root_layout);
    if (args->in_place && !is_alltoallv) {
        send[rank] = 0;
        receive[rank] = 0;
    }
    args->counts = root_layout;
    args->displacements = root_layout + ranks;
    args->send_counts = send;
    args->send_displacements = send + ranks;
    args->receive_counts = receive;
    args->receive_displacements = receive + ranks;
    assay_declare(problem, "send", &args->send, ASSAY_U8, is_in_receive ? 0 : send_bytes, ASSAY_IN);
    assay_declare(problem, "receive", &args->receive, ASSAY_U8,
                  args->in_place && is_scatterv ? 0 : receive_bytes,
                  is_in_receive ? ASSAY_IN_OUT : ASSAY_OUT);
}

assay_status exchange_prepare(assay_problem *problem, const void *data) {
    collective_state *state = problem->state;
    assay_collective *args = problem->args;
    traffic_pattern pattern = {.args = args, .rank_count = problem->ranks->count};
    state->traits = data;
    args->operation = state->traits->operation;
    state->blocks = calloc((size_t)ARRAY_COUNT * pattern.rank_count, sizeof *state->blocks);
    if (state->blocks == NULL) {
        return assay_fail(problem->reason, "out of memory");
    }
    state->source_offsets = state->blocks + (ptrdiff_t)SOURCE_OFFSETS * pattern.rank_count;
    const assay_status status = read_pattern(problem, &pattern);
    if (status == ASSAY_OK) {
        measure_all_ranks(problem, &pattern);
        declare_buffers(problem, &pattern);
    }
    free(pattern.matrix);
    return status;
}

void exchange_reference(const assay_problem *problem, const void *bounds) {
    (void)bounds;
    const collective_state *state = problem->state;
    const assay_collective *args = problem->args;
    const char *input = args->in_place && args->operation == ASSAY_ALLTOALLV ? "receive" : "send";
    for (int32_t source = 0; source < problem->ranks->count; source++) {
        if (args->receive_counts[source] > 0) {
            assay_fill(problem, input, source, state->source_offsets[source],
                       args->receive_counts[source],
                       (char *)args->receive + args->receive_displacements[source]);
        }
    }
}
