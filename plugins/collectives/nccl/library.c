/* nccl.default. NCCL's calls are in place when their pointers overlap as it specifies. */
#include "family.h"

/* The release that added ncclGather, ncclScatter and ncclAlltoAll. */
#define HAS_ALL_CALLS (NCCL_VERSION_CODE >= NCCL_VERSION(2, 28, 3))

assay_status library_setup(assay_call *call) {
    const assay_collective *args = call->args;
    library_state *state = call->state;
    if (!HAS_ALL_CALLS && (args->operation == ASSAY_GATHER || args->operation == ASSAY_SCATTER ||
                           args->operation == ASSAY_ALLTOALL)) {
        return assay_skip(call->reason, "NCCL has this collective from version 2.28.3");
    }
    ASSAY_TRY(get_nccl_communicator(call, &state->communicator));
    if (args->operation == ASSAY_ALLTOALL && args->in_place && args->extent > 0) {
        ASSAY_TRY(assay_allocate(call, &state->scratch, (uint64_t)args->extent));
    }
    return ASSAY_OK;
}

/* NCCL has no allgatherv; a group of one broadcast from each rank is its usual form. */
static assay_status run_allgatherv(const assay_call *call, ncclComm_t communicator,
                                   const void *input) {
    const assay_collective *args = call->args;
    TRY_NCCL(call, ncclGroupStart());
    for (int32_t rank = 0; rank < call->ranks->count; rank++) {
        char *block = (char *)args->receive + args->displacements[rank];
        TRY_NCCL(call, ncclBroadcast(rank == call->ranks->rank ? input : block, block,
                                     (size_t)args->counts[rank], ncclUint8, rank, communicator,
                                     assay_stream(call)));
    }
    TRY_NCCL(call, ncclGroupEnd());
    return ASSAY_OK;
}

static assay_status run_reduction(const assay_call *call, ncclComm_t communicator,
                                  const void *input) {
    const assay_collective *args = call->args;
    const ncclDataType_t types[] = {
        [ASSAY_I32] = ncclInt32, [ASSAY_F32] = ncclFloat32, [ASSAY_F64] = ncclFloat64};
    const ncclRedOp_t reductions[] = {ncclSum, ncclMin, ncclMax};
    const ncclDataType_t type = types[args->type];
    const ncclRedOp_t reduction = reductions[args->reduction];
    const size_t count = (size_t)assay_collective_count(args);
    cudaStream_t stream = assay_stream(call);
    if (args->operation == ASSAY_REDUCE) {
        TRY_NCCL(call, ncclReduce(input, args->receive, count, type, reduction, args->root,
                                  communicator, stream));
    } else if (args->operation == ASSAY_ALLREDUCE) {
        TRY_NCCL(call,
                 ncclAllReduce(input, args->receive, count, type, reduction, communicator, stream));
    } else {
        /* In place NCCL leaves the result in the rank's own block, and not in the first. */
        char *result =
            (char *)args->receive + (args->in_place ? args->displacements[call->ranks->rank] : 0);
        TRY_NCCL(call,
                 ncclReduceScatter(input, result, count, type, reduction, communicator, stream));
        return enqueue_copy(call, args->receive, result, args->bytes);
    }
    return ASSAY_OK;
}

assay_status library_run(assay_call *call) {
    const assay_collective *args = call->args;
    const library_state *state = call->state;
    const void *input = assay_collective_input(args, call->ranks->rank);
    const size_t bytes = (size_t)args->bytes;
    ncclComm_t communicator = state->communicator;
    cudaStream_t stream = assay_stream(call);
    void *output = args->receive;
    switch (args->operation) {
#if HAS_ALL_CALLS
    case ASSAY_GATHER:
        TRY_NCCL(call,
                 ncclGather(input, output, bytes, ncclUint8, args->root, communicator, stream));
        return ASSAY_OK;
    case ASSAY_SCATTER:
        output = args->in_place ? (char *)input + args->displacements[args->root] : output;
        TRY_NCCL(call,
                 ncclScatter(input, output, bytes, ncclUint8, args->root, communicator, stream));
        return ASSAY_OK;
    case ASSAY_ALLTOALL:
        if (args->in_place) {
            ASSAY_TRY(enqueue_copy(call, state->scratch, input, args->extent));
            input = state->scratch;
        }
        TRY_NCCL(call, ncclAlltoAll(input, output, bytes, ncclUint8, communicator, stream));
        return ASSAY_OK;
#endif
    case ASSAY_ALLGATHER:
        TRY_NCCL(call, ncclAllGather(input, output, bytes, ncclUint8, communicator, stream));
        return ASSAY_OK;
    case ASSAY_ALLGATHERV:
        return run_allgatherv(call, communicator, input);
    case ASSAY_BCAST:
        output = assay_bcast_buffer(args);
        TRY_NCCL(call,
                 ncclBroadcast(output, output, bytes, ncclUint8, args->root, communicator, stream));
        return ASSAY_OK;
    default:
        return run_reduction(call, communicator, input);
    }
}
