/* Replays a schedule with MPI's point-to-point calls. */
#include "combine.h"
#include "transport.h"

int wait_for_requests(int count, MPI_Request *requests) {
    /* In MPICH this is the address 1, which GCC would report as an array of size 0. */
    MPI_Status *volatile statuses = MPI_STATUSES_IGNORE;
    return PMPI_Waitall(count, requests, statuses);
}

int schedule_replay(const schedule *steps, MPI_Comm communicator, MPI_Request *requests) {
    int pending_count = 0;
    for (int64_t i = 0; i < steps->actions.count; i++) {
        const action *next = &steps->actions.items[i];
        void *to = schedule_resolve_address(steps, next->to);
        const void *from[2] = {schedule_resolve_address(steps, next->from),
                               schedule_resolve_address(steps, next->with)};
        switch (next->kind) {
        case ACTION_SEND:
            TRY_MPI(PMPI_Isend(from[0], (int)next->bytes, MPI_BYTE, next->peer, 0, communicator,
                               &requests[pending_count++]));
            break;
        case ACTION_RECEIVE:
            TRY_MPI(PMPI_Irecv(to, (int)next->bytes, MPI_BYTE, next->peer, 0, communicator,
                               &requests[pending_count++]));
            break;
        case ACTION_WAIT:
            TRY_MPI(wait_for_requests(pending_count, requests));
            pending_count = 0;
            break;
        case ACTION_COPY:
            memcpy(to, from[0], (size_t)next->bytes);
            break;
        default:
            select_combiner(steps->args)(to, from, 2, next->bytes);
        }
    }
    return MPI_SUCCESS;
}
