/* Starts all ranks at the same instant. A barrier is not enough: ranks leave it microseconds apart,
 * in an order that favours some algorithms. */
#ifndef MPI_SYNCHRONIZED_START_H
#define MPI_SYNCHRONIZED_START_H

#include <mpi.h>
#include <stdbool.h>

/* Times are in seconds on the global clock, which is the monotonic clock of rank 0's node. */
typedef struct start_barrier {
    MPI_Comm world;
    MPI_Comm node;
    MPI_Comm leaders; /* The first rank of each node; MPI_COMM_NULL on the other ranks. */
    bool is_multi_node;
    bool is_oversubscribed; /* Some node has more ranks than cores. */
    double clock_offset;    /* The global clock minus this node's. */
    double last_sync_time;  /* When the offsets were last measured. */
    double latency;         /* From the last rank's arrival until this rank knew the start time. */
    double lead_time;       /* From the last rank's arrival to the start time. */
} start_barrier;

/* Collective. The caller keeps ownership of `world` and `node`. */
void start_barrier_open(start_barrier *barrier, MPI_Comm world, MPI_Comm node,
                        bool is_oversubscribed);
void start_barrier_close(start_barrier *barrier);

/* Collective. Returns at the agreed start time. */
void start_barrier_wait(start_barrier *barrier);

#endif
