/* Every message-passing algorithm, simulated on more rank counts and node layouts than can be
 * launched: it is correct, and sends the messages that its name implies. */
#include "collectives/kernels/algorithms/algorithms.h"
#include "collectives/ops/collective.h"
#include "simulator.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

typedef struct algorithm_entry {
    const char *operation;
    const char *variant;
    algorithm selected;
} algorithm_entry;

#define ROW(op, variant, function, ranks, nodes, summary) {op, variant, {function, ranks, nodes}},
static const algorithm_entry algorithms[] = {FLAT_ALGORITHMS(ROW) NODE_ALGORITHMS(ROW)};
enum { ALGORITHM_COUNT = sizeof algorithms / sizeof *algorithms, UNTOUCHED = 0xEE };

typedef struct test_case {
    int32_t ranks;
    int64_t bytes;
    bool in_place;
    int32_t root;
    int32_t counts;
    int32_t displacement_pattern;
    int32_t nodes;
    bool is_round_robin; /* Ranks are mapped to nodes cyclically, not in blocks. */
} test_case;

typedef struct world {
    test_case parameters;
    assay_collective args;
    int64_t counts[MAX_RANKS];
    int64_t displacements[MAX_RANKS];
    int32_t node_of[MAX_RANKS];
    int32_t members[MAX_RANKS];
    int32_t first[MAX_RANKS + 1];
    node_map *nodes;
    simulated_rank ranks[MAX_RANKS];
} world;

static int32_t find_operation(const char *name) {
    static const char *const names[] = {"gather",  "allgather", "allgatherv",
                                        "scatter", "bcast",     "alltoall",
                                        "reduce",  "allreduce", "reduce_scatter"};
    int32_t operation = 0;
    while (operation < ASSAY_REDUCE_SCATTER && strcmp(names[operation], name) != 0) {
        operation++;
    }
    return operation;
}

static void *allocate_or_abort(int64_t bytes) {
    void *memory = calloc((size_t)bytes + 1, 1);
    if (memory == NULL) {
        abort();
    }
    return memory;
}

/* A byte of a rank's input. In a reduction they are small, so that no sum carries. */
static uint8_t generate_input_byte(const world *simulation, int32_t rank, int64_t offset) {
    const uint32_t hash = ((uint32_t)rank * 7919U + (uint32_t)offset) * 2654435761U;
    return (uint8_t)(simulation->args.operation >= ASSAY_REDUCE ? 1 + (hash >> 16) % 7
                                                                : hash >> 24);
}

static void map_nodes(world *simulation) {
    const test_case *parameters = &simulation->parameters;
    int32_t listed = 0;
    for (int32_t node = 0; node < parameters->nodes; node++) {
        for (int32_t rank = 0; rank < parameters->ranks; rank++) {
            if (node == (parameters->is_round_robin
                             ? rank % parameters->nodes
                             : rank * parameters->nodes / parameters->ranks)) {
                simulation->node_of[rank] = node;
                simulation->members[listed++] = rank;
            }
        }
        simulation->first[node + 1] = listed;
    }
    simulation->nodes = allocate_or_abort(sizeof *simulation->nodes);
    *simulation->nodes =
        (node_map){parameters->nodes, simulation->node_of, simulation->members, simulation->first};
}

static bool is_any(int32_t operation, int32_t a, int32_t b, int32_t c) {
    return operation == a || operation == b || operation == c;
}

