/* Runs a call on the kernels. Nothing that depends on a buffer is kept between calls. */
#include "call.h"

#include <limits.h>

/* From this block size, packing costs more than serving saves, and a vote costs little. */
enum { MIN_VOTING_BYTES = 128 << 10 };

static int run_shm(communicator_context *context, operation_cache *cache, bool allows_cma) {
    const assay_collective *args = &cache->args;
    if (context->nodes->count == 1) {
        if (cache->single_node.run == NULL) {
            plan_build(&cache->single_node, context->group, args, allows_cma);
        }
        plan_set_buffers(&cache->single_node, args->send, args->receive);
        cache->single_node.run(&cache->single_node);
        return MPI_SUCCESS;
    }
    hierarchy multi_node = {.args = args,
                            .nodes = context->nodes,
                            .rank = context->rank,
                            .rank_count = context->rank_count,
                            .group = context->group,
                            .allows_cma = allows_cma,
                            .leaders = context->leaders,
                            .allocate = scratch_pool_allocate,
                            .allocator_context = &context->scratch};
    TRY_MPI(hierarchy_prepare(&multi_node));
    return hierarchy_run(&multi_node);
}

static int run_p2p(communicator_context *context, const assay_collective *args,
                   const algorithm *selected) {
    schedule *steps = &context->steps;
    assay_reason reason;
    steps->args = args;
    steps->nodes = context->nodes;
    steps->rank = context->rank;
    steps->ranks = context->rank_count;
    if (algorithm_record(selected, steps, &reason) != ASSAY_OK) {
        return MPI_ERR_NO_MEM;
    }
    steps->regions[REGION_SCRATCH] =
        scratch_pool_allocate(&context->scratch, (size_t)steps->scratch_bytes);
    MPI_Request *requests =
        scratch_pool_allocate(&context->scratch, (size_t)steps->max_pending * sizeof(MPI_Request));
    if (steps->regions[REGION_SCRATCH] == NULL || requests == NULL) {
        return MPI_ERR_NO_MEM;
    }
    return schedule_replay(steps, context->internal, requests);
}

/* Sets everything in cache->args but the buffers, with equal blocks, unless it is already set. */
static void update_cache(operation_cache *cache, const intercepted_call *call, int32_t rank_count) {
    assay_collective *args = &cache->args;
    if (call->operation != ASSAY_ALLGATHERV && args->bytes == call->bytes &&
        args->root == call->root && args->in_place == call->in_place &&
        args->type == call->element_type && args->reduction == call->reduction) {
        return;
    }
    args->operation = call->operation;
    args->type = call->element_type;
    args->reduction = call->reduction;
    args->root = call->root;
    args->in_place = call->in_place;
    args->bytes = call->bytes;
    args->extent = call->extent;
    args->counts = cache->counts;
    args->displacements = cache->displacements;
    for (int32_t rank = 0; rank < rank_count; rank++) {
        cache->counts[rank] = call->bytes;
        cache->displacements[rank] = rank * call->bytes;
    }
    cache->single_node.run = NULL;
}

/* The kernels need non-negative displacements, so args.receive moves to the lowest block. */
static void set_uneven_blocks(operation_cache *cache, const user_buffer *buffer, bool is_packed) {
    int64_t lowest = INT64_MAX;
    int64_t packed_offset = 0;
    for (int32_t rank = 0; rank < buffer->block_count; rank++) {
        cache->counts[rank] = buffer->counts[rank] * buffer->element_bytes;
        cache->displacements[rank] =
            is_packed ? packed_offset : buffer->displacements[rank] * buffer->element_bytes;
        packed_offset += cache->counts[rank];
        if (cache->counts[rank] > 0) {
            lowest = get_minimum(lowest, cache->displacements[rank]);
        }
    }
    for (int32_t rank = 0; rank < buffer->block_count; rank++) {
        cache->displacements[rank] =
            cache->counts[rank] > 0 ? cache->displacements[rank] - lowest : 0;
    }
    cache->args.receive = (char *)cache->args.receive + lowest;
}

