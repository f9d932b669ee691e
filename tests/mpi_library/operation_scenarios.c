/* Each operation gives the same bytes through the library as through MPI's own PMPI function,
 * including the gaps of derived types and the memory around a buffer. */
#include "../collectives/forbid_process_vm.h"
#include "scenarios.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    GATHER,
    ALLGATHER,
    ALLGATHERV,
    SCATTER,
    BCAST,
    ALLTOALL,
    REDUCE,
    ALLREDUCE,
    REDUCE_SCATTER,
    OPERATION_COUNT
};
enum { MAX_RANKS = 16 };

/* Four ways to describe pairs of ints. SWAPPED has no gaps, but is not in memory order. */
typedef enum layout { PLAIN, CONTIGUOUS, STRIDED, SWAPPED, LAYOUT_COUNT } layout;

typedef struct test_call {
    int operation;
    int pair_count; /* In one block. */
    int root;
    bool in_place;
    layout send_layout;
    layout receive_layout;
} test_call;

typedef struct buffer {
    void *address;
    int count;
    MPI_Datatype type;
} buffer;

static buffer describe_buffer(void *address, layout kind, int pair_count) {
    buffer described = {address, pair_count, MPI_INT};
    if (kind == PLAIN) {
        described.count *= 2;
        return described;
    }
    const int offsets[LAYOUT_COUNT][2] = {
        [CONTIGUOUS] = {0, 1}, [STRIDED] = {0, 2}, [SWAPPED] = {1, 0}};
    MPI_Type_create_indexed_block(2, 1, offsets[kind], MPI_INT, &described.type);
    MPI_Type_commit(&described.type);
    return described;
}

/* Odd ranks put the blocks in reverse order, at negative displacements. Rank 1's block is empty. */
static void call_allgatherv(const test_call *call, buffer send, buffer receive, bool is_reference) {
    int counts[MAX_RANKS] = {0};
    int displacements[MAX_RANKS];
    for (int rank = 0; rank < world_size; rank++) {
        counts[rank] = rank == 1 ? 0 : receive.count * (rank == 0 ? 2 : 1);
        displacements[rank] = (world_rank % 2 == 1 ? -rank - 1 : rank) * (2 * receive.count + 1);
    }
    const int send_count =
        call->in_place ? send.count : send.count * (counts[world_rank] / receive.count);
    (is_reference ? PMPI_Allgatherv : MPI_Allgatherv)(send.address, send_count, send.type,
                                                      receive.address, counts, displacements,
                                                      receive.type, MPI_COMM_WORLD);
}

#define CALL(name, ...) (is_reference ? PMPI_##name : MPI_##name)(__VA_ARGS__, MPI_COMM_WORLD)
#define FIELDS(buffer) (buffer).address, (buffer).count, (buffer).type

/* Insignificant arguments are invalid in the call under test. */
static void call_operation(const test_call *call, buffer send, buffer receive, bool is_reference) {
    const bool is_root = world_rank == call->root;
    const buffer unused = {NULL, is_reference ? 0 : -1, MPI_DATATYPE_NULL};
    const buffer in_place = {MPI_IN_PLACE, unused.count,
                             is_reference ? MPI_INT : MPI_DATATYPE_NULL};
    const buffer input = call->in_place ? in_place : send;
    const buffer rooted_input = is_root ? input : send;
    const buffer root_output = is_root ? receive : unused;
    const buffer root_input = is_root ? send : unused;
    const buffer scatter_output = is_root && call->in_place ? in_place : receive;
    switch (call->operation) {
    case GATHER:
        CALL(Gather, FIELDS(rooted_input), FIELDS(root_output), call->root);
        break;
    case ALLGATHER:
        CALL(Allgather, FIELDS(input), FIELDS(receive));
        break;
    case ALLGATHERV:
        call_allgatherv(call, input, receive, is_reference);
        break;
    case SCATTER:
        CALL(Scatter, FIELDS(root_input), FIELDS(scatter_output), call->root);
        break;
    case BCAST:
        CALL(Bcast, FIELDS(receive), call->root);
        break;
    case ALLTOALL:
        CALL(Alltoall, FIELDS(input), FIELDS(receive));
        break;
    case REDUCE:
        CALL(Reduce, rooted_input.address, root_output.address, receive.count, MPI_INT, MPI_SUM,
             call->root);
        break;
    case ALLREDUCE:
        CALL(Allreduce, input.address, FIELDS(receive), MPI_SUM);
        break;
    default:
        CALL(Reduce_scatter_block, input.address, FIELDS(receive), MPI_SUM);
    }
}

static int *create_array(size_t count, unsigned seed) {
    int *values = allocate_or_abort(count * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = (int)(((unsigned)i + 7919 * seed) * 2654435761U >> 12);
    }
    return values;
}

static bool has_one_block(int operation) {
    return operation == BCAST || operation == REDUCE || operation == ALLREDUCE;
}

