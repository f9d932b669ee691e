/* CPU affinity of the ranks on one node. */
#ifndef MPI_BINDING_H
#define MPI_BINDING_H

#include <mpi.h>
#include <stdint.h>

/* Collective. The CPUs in the union of the affinity masks of the ranks in `node`. */
int32_t count_node_cores(MPI_Comm node);

/* Collective. Ranks that have the same affinity mask divide it: each is bound to `thread_count`
 * CPUs of its own. They stay unbound if the mask is too small. Threads that the caller starts
 * afterwards inherit the binding. */
void bind_rank(MPI_Comm node, int32_t thread_count);

#endif
