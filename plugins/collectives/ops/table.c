/* The collective operations: their parameters, traits and edge cases. */
#include "collective.h"

#define BYTES                                                                \
    ASSAY_PARAMETER(.name = "bytes", .summary = "Bytes in one rank's block", \
                    .kind = ASSAY_INTEGER, .maximum = 0x1p40)
#define ROOT                                                                     \
    ASSAY_PARAMETER(.name = "root", .summary = "The source or destination rank", \
                    .kind = ASSAY_INTEGER, .preset = "0")
#define IN_PLACE                                                                        \
    ASSAY_PARAMETER(.name = "in_place",                                                 \
                    .summary = "One buffer for input and output, as with MPI_IN_PLACE", \
                    .kind = ASSAY_BOOLEAN, .preset = "false")
#define DTYPE                                                                                 \
    ASSAY_PARAMETER(.name = "dtype", .summary = "Type of the elements", .kind = ASSAY_CHOICE, \
                    .preset = "f32", .choices = "f32, f64, i32")
#define REDUCTION                                                             \
    ASSAY_PARAMETER(.name = "reduction", .summary = "The reduction operator", \
                    .kind = ASSAY_CHOICE, .preset = "sum", .choices = "sum, min, max")
#define COUNTS                                                                                \
    ASSAY_PARAMETER(.name = "counts", .summary = "How the blocks' sizes vary around `bytes`", \
                    .kind = ASSAY_CHOICE, .preset = "equal",                                  \
                    .choices = "equal, linear, one_large, some_empty")
#define DISPLACEMENTS                                                         \
    ASSAY_PARAMETER(.name = "displacements",                                  \
                    .summary = "Where the blocks lie in a buffer of several", \
                    .kind = ASSAY_CHOICE, .preset = "packed",                 \
                    .choices = "packed, gaps, reversed, shuffled")

static const assay_parameter unrooted_parameters[] = {IN_PLACE, BYTES, ASSAY_END};
static const assay_parameter rooted_parameters[] = {ROOT, IN_PLACE, BYTES, ASSAY_END};
static const assay_parameter bcast_parameters[] = {ROOT, BYTES, ASSAY_END};
static const assay_parameter reduction_parameters[] = {DTYPE, REDUCTION, IN_PLACE, BYTES,
                                                       ASSAY_END};
static const assay_parameter rooted_reduction_parameters[] = {DTYPE,    REDUCTION, ROOT,
                                                              IN_PLACE, BYTES,     ASSAY_END};
static const assay_parameter allgatherv_parameters[] = {COUNTS, DISPLACEMENTS, IN_PLACE, BYTES,
                                                        ASSAY_END};
static const assay_parameter rooted_uneven_parameters[] = {COUNTS,   DISPLACEMENTS, ROOT,
                                                           IN_PLACE, BYTES,         ASSAY_END};
static const assay_parameter pingpong_parameters[] = {BYTES, ASSAY_END};
static const assay_parameter alltoallv_parameters[] = {
    ASSAY_PARAMETER(.name = "traffic",
                    .summary =
                        "A file with the bytes that each rank (row) sends to each rank (column)",
                    .kind = ASSAY_INPUT, .flags = ASSAY_OPTIONAL),
    COUNTS,
    DISPLACEMENTS,
    IN_PLACE,
    ASSAY_PARAMETER(.name = "bytes", .summary = "Bytes in one block; required without `traffic`",
                    .kind = ASSAY_INTEGER, .flags = ASSAY_OPTIONAL, .maximum = 0x1p40),
    ASSAY_END,
};

/* Sizes lie either side of a cache line and of the libraries' eager limits, and have few small
 * factors. The large ones span several chunks of any pipeline. */
