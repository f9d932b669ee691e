/* One intercepted collective.
 *
 * All ranks must make the same choice between serving and forwarding it. So the choice depends only
 * on what MPI requires to be equal on all ranks: the operation, the root, the bytes in each type
 * signature, and a reduction's datatype and op. A buffer's layout and memory space may differ
 * between ranks. A rank hides those by packing, or all ranks vote on them. */
#ifndef PMPI_CALL_H
#define PMPI_CALL_H

#include "communicator.h"
#include "datatypes.h"

/* A buffer as the application describes it. */
typedef struct user_buffer {
    void *address;
    int count; /* Elements in one block. */
    MPI_Datatype type;
    const int *counts; /* For each block of allgatherv's output, with `displacements`. */
    const int *displacements;

    /* Set by describe_call. */
    int32_t block_count; /* 0 if this rank does not use the buffer. */
    const basic_type *basic;
    int64_t element_bytes;
} user_buffer;

typedef struct intercepted_call {
    int32_t operation;
    MPI_Comm communicator;
    user_buffer send;
    user_buffer receive;
    int root;
    MPI_Op op;

    /* Set by describe_call, with the meanings that they have in assay_collective. */
    assay_type element_type;
    int32_t reduction;
    bool in_place;
    int64_t bytes; /* For allgatherv, the mean. */
    int64_t extent;
} intercepted_call;

/* What serve_call returns for a call that the MPI library must handle. */
enum { FORWARD_CALL = -1 };

/* Runs a described call by the `selected` rule, and returns an MPI error code that has been raised,
 * or returns FORWARD_CALL on all ranks. */
int serve_call(const intercepted_call *call, communicator_context *context, const rule *selected);

/* Whether the kernels can use the buffer as it is: it is unused, or is host memory without gaps. */
bool is_directly_accessible(const user_buffer *buffer);

/* Whether MPI accepts the buffer's datatype and address. */
bool is_valid_buffer(const user_buffer *buffer, const communicator_context *context);

typedef enum copy_direction { PACK, UNPACK } copy_direction;

/* Copies the buffer's first `block_count` blocks to or from contiguous host memory. Returns an MPI
 * error code. */
int convert_buffer(const user_buffer *buffer, int32_t block_count, copy_direction direction,
                   void *packed, const communicator_context *context);

#endif