/* Buffers of just the sizes that assay/collectives.h gives. */
static void allocate_buffers(world *simulation, int32_t own_rank) {
    simulated_rank *rank = &simulation->ranks[own_rank];
    assay_collective *args = &rank->args;
    const int32_t operation = simulation->args.operation;
    const bool from_root = operation == ASSAY_SCATTER || operation == ASSAY_BCAST;
    const bool to_root = operation == ASSAY_GATHER || operation == ASSAY_REDUCE;
    const bool is_root = own_rank == simulation->args.root;
    *args = simulation->args;
    args->in_place = (simulation->parameters.in_place || operation == ASSAY_BCAST) &&
                     (is_root || !(from_root || to_root));
    const int64_t input = from_root && !is_root           ? 0
                          : operation <= ASSAY_ALLGATHERV ? simulation->counts[own_rank]
                                                          : args->extent;
    const bool short_output = !args->in_place && (from_root || operation == ASSAY_REDUCE_SCATTER);
    const bool no_output = (to_root && !is_root) || (from_root && args->in_place);
    rank->region_bytes[REGION_SEND] = args->in_place && !from_root ? 0 : input;
    rank->region_bytes[REGION_RECEIVE] = no_output ? 0 : short_output ? args->bytes : args->extent;
    args->send = allocate_or_abort(rank->region_bytes[REGION_SEND]);
    args->receive = memset(allocate_or_abort(rank->region_bytes[REGION_RECEIVE]), UNTOUCHED,
                           (size_t)rank->region_bytes[REGION_RECEIVE]);
    for (int64_t offset = 0; offset < input; offset++) {
        ((uint8_t *)assay_collective_input(args, own_rank))[offset] =
            generate_input_byte(simulation, own_rank, offset);
    }
}

/* Records all ranks' schedules. Returns false if the algorithm skips the case. */
static bool open_world(world *simulation, const algorithm_entry *tested, test_case parameters) {
    const int32_t operation = find_operation(tested->operation);
    const bool varies = operation == ASSAY_ALLGATHERV;
    const bool rooted =
        operation == ASSAY_GATHER || is_any(operation, ASSAY_SCATTER, ASSAY_BCAST, ASSAY_REDUCE);
    bool recorded = true;
    *simulation = (world){.parameters = parameters};
    compute_block_counts(simulation->counts, parameters.ranks, parameters.bytes,
                         varies ? parameters.counts : COUNTS_EQUAL);
    const int64_t extent = compute_block_displacements(
        simulation->displacements, simulation->counts, parameters.ranks,
        varies ? parameters.displacement_pattern : DISPLACEMENTS_PACKED);
    simulation->args = (assay_collective){
        .operation = operation,
        .type = operation >= ASSAY_REDUCE ? ASSAY_I32 : ASSAY_U8,
        .root = rooted ? parameters.root : 0,
        .bytes = parameters.bytes,
        .counts = simulation->counts,
        .displacements = simulation->displacements,
        .extent = is_any(operation, ASSAY_BCAST, ASSAY_REDUCE, ASSAY_ALLREDUCE) ? parameters.bytes
                                                                                : extent};
    map_nodes(simulation);
    for (int32_t own_rank = 0; own_rank < parameters.ranks; own_rank++) {
        simulated_rank *rank = &simulation->ranks[own_rank];
        assay_reason reason;
        allocate_buffers(simulation, own_rank);
        rank->steps = (schedule){.args = &rank->args,
                                 .nodes = simulation->nodes,
                                 .rank = own_rank,
                                 .ranks = parameters.ranks};
        recorded &= algorithm_record(&tested->selected, &rank->steps, &reason) == ASSAY_OK;
        rank->region_bytes[REGION_SCRATCH] = rank->steps.scratch_bytes;
        rank->steps.regions[REGION_SCRATCH] = allocate_or_abort(rank->steps.scratch_bytes);
        rank->finished = allocate_or_abort(rank->steps.actions.count);
    }
    return recorded;
}

static void close_world(world *simulation) {
    for (int32_t own_rank = 0; own_rank < simulation->parameters.ranks; own_rank++) {
        simulated_rank *rank = &simulation->ranks[own_rank];
        free((void *)rank->args.send);
        free(rank->args.receive);
        free(rank->steps.regions[REGION_SCRATCH]);
        free(rank->finished);
        schedule_free(&rank->steps);
    }
    free(simulation->nodes);
}