#define ALL_RANK_COUNTS "ranks = 1, 2, 3, 4, 5, 8, 13\n"
#define COPY_SIZES "[sizes]\n" ALL_RANK_COUNTS "bytes = 0, 1, 1001, 33001\n"
#define REDUCTION_SIZES "[sizes]\n" ALL_RANK_COUNTS "bytes = 0, 4, 1004, 33004\n"
#define LARGE_CASES "[long]\nranks = 2, 3\nbytes = 1200004\n"
#define LARGE_CASES_8_RANKS "[long_on_many]\nranks = 8\nbytes = 1100004\n"
#define BOTH_IN_PLACE_VALUES "in_place = false, true\n"
#define IN_PLACE_CASES "[in_place]\nranks = 1, 2, 4, 5\nbytes = 12, 70004\nin_place = true\n"
#define ROOT_CASES "[roots]\nranks = 3, 4, 5\nbytes = 12, 70004\nroot = 1, 2\n"
#define TYPE_CASES \
    "[types]\nranks = 3\nbytes = 24, 8008\ndtype = f32, f64, i32\nreduction = sum, min, max\n"
#define UNEVEN_CASES                                                                        \
    "[uneven]\nranks = 2, 4, 5\nbytes = 5, 20001\ncounts = linear, one_large, some_empty\n" \
    "displacements = packed, shuffled\n"                                                    \
    "[placed]\nranks = 3, 4\nbytes = 301\ncounts = linear\ndisplacements = gaps, "          \
    "reversed\n" BOTH_IN_PLACE_VALUES                                                       \
    "[many]\nranks = 8, 13\nbytes = 301\ncounts = some_empty\ndisplacements = shuffled\n"
#define EXCHANGE_CASES                                                               \
    "[sizes]\n" ALL_RANK_COUNTS "bytes = 0, 1, 33001\ncounts = linear\n" LARGE_CASES \
    "counts = linear\n" BOTH_IN_PLACE_VALUES IN_PLACE_CASES UNEVEN_CASES
#define UNEVEN_ROOT_CASES \
    ROOT_CASES BOTH_IN_PLACE_VALUES "counts = linear\ndisplacements = shuffled\n"

#define EXCHANGE(...)                                                                              \
    ASSAY_OPERATION(.args_size = sizeof(assay_collective), .state_size = sizeof(collective_state), \
                    .collective = true, .prepare = exchange_prepare,                               \
                    .reference = exchange_reference, .release = collective_release, __VA_ARGS__)
#define COLLECTIVE(...)                                                                            \
    ASSAY_OPERATION(.args_size = sizeof(assay_collective), .state_size = sizeof(collective_state), \
                    .exact = true, .collective = true, .prepare = collective_prepare,              \
                    .reference = collective_reference, .release = collective_release, __VA_ARGS__)

static const collective_traits gather = {ASSAY_GATHER, .to_root = true, .receives_many = true};
static const collective_traits allgather = {ASSAY_ALLGATHER, .receives_many = true};
static const collective_traits allgatherv = {ASSAY_ALLGATHERV, .receives_many = true};
static const collective_traits scatter = {ASSAY_SCATTER, .from_root = true, .sends_many = true};
static const collective_traits bcast = {ASSAY_BCAST, .from_root = true};
static const collective_traits alltoall = {ASSAY_ALLTOALL, .sends_many = true,
                                           .receives_many = true};
static const collective_traits reduce = {ASSAY_REDUCE, .to_root = true, .reduces = true};
static const collective_traits allreduce = {ASSAY_ALLREDUCE, .reduces = true};
static const collective_traits reduce_scatter = {ASSAY_REDUCE_SCATTER, .sends_many = true,
                                                 .reduces = true};
static const collective_traits gatherv = {ASSAY_GATHERV, .to_root = true};
static const collective_traits scatterv = {ASSAY_SCATTERV, .from_root = true};
static const collective_traits alltoallv = {ASSAY_ALLTOALLV};
static const collective_traits barrier = {ASSAY_BARRIER};
static const collective_traits pingpong = {ASSAY_PINGPONG};

