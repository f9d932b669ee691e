/* Translates MPI's arguments into sizes in bytes. It reads only the arguments that are
 * significant on this rank. An invalid call is forwarded, so that MPI reports the error.
 *
 * It is inlined into each MPI function, where the operation is a constant: that keeps a forwarded
 * call cheap. */
#ifndef PMPI_DESCRIBE_H
#define PMPI_DESCRIBE_H

#include "call.h"

#include <limits.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* How many blocks each buffer holds on this rank, before MPI_IN_PLACE is considered. */
ALWAYS_INLINE void count_blocks(intercepted_call *call, const communicator_context *context) {
    const int32_t operation = call->operation;
    const int32_t all = context->rank_count;
    const bool is_root = context->rank == call->root;
    const bool from_root = operation == ASSAY_SCATTER || operation == ASSAY_BCAST;
    const bool to_root = operation == ASSAY_GATHER || operation == ASSAY_REDUCE;
    const bool sends_many = operation == ASSAY_SCATTER || operation == ASSAY_ALLTOALL ||
                            operation == ASSAY_REDUCE_SCATTER;
    const bool receives_many = operation <= ASSAY_ALLGATHERV || operation == ASSAY_ALLTOALL;
    call->send.block_count = from_root && !is_root ? 0 : sends_many ? all : 1;
    call->receive.block_count = to_root && !is_root ? 0 : receives_many ? all : 1;
}

/* Marks the buffer that an in-place call omits as unused, and returns whether the call is one. */
ALWAYS_INLINE bool resolve_in_place(intercepted_call *call) {
    user_buffer *send = &call->send;
    user_buffer *receive = &call->receive;
    if (send->block_count == 0 || receive->block_count == 0) {
        return false;
    }
    if (call->operation == ASSAY_BCAST || call->operation == ASSAY_SCATTER) {
        const bool is_in_place = call->operation == ASSAY_BCAST || receive->address == MPI_IN_PLACE;
        receive->block_count = !is_in_place;
        return is_in_place;
    }
    /* MPI forbids aliased buffers, but its implementations tolerate them in some reductions. */
    const bool is_reduction = call->operation >= ASSAY_REDUCE;
    if (send->address != MPI_IN_PLACE && !(is_reduction && send->address == receive->address)) {
        return false;
    }
    receive->block_count = is_reduction ? send->block_count : receive->block_count;
    send->block_count = 0;
    return true;
}

ALWAYS_INLINE bool describe_buffer(user_buffer *buffer) {
    if (buffer->block_count == 0) {
        return true;
    }
    if (buffer->address == MPI_IN_PLACE || buffer->count < 0) {
        return false;
    }
    buffer->basic = buffer->basic != NULL ? buffer->basic : find_basic_type(buffer->type);
    if (buffer->basic != NULL) {
        buffer->element_bytes = buffer->basic->bytes;
        return true;
    }
    MPI_Count bytes = 0;
    if (buffer->type == MPI_DATATYPE_NULL ||
        PMPI_Type_size_x(buffer->type, &bytes) != MPI_SUCCESS) {
        return false;
    }
    /* Saturated, so that no product overflows. Such a type is forwarded unless its count is 0. */
    buffer->element_bytes = bytes < 0 || bytes > INT_MAX ? INT_MAX + (int64_t)1 : bytes;
    return true;
}

ALWAYS_INLINE int64_t get_block_bytes(const user_buffer *buffer) {
    return buffer->count * buffer->element_bytes;
}

ALWAYS_INLINE bool measure_uneven_blocks(intercepted_call *call,
                                         const communicator_context *context) {
    const user_buffer *receive = &call->receive;
    if (receive->counts == NULL || receive->displacements == NULL) {
        return false;
    }
    for (int32_t rank = 0; rank < context->rank_count; rank++) {
        call->extent += receive->counts[rank] * receive->element_bytes;
        if (receive->counts[rank] < 0 || call->extent > INT_MAX) {
            return false;
        }
    }
    call->bytes = (call->extent + context->rank_count - 1) / context->rank_count;
    return call->in_place ||
           get_block_bytes(&call->send) == receive->counts[context->rank] * receive->element_bytes;
}

ALWAYS_INLINE bool measure_equal_blocks(intercepted_call *call,
                                        const communicator_context *context) {
    const user_buffer *send = &call->send;
    const user_buffer *receive = &call->receive;
    const bool has_one_block = call->operation == ASSAY_BCAST || call->operation == ASSAY_REDUCE ||
                               call->operation == ASSAY_ALLREDUCE;
    call->bytes = get_block_bytes(send->block_count > 0 ? send : receive);
    if (call->bytes > INT_MAX ||
        (receive->block_count > 0 && get_block_bytes(receive) != call->bytes)) {
        return false;
    }
    call->extent = call->bytes * (has_one_block ? 1 : context->rank_count);
    return call->extent <= INT_MAX;
}

/* MPI defines no predefined reduction on a derived type. */
ALWAYS_INLINE bool select_reduction(intercepted_call *call) {
    MPI_Op op = call->op;
    if (op != MPI_SUM && op != MPI_MIN && op != MPI_MAX) {
        return false;
    }
    const basic_type *type = find_basic_type(call->send.type);
    if (type == NULL) {
        return false;
    }
    call->send.basic = type;
    call->receive.basic = type;
    call->element_type = type->element_type;
    call->reduction = op == MPI_SUM   ? ASSAY_COLLECTIVE_SUM
                      : op == MPI_MIN ? ASSAY_COLLECTIVE_MIN
                                      : ASSAY_COLLECTIVE_MAX;
    return type->element_type != ASSAY_U8 && (op == MPI_SUM || type->is_ordered);
}

/* Local. Completes `call`. Returns false if it is invalid, empty or unsupported. */
ALWAYS_INLINE bool describe_call(intercepted_call *call, const communicator_context *context) {
    if (call->root < 0 || call->root >= context->rank_count ||
        (call->operation >= ASSAY_REDUCE && !select_reduction(call))) {
        return false;
    }
    count_blocks(call, context);
    call->in_place = resolve_in_place(call);
    return describe_buffer(&call->send) && describe_buffer(&call->receive) &&
           (call->operation == ASSAY_ALLGATHERV ? measure_uneven_blocks(call, context)
                                                : measure_equal_blocks(call, context)) &&
           call->extent > 0;
}

#endif
