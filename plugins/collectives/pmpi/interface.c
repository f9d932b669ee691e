/* The MPI functions that libassay_mpi exports. Their parameters have the standard's names. */
#include "describe.h"
#include "library.h"

#define EXPORTED __attribute__((visibility("default")))

/* Every field is listed, since gcc zeroes a partly initialized struct with a slow `rep stos`. */
ALWAYS_INLINE user_buffer make_buffer(const void *start, int count, MPI_Datatype type) {
    return (user_buffer){(void *)start, count, type, NULL, NULL, 0, NULL, 0};
}

/* Returns NULL if the call is forwarded. */
ALWAYS_INLINE const rule *select_rule(intercepted_call *call, communicator_context *context) {
    if (context->status == CONTEXT_FORWARDING || !describe_call(call, context)) {
        return NULL;
    }
    if (context->status == CONTEXT_PENDING) {
        context_try_activate(context, call->communicator);
    }
    if (context->status != CONTEXT_ACTIVE) {
        return NULL;
    }
    const rule *selected = context_find_rule(context, call->operation, call->bytes);
    return selected->method != METHOD_FORWARD ? selected : NULL;
}

/* Returns an MPI error code, or FORWARD_CALL. */
ALWAYS_INLINE int serve(int32_t operation, MPI_Comm comm, user_buffer send, user_buffer receive,
                        int root, MPI_Op op) {
    communicator_context *context = NULL;
    if (!library_ensure_ready()) {
        return FORWARD_CALL;
    }
    TRY_MPI(get_context(comm, &context));
    intercepted_call call = {operation, comm, send, receive, root, op, ASSAY_U8, 0, false, 0, 0};
    const rule *selected = select_rule(&call, context);
    const int result = selected != NULL ? serve_call(&call, context, selected) : FORWARD_CALL;
    count_call(operation, result == FORWARD_CALL ? METHOD_FORWARD : selected->method);
    return result;
}

ALWAYS_INLINE int serve_reduction(int32_t operation, const void *sendbuf, void *recvbuf, int count,
                                  MPI_Datatype datatype, MPI_Op op, int root, MPI_Comm comm) {
    return serve(operation, comm, make_buffer(sendbuf, count, datatype),
                 make_buffer(recvbuf, count, datatype), root, op);
}

EXPORTED int MPI_Gather(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                        int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm) {
    const int result = serve(ASSAY_GATHER, comm, make_buffer(sendbuf, sendcount, sendtype),
                             make_buffer(recvbuf, recvcount, recvtype), root, MPI_OP_NULL);
    return result != FORWARD_CALL ? result
                                  : PMPI_Gather(sendbuf, sendcount, sendtype, recvbuf, recvcount,
                                                recvtype, root, comm);
}

EXPORTED int MPI_Allgather(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                           int recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
    const int result = serve(ASSAY_ALLGATHER, comm, make_buffer(sendbuf, sendcount, sendtype),
                             make_buffer(recvbuf, recvcount, recvtype), 0, MPI_OP_NULL);
    return result != FORWARD_CALL
               ? result
               : PMPI_Allgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
}

EXPORTED int MPI_Allgatherv(const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                            void *recvbuf, const int recvcounts[], const int displs[],
                            MPI_Datatype recvtype, MPI_Comm comm) {
    user_buffer receive = make_buffer(recvbuf, 0, recvtype);
    receive.counts = recvcounts;
    receive.displacements = displs;
    const int result = serve(ASSAY_ALLGATHERV, comm, make_buffer(sendbuf, sendcount, sendtype),
                             receive, 0, MPI_OP_NULL);
    return result != FORWARD_CALL ? result
                                  : PMPI_Allgatherv(sendbuf, sendcount, sendtype, recvbuf,
                                                    recvcounts, displs, recvtype, comm);
}

EXPORTED int MPI_Scatter(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                         int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm) {
    const int result = serve(ASSAY_SCATTER, comm, make_buffer(sendbuf, sendcount, sendtype),
                             make_buffer(recvbuf, recvcount, recvtype), root, MPI_OP_NULL);
    return result != FORWARD_CALL ? result
                                  : PMPI_Scatter(sendbuf, sendcount, sendtype, recvbuf, recvcount,
                                                 recvtype, root, comm);
}

EXPORTED int MPI_Bcast(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm) {
    const int result = serve(ASSAY_BCAST, comm, make_buffer(buffer, count, datatype),
                             make_buffer(buffer, count, datatype), root, MPI_OP_NULL);
    return result != FORWARD_CALL ? result : PMPI_Bcast(buffer, count, datatype, root, comm);
}

EXPORTED int MPI_Alltoall(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                          int recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
    const int result = serve(ASSAY_ALLTOALL, comm, make_buffer(sendbuf, sendcount, sendtype),
                             make_buffer(recvbuf, recvcount, recvtype), 0, MPI_OP_NULL);
    return result != FORWARD_CALL
               ? result
               : PMPI_Alltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
}

EXPORTED int MPI_Reduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                        MPI_Op op, int root, MPI_Comm comm) {
    const int result =
        serve_reduction(ASSAY_REDUCE, sendbuf, recvbuf, count, datatype, op, root, comm);
    return result != FORWARD_CALL ? result
                                  : PMPI_Reduce(sendbuf, recvbuf, count, datatype, op, root, comm);
}

EXPORTED int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                           MPI_Op op, MPI_Comm comm) {
    const int result =
        serve_reduction(ASSAY_ALLREDUCE, sendbuf, recvbuf, count, datatype, op, 0, comm);
    return result != FORWARD_CALL ? result
                                  : PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

EXPORTED int MPI_Reduce_scatter_block(const void *sendbuf, void *recvbuf, int recvcount,
                                      MPI_Datatype datatype, MPI_Op op, MPI_Comm comm) {
    const int result =
        serve_reduction(ASSAY_REDUCE_SCATTER, sendbuf, recvbuf, recvcount, datatype, op, 0, comm);
    return result != FORWARD_CALL
               ? result
               : PMPI_Reduce_scatter_block(sendbuf, recvbuf, recvcount, datatype, op, comm);
}

EXPORTED int MPI_Comm_idup(MPI_Comm comm, MPI_Comm *newcomm, MPI_Request *request) {
    library.has_started_idup = true;
    return PMPI_Comm_idup(comm, newcomm, request);
}

#if MPI_VERSION >= 4
EXPORTED int MPI_Comm_idup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm *newcomm,
                                     MPI_Request *request) {
    library.has_started_idup = true;
    return PMPI_Comm_idup_with_info(comm, info, newcomm, request);
}
#endif

EXPORTED int MPI_Comm_free(MPI_Comm *comm) {
    const int error = PMPI_Comm_free(comm);
    invalidate_context_caches();
    return error;
}

EXPORTED int MPI_Comm_disconnect(MPI_Comm *comm) {
    const int error = PMPI_Comm_disconnect(comm);
    invalidate_context_caches();
    return error;
}

EXPORTED int MPI_Finalize(void) {
    return library_finalize();
}