static const assay_operation operations[] = {
    COLLECTIVE(.name = "gather", .summary = "The root collects a block from every rank",
               .parameters = rooted_parameters, .data = &gather,
               .checks = COPY_SIZES LARGE_CASES IN_PLACE_CASES ROOT_CASES BOTH_IN_PLACE_VALUES),
    COLLECTIVE(.name = "allgather", .summary = "Every rank collects a block from every rank",
               .parameters = unrooted_parameters, .data = &allgather,
               .checks = COPY_SIZES LARGE_CASES IN_PLACE_CASES),
    COLLECTIVE(.name = "allgatherv",
               .summary = "An allgather of blocks of any size and displacement",
               .parameters = allgatherv_parameters, .data = &allgatherv,
               .checks = COPY_SIZES LARGE_CASES "counts = linear\n" IN_PLACE_CASES UNEVEN_CASES),
    COLLECTIVE(.name = "scatter", .summary = "The root sends a distinct block to every rank",
               .parameters = rooted_parameters, .data = &scatter,
               .checks = COPY_SIZES LARGE_CASES IN_PLACE_CASES ROOT_CASES BOTH_IN_PLACE_VALUES),
    COLLECTIVE(.name = "bcast", .summary = "The root sends the same block to every rank",
               .parameters = bcast_parameters, .data = &bcast,
               .checks = COPY_SIZES LARGE_CASES ROOT_CASES LARGE_CASES_8_RANKS "root = 5\n"),
    COLLECTIVE(.name = "alltoall", .summary = "Every rank sends a distinct block to every rank",
               .parameters = unrooted_parameters, .data = &alltoall,
               .checks = COPY_SIZES LARGE_CASES BOTH_IN_PLACE_VALUES IN_PLACE_CASES),
    COLLECTIVE(.name = "reduce", .summary = "The root receives the reduction of all blocks",
               .parameters = rooted_reduction_parameters, .data = &reduce,
               .checks = REDUCTION_SIZES LARGE_CASES IN_PLACE_CASES TYPE_CASES ROOT_CASES
                   BOTH_IN_PLACE_VALUES),
    COLLECTIVE(.name = "allreduce", .summary = "Every rank receives the reduction of all blocks",
               .parameters = reduction_parameters, .data = &allreduce,
               .checks = LARGE_CASES_8_RANKS BOTH_IN_PLACE_VALUES REDUCTION_SIZES LARGE_CASES
                   BOTH_IN_PLACE_VALUES IN_PLACE_CASES TYPE_CASES),
    COLLECTIVE(.name = "reduce_scatter",
               .summary = "Rank r receives the reduction of every block r",
               .parameters = reduction_parameters, .data = &reduce_scatter,
               .checks = REDUCTION_SIZES LARGE_CASES BOTH_IN_PLACE_VALUES IN_PLACE_CASES TYPE_CASES,
               .normalise = collective_clear_unspecified),
    EXCHANGE(.name = "gatherv", .summary = "A gather of blocks of any size and displacement",
             .parameters = rooted_uneven_parameters, .data = &gatherv,
             .checks = EXCHANGE_CASES UNEVEN_ROOT_CASES),
    EXCHANGE(.name = "scatterv", .summary = "A scatter of blocks of any size and displacement",
             .parameters = rooted_uneven_parameters, .data = &scatterv,
             .checks = EXCHANGE_CASES UNEVEN_ROOT_CASES),
    EXCHANGE(.name = "alltoallv", .summary = "An alltoall of blocks of any size and displacement",
             .parameters = alltoallv_parameters, .data = &alltoallv, .checks = EXCHANGE_CASES),
    EXCHANGE(.name = "barrier", .summary = "No rank returns before every rank has entered",
             .data = &barrier, .is_barrier = true, .checks = "[sizes]\n" ALL_RANK_COUNTS),
    EXCHANGE(.name = "pingpong", .summary = "A round trip between the first rank and the last",
             .parameters = pingpong_parameters, .data = &pingpong,
             .checks = "[sizes]\nranks = 2, 3\nbytes = 0, 1, 1001, 33001, 1200004\n"),
    ASSAY_END,
};

ASSAY_PLUGIN(.operations = operations);