static bool is_output_correct(const world *simulation, int32_t own_rank) {
    const assay_collective *args = &simulation->args;
    const int32_t operation = args->operation;
    const bool has_block_per_source = operation <= ASSAY_ALLGATHERV || operation == ASSAY_ALLTOALL;
    const bool has_block_per_receiver =
        is_any(operation, ASSAY_SCATTER, ASSAY_ALLTOALL, ASSAY_REDUCE_SCATTER);
    const int64_t bytes = has_block_per_source ? args->extent : args->bytes;
    uint8_t *expected =
        memset(allocate_or_abort(bytes), has_block_per_source ? UNTOUCHED : 0, (size_t)bytes);
    for (int32_t source = 0; source < simulation->parameters.ranks; source++) {
        for (int64_t offset = 0; offset < simulation->counts[source]; offset++) {
            const uint8_t value = generate_input_byte(
                simulation, source, (has_block_per_receiver ? own_rank * args->bytes : 0) + offset);
            if (has_block_per_source) {
                expected[simulation->displacements[source] + offset] = value;
            } else if (operation >= ASSAY_REDUCE || source == args->root) {
                expected[offset] += value;
            }
        }
    }
    const bool is_correct =
        simulation->ranks[own_rank].region_bytes[REGION_RECEIVE] == 0 ||
        memcmp(expected, simulation->ranks[own_rank].args.receive, (size_t)bytes) == 0;
    free(expected);
    return is_correct;
}

/* Returns whether the algorithm supports the case. */
static bool run_test_case(world *simulation, const algorithm_entry *tested, test_case parameters) {
    const bool is_supported = open_world(simulation, tested, parameters);
    const char *error = is_supported ? simulate_ranks(simulation->ranks, parameters.ranks) : NULL;
    for (int32_t own_rank = 0; own_rank < parameters.ranks && is_supported && error == NULL;
         own_rank++) {
        error = is_output_correct(simulation, own_rank) ? NULL : "an output is wrong";
    }
    close_world(simulation);
    if (error != NULL) {
        fail_msg(
            "%s %s: %s (ranks %d, bytes %d, in place %d, root %d, counts %d, placed %d, nodes %d)",
            tested->operation, tested->variant, error, parameters.ranks, (int)parameters.bytes,
            parameters.in_place, parameters.root, parameters.counts,
            parameters.displacement_pattern, parameters.nodes);
    }
    return is_supported;
}

static void test_every_algorithm_is_correct(void **state) {
    static const int64_t sizes[] = {0, 4, 20, 148};
    for (const algorithm_entry *tested = algorithms; tested < algorithms + ALGORITHM_COUNT;
         tested++) {
        int32_t supported_count = 0;
        for (int32_t ranks = 1; ranks <= MAX_RANKS; ranks++) {
            for (int32_t i = 0; i < 16; i++) {
                const test_case parameters = {
                    ranks, sizes[(i + i / 4 + ranks) % 4], (i + i / 8) % 2, i * 5 % ranks, i % 4,
                    i / 4, 1 + (1 + i % 5) % ranks,        i % 3 == 0};
                supported_count += run_test_case(*state, tested, parameters);
            }
        }
        assert_in_range(supported_count, 64, 16 * MAX_RANKS);
    }
}

static const algorithm_entry *find_algorithm(const char *operation, const char *variant) {
    const algorithm_entry *found = algorithms;
    while (strcmp(found->operation, operation) != 0 || strcmp(found->variant, variant) != 0) {
        assert_true(++found < algorithms + ALGORITHM_COUNT);
    }
    return found;
}

static int64_t count_actions(const schedule *steps, int32_t kind) {
    int64_t count = 0;
    for (int64_t i = 0; i < steps->actions.count; i++) {
        count += steps->actions.items[i].kind == kind;
    }
    return count;
}

