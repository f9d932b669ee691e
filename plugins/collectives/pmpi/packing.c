/* Derived datatypes and device memory. MPI converts them, in a message from a rank to itself: that
 * works for every buffer that the MPI library accepts in a collective. */
#include "call.h"
#include "device_memory.h"

enum { PACKING_TAG = 1 };

bool is_directly_accessible(const user_buffer *buffer) {
    if (buffer->block_count == 0 || (buffer->counts == NULL && buffer->count == 0)) {
        return true;
    }
    if (buffer->basic == NULL || buffer->address == NULL) {
        return false;
    }
    int64_t offset = 0;
    if (buffer->counts != NULL) {
        int32_t block = 0;
        while (buffer->counts[block] == 0) {
            block++;
        }
        offset = buffer->displacements[block] * buffer->element_bytes;
    }
    return is_host_memory((const char *)buffer->address + offset);
}

bool is_valid_buffer(const user_buffer *buffer, const communicator_context *context) {
    return PMPI_Send(buffer->address, buffer->count, buffer->type, MPI_PROC_NULL, PACKING_TAG,
                     context->internal) == MPI_SUCCESS;
}

static int convert_elements(const user_buffer *buffer, void *elements, int count,
                            copy_direction direction, void *packed,
                            const communicator_context *context) {
    const int bytes = (int)(count * buffer->element_bytes);
    const int rank = context->rank;
    if (direction == PACK) {
        return PMPI_Sendrecv(elements, count, buffer->type, rank, PACKING_TAG, packed, bytes,
                             MPI_PACKED, rank, PACKING_TAG, context->internal, MPI_STATUS_IGNORE);
    }
    return PMPI_Sendrecv(packed, bytes, MPI_PACKED, rank, PACKING_TAG, elements, count,
                         buffer->type, rank, PACKING_TAG, context->internal, MPI_STATUS_IGNORE);
}

int convert_buffer(const user_buffer *buffer, int32_t block_count, copy_direction direction,
                   void *packed, const communicator_context *context) {
    if (buffer->counts == NULL) {
        return convert_elements(buffer, buffer->address, buffer->count * block_count, direction,
                                packed, context);
    }
    MPI_Aint lower_bound = 0;
    MPI_Aint extent = 0;
    char *next = packed;
    TRY_MPI(PMPI_Type_get_extent(buffer->type, &lower_bound, &extent));
    for (int32_t block = 0; block < block_count; block++) {
        const int count = buffer->counts[block];
        if (count > 0) {
            TRY_MPI(convert_elements(
                buffer, (char *)buffer->address + buffer->displacements[block] * extent, count,
                direction, next, context));
        }
        next += count * buffer->element_bytes;
    }
    return MPI_SUCCESS;
}
