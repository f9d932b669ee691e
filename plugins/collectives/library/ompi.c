/* The ompi family. Names and constraints are those of Open MPI 4.1 and 5.0. */
#include "ompi_tuned.h"

static assay_status set_up_forced(assay_call *call) {
    const tuned_algorithm *algorithm = call->data;
    library_state *state = call->state;
    ASSAY_TRY(library_setup(call));
    state->uses_counts = strcmp(algorithm->function, "reduce_scatter") == 0;
    return get_forced_communicator(call, algorithm, &state->communicator);
}

#define SEGMENT(bytes, min_bytes)                                                      \
    ASSAY_PARAMETER(.name = "segment",                                                 \
                    .summary = "Bytes in one message of the pipeline; 0 for no limit", \
                    .kind = ASSAY_INTEGER, .preset = bytes, .minimum = min_bytes,      \
                    .maximum = 1 << 30)

/* Forced algorithms are unsegmented by default, except the two that are defined by segments. */
static const assay_parameter optional_segment[] = {SEGMENT("0", 0), ASSAY_END};
static const assay_parameter required_segment[] = {SEGMENT("64K", 8), ASSAY_END};

#define LIBRARY(op, variant, ...)                                                     \
    ASSAY_IMPLEMENTATION(.name = "ompi." variant, .operation = op, .group = "mpi",    \
                         .state_size = sizeof(library_state), .setup = set_up_forced, \
                         .run = library_run, .teardown = library_teardown, __VA_ARGS__)
#define FORCED(function, ...)                                          \
    .summary = "Open MPI with this coll_tuned_" function "_algorithm", \
    .data = &(const tuned_algorithm) {                                 \
        function, __VA_ARGS__                                          \
    }

#define TUNED(op, name, ranks, count) LIBRARY(op, name, FORCED(op, name, ranks, count))
#define PLAIN(op, name) TUNED(op, name, ANY_RANKS, ANY_COUNT)
#define SEGMENTED(op, name, count, segments) \
    LIBRARY(op, name, FORCED(op, name, ANY_RANKS, count, true), .tunables = segments)
#define BLOCK(name) LIBRARY("reduce_scatter", "block_" name, FORCED("reduce_scatter_block", name))

static const assay_implementation implementations[] = {
    LIBRARY_DEFAULTS("ompi", "Open MPI's own choice of algorithm"),

    PLAIN("gather", "basic_linear"),
    PLAIN("gather", "binomial"),
    PLAIN("gather", "linear_sync"),

    PLAIN("allgather", "linear"),
    PLAIN("allgather", "bruck"),
    TUNED("allgather", "recursive_doubling", POWER_OF_TWO_RANKS, ANY_COUNT),
    PLAIN("allgather", "ring"),
    TUNED("allgather", "neighbor", EVEN_RANKS, ANY_COUNT),
    TUNED("allgather", "two_proc", TWO_RANKS, ANY_COUNT),

    LIBRARY("allgatherv", "gatherv_bcast", FORCED("allgatherv", "default")),
    PLAIN("allgatherv", "bruck"),
    PLAIN("allgatherv", "ring"),
    TUNED("allgatherv", "neighbor", EVEN_RANKS, ANY_COUNT),
    TUNED("allgatherv", "two_proc", TWO_RANKS, ANY_COUNT),

    PLAIN("scatter", "basic_linear"),
    PLAIN("scatter", "binomial"),
    PLAIN("scatter", "linear_nb"),

    PLAIN("bcast", "basic_linear"),
    SEGMENTED("bcast", "chain", ANY_COUNT, optional_segment),
    SEGMENTED("bcast", "pipeline", ANY_COUNT, required_segment),
    SEGMENTED("bcast", "split_binary_tree", MIN_TWO_SEGMENTS, optional_segment),
    SEGMENTED("bcast", "binary_tree", ANY_COUNT, optional_segment),
    SEGMENTED("bcast", "binomial", ANY_COUNT, optional_segment),
    SEGMENTED("bcast", "knomial", ANY_COUNT, optional_segment),
    TUNED("bcast", "scatter_allgather", ANY_RANKS, MIN_RANK_COUNT),
    TUNED("bcast", "scatter_allgather_ring", ANY_RANKS, MIN_RANK_COUNT),

    PLAIN("alltoall", "linear"),
    PLAIN("alltoall", "pairwise"),
    PLAIN("alltoall", "modified_bruck"),
    PLAIN("alltoall", "linear_sync"),
    TUNED("alltoall", "two_proc", TWO_RANKS, ANY_COUNT),

    PLAIN("reduce", "linear"),
    SEGMENTED("reduce", "chain", ANY_COUNT, optional_segment),
    SEGMENTED("reduce", "pipeline", ANY_COUNT, required_segment),
    SEGMENTED("reduce", "binary", ANY_COUNT, optional_segment),
    SEGMENTED("reduce", "binomial", ANY_COUNT, optional_segment),
    LIBRARY("reduce", "in_order_binary", FORCED("reduce", "in-order_binary")),
    TUNED("reduce", "rabenseifner", ANY_RANKS, MIN_RANK_COUNT_POWER_OF_TWO),

    PLAIN("allreduce", "basic_linear"),
    PLAIN("allreduce", "nonoverlapping"),
    PLAIN("allreduce", "recursive_doubling"),
    TUNED("allreduce", "ring", ANY_RANKS, MIN_RANK_COUNT),
    SEGMENTED("allreduce", "segmented_ring", MIN_SEGMENT_PER_RANK, required_segment),
    TUNED("allreduce", "rabenseifner", ANY_RANKS, MIN_RANK_COUNT_POWER_OF_TWO),

    BLOCK("basic_linear"),
    BLOCK("recursive_doubling"),
    BLOCK("recursive_halving"),
    BLOCK("butterfly"),
    LIBRARY("reduce_scatter", "non_overlapping", FORCED("reduce_scatter", "non-overlapping")),
    PLAIN("reduce_scatter", "recursive_halving"),
    PLAIN("reduce_scatter", "ring"),
    PLAIN("reduce_scatter", "butterfly"),

    PLAIN("alltoallv", "basic_linear"),
    PLAIN("alltoallv", "pairwise"),

    PLAIN("barrier", "linear"),
    PLAIN("barrier", "double_ring"),
    PLAIN("barrier", "recursive_doubling"),
    PLAIN("barrier", "bruck"),
    TUNED("barrier", "two_proc", TWO_RANKS, ANY_COUNT),
    PLAIN("barrier", "tree"),
#if OMPI_MAJOR_VERSION >= 5
    PLAIN("allgather", "sparbit"),
    PLAIN("allgatherv", "sparbit"),
#endif
    ASSAY_END,
};

ASSAY_PLUGIN(.implementations = implementations);