/* Collective. Replaces `*flag` by the maximum over all ranks. */
static int vote(communicator_context *context, int32_t *flag) {
    static const intercepted_call call = {.operation = ASSAY_ALLREDUCE,
                                          .element_type = ASSAY_I32,
                                          .reduction = ASSAY_COLLECTIVE_MAX,
                                          .in_place = true,
                                          .bytes = sizeof *flag,
                                          .extent = sizeof *flag};
    if (context->default_rule.method != METHOD_SHM) {
        return PMPI_Allreduce(MPI_IN_PLACE, flag, 1, MPI_INT32_T, MPI_MAX, context->internal);
    }
    update_cache(&context->vote_cache, &call, context->rank_count);
    context->vote_cache.args.receive = flag;
    return run_shm(context, &context->vote_cache, false);
}

/* Returns the memory that the kernels use for the buffer, or NULL if none is left. */
static void *get_kernel_buffer(communicator_context *context, const intercepted_call *call,
                               const user_buffer *buffer, bool is_packed) {
    static char empty_buffer;
    const int64_t bytes = buffer->counts != NULL
                              ? call->extent
                              : buffer->element_bytes * buffer->count * buffer->block_count;
    if (bytes == 0) {
        return &empty_buffer;
    }
    return is_packed ? scratch_pool_allocate(&context->scratch, (size_t)bytes) : buffer->address;
}

static int run_call(const intercepted_call *call, communicator_context *context,
                    const rule *selected, bool packs_send, bool packs_receive) {
    const user_buffer *receive = &call->receive;
    operation_cache *cache = &context->caches[call->operation];
    context->scratch.used_count = 0;
    void *input = get_kernel_buffer(context, call, &call->send, packs_send);
    void *output = get_kernel_buffer(context, call, receive, packs_receive);
    if (input == NULL || output == NULL) {
        return MPI_ERR_NO_MEM;
    }
    cache->args.send = input;
    cache->args.receive = output;
    if (call->operation == ASSAY_ALLGATHERV) {
        set_uneven_blocks(cache, receive, packs_receive);
    }
    if (packs_send) {
        TRY_MPI(convert_buffer(&call->send, call->send.block_count, PACK, input, context));
    }
    if (packs_receive && call->in_place) {
        TRY_MPI(convert_buffer(receive, receive->block_count, PACK, output, context));
    }
    TRY_MPI(selected->method == METHOD_SHM ? run_shm(context, cache, selected->allows_cma)
                                           : run_p2p(context, &cache->args, selected->algorithm));
    const int32_t output_blocks =
        call->operation == ASSAY_REDUCE_SCATTER ? 1 : receive->block_count;
    return packs_receive ? convert_buffer(receive, output_blocks, UNPACK, output, context)
                         : MPI_SUCCESS;
}

/* The context has one set of leaders, and the root must be among them. */
static bool can_run_hierarchy(const node_map *nodes, const assay_collective *args) {
    return get_local_index(nodes, args->root) == 0 && get_max_message_bytes(args, nodes) <= INT_MAX;
}

/* Returns FORWARD_CALL, or an error code that has not been raised yet. */
static int try_rule(const intercepted_call *call, communicator_context *context,
                    const rule *selected) {
    operation_cache *cache = &context->caches[call->operation];
    update_cache(cache, call, context->rank_count);
    if (selected->method == METHOD_SHM && context->nodes->count > 1 &&
        !can_run_hierarchy(context->nodes, &cache->args)) {
        return FORWARD_CALL;
    }
    const bool packs_send = !is_directly_accessible(&call->send);
    const bool packs_receive = !is_directly_accessible(&call->receive);
    if ((packs_send && !is_valid_buffer(&call->send, context)) ||
        (packs_receive && !is_valid_buffer(&call->receive, context))) {
        return FORWARD_CALL;
    }
    if (call->bytes >= MIN_VOTING_BYTES) {
        int32_t does_any_rank_pack = packs_send || packs_receive;
        TRY_MPI(vote(context, &does_any_rank_pack));
        if (does_any_rank_pack) {
            return FORWARD_CALL;
        }
    }
    return run_call(call, context, selected, packs_send, packs_receive);
}

int serve_call(const intercepted_call *call, communicator_context *context, const rule *selected) {
    const int result = try_rule(call, context, selected);
    if (result != FORWARD_CALL && result != MPI_SUCCESS) {
        (void)PMPI_Comm_call_errhandler(call->communicator, result);
    }
    return result;
}