/* The last rank's sends and waits among 16, even where blocks are scattered. */
static void test_message_counts_match_the_algorithm(void **state) {
    static const struct {
        const char *operation;
        const char *variant;
        int32_t sends;
        int32_t waits;
    } expected[] = {
        {"allgatherv", "all_at_once", 15, 1},
        {"allgatherv", "shifted", 15, 15},
        {"allgatherv", "pairwise", 15, 15},
        {"allgatherv", "ring", 15, 15},
        {"allgatherv", "recursive_doubling", 4, 4},
        {"allgatherv", "distance_halving", 4, 4},
        {"allgatherv", "bruck", 4, 4},
        {"allgatherv", "neighbor", 8, 8},
        {"allgatherv", "gather_bcast", 1, 2},
        {"allgatherv", "mesh_2d", 6, 2},
        {"allgatherv", "mesh_3d", 5, 3},
        {"alltoall", "bruck", 4, 4},
        {"allreduce", "recursive_doubling", 4, 4},
        {"allreduce", "ring", 30, 30},
        {"allreduce", "rabenseifner", 8, 8},
        {"reduce_scatter", "recursive_halving", 4, 4},
    };
    world *simulation = *state;
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        const test_case parameters = {
            .ranks = 16, .bytes = 64, .displacement_pattern = DISPLACEMENTS_SHUFFLED, .nodes = 1};
        assert_true(open_world(
            simulation, find_algorithm(expected[i].operation, expected[i].variant), parameters));
        assert_int_equal(count_actions(&simulation->ranks[15].steps, ACTION_SEND),
                         expected[i].sends);
        assert_int_equal(count_actions(&simulation->ranks[15].steps, ACTION_WAIT),
                         expected[i].waits);
        close_world(simulation);
    }
}

static void test_a_block_enters_another_node_once(void **state) {
    world *simulation = *state;
    for (const algorithm_entry *tested = algorithms; tested < algorithms + ALGORITHM_COUNT;
         tested++) {
        if (tested->selected.nodes == ANY_NODES) {
            continue;
        }
        int64_t inter_node_bytes = 0;
        assert_true(
            open_world(simulation, tested,
                       (test_case){.ranks = 12, .bytes = 10, .nodes = 3, .is_round_robin = true}));
        for (int32_t own_rank = 0; own_rank < 12; own_rank++) {
            const action_list *list = &simulation->ranks[own_rank].steps.actions;
            for (const action *step = list->items; step < list->items + list->count; step++) {
                if (step->kind == ACTION_SEND &&
                    simulation->node_of[step->peer] != simulation->node_of[own_rank]) {
                    inter_node_bytes += step->bytes;
                }
            }
        }
        assert_int_equal(inter_node_bytes, simulation->args.operation == ASSAY_GATHER ? 80 : 240);
        close_world(simulation);
    }
}

static void test_unsupported_cases_are_skipped(void **state) {
    const test_case seven = {.ranks = 7, .bytes = 4, .nodes = 2};
    assert_false(run_test_case(*state, find_algorithm("allgather", "recursive_doubling"), seven));
    assert_false(run_test_case(*state, find_algorithm("allgather", "neighbor"), seven));
    assert_false(run_test_case(*state, find_algorithm("allgather", "mesh_2d"), seven));
    assert_false(run_test_case(*state, find_algorithm("allgather", "node_overlapped"), seven));
    assert_false(run_test_case(*state, find_algorithm("allgather", "mesh_3d"),
                               (test_case){.ranks = 6, .nodes = 1}));
    assert_false(run_test_case(*state, find_algorithm("gather", "two_level"),
                               (test_case){.ranks = 6, .nodes = 1}));
}

int main(void) {
    static world simulation;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(test_every_algorithm_is_correct, &simulation),
        cmocka_unit_test_prestate(test_message_counts_match_the_algorithm, &simulation),
        cmocka_unit_test_prestate(test_a_block_enters_another_node_once, &simulation),
        cmocka_unit_test_prestate(test_unsupported_cases_are_skipped, &simulation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