static void compare_with_reference(test_call call) {
    static unsigned call_index;
    const unsigned seed = ++call_index * MAX_RANKS + (unsigned)world_rank;
    const size_t stride = call.send_layout == STRIDED || call.receive_layout == STRIDED ? 3 : 2;
    const size_t block_count = has_one_block(call.operation)
                                   ? 1
                                   : (size_t)world_size * (call.operation == ALLGATHERV ? 2 : 1);
    const size_t half = stride * (size_t)(call.pair_count + 1) * block_count;
    const size_t start = call.operation == ALLGATHERV ? half : 1;
    const size_t count = start + half;
    int *input = create_array(count, seed);
    int *outputs[2] = {create_array(count, ~seed), create_array(count, ~seed)};
    buffer send = describe_buffer(input, call.send_layout, call.pair_count);
    buffer receive = describe_buffer(NULL, call.receive_layout, call.pair_count);
    for (int is_reference = 0; is_reference < 2; is_reference++) {
        receive.address = outputs[is_reference] + start;
        call_operation(&call, send, receive, is_reference);
    }
    const size_t compared =
        call.operation == REDUCE_SCATTER && call.in_place ? start + (size_t)receive.count : count;
    if (memcmp(outputs[0], outputs[1], compared * sizeof(int)) != 0) {
        (void)fprintf(stderr, "operation=%d pairs=%d root=%d in_place=%d layouts=%d,%d\n",
                      call.operation, call.pair_count, call.root, call.in_place, call.send_layout,
                      call.receive_layout);
        EXPECT(false);
    }
    if (call.send_layout != PLAIN) {
        MPI_Type_free(&send.type);
    }
    if (call.receive_layout != PLAIN) {
        MPI_Type_free(&receive.type);
    }
    free(input);
    free(outputs[0]);
    free(outputs[1]);
}

/* Two calls of each operation: out of place and in place. With a `variation`, ranks and their two
 * buffers have different layouts, except in reductions, where MPI forbids that. */
static void compare_operations(int pair_count, int variation) {
    EXPECT(world_size <= MAX_RANKS);
    for (int operation = 0; operation < OPERATION_COUNT; operation++) {
        const bool is_mixed = variation > 0 && operation < REDUCE;
        for (int in_place = 0; in_place < 2; in_place++) {
            compare_with_reference(
                (test_call){operation, pair_count, (variation + in_place) % world_size, in_place,
                            is_mixed ? (world_rank + variation) % LAYOUT_COUNT : PLAIN,
                            is_mixed ? (3 * world_rank + variation + 1) % LAYOUT_COUNT : PLAIN});
        }
    }
}

/* 180 calls, all below the size from which derived types are forwarded. */
void run_small_operations(void) {
    for (int variation = 0; variation <= LAYOUT_COUNT; variation++) {
        compare_operations(1, variation);
        compare_operations(4201, variation);
    }
}

/* 18 calls that use cross-memory attach, or wrap around the ring of slots. */
void run_large_operations(void) {
    for (int index = 0; index < 2 * OPERATION_COUNT; index++) {
        const int operation = index / 2;
        const int pair_count = has_one_block(operation) ? 140001 : world_size > 3 ? 17001 : 70001;
        compare_with_reference(
            (test_call){operation, pair_count, index % 2, index % 2, PLAIN, PLAIN});
    }
}

/* One rank's derived type makes all ranks forward: 6 calls. */
void run_large_derived_types(void) {
    for (int operation = 0; operation < REDUCE; operation++) {
        const layout kind = world_rank == 0 ? STRIDED : PLAIN;
        compare_with_reference((test_call){operation, 30001, 0, false, kind, kind});
    }
}

void run_forbid_cma(void) {
    EXPECT(forbid_process_vm());
}

/* Rooted calls with no synchronization between them, so that ranks run ahead of each other. */
void run_back_to_back(void) {
    enum { CALL_COUNT = 300, MAX_COUNT = 3000 };
    static int values[MAX_RANKS * MAX_COUNT];
    for (int call = 0; call < CALL_COUNT; call++) {
        const int count = call % 7 == 0 ? MAX_COUNT : 1 + call % 20;
        const int root = call / 40 % world_size;
        const bool is_bcast = call / 20 % 2 == 0;
        int own[MAX_COUNT];
        for (int i = 0; i < count; i++) {
            own[i] = call * 100 + i + world_rank;
        }
        if (is_bcast) {
            MPI_Bcast(own, count, MPI_INT, root, MPI_COMM_WORLD);
        } else {
            MPI_Gather(own, count, MPI_INT, values, count, MPI_INT, root, MPI_COMM_WORLD);
        }
        for (int i = 0; i < count && is_bcast; i++) {
            EXPECT(own[i] == call * 100 + i + root);
        }
        for (int i = 0; i < count * world_size && !is_bcast && world_rank == root; i++) {
            EXPECT(values[i] == call * 100 + i % count + i / count);
        }
    }
}
