/* The library's state for one of the application's communicators. MPI forbids concurrent
 * collectives on a communicator, so it needs no lock. */
#ifndef PMPI_COMMUNICATOR_H
#define PMPI_COMMUNICATOR_H

#include "collectives/kernels/shm/hierarchy.h"
#include "rules.h"
#include "scratch.h"

/* The same on all ranks. */
typedef enum context_status { CONTEXT_PENDING, CONTEXT_ACTIVE, CONTEXT_FORWARDING } context_status;

/* What the next call of an operation reuses if only its buffers differ. */
typedef struct operation_cache {
    assay_collective args;
    int64_t *counts; /* The arrays of `args`. */
    int64_t *displacements;
    plan single_node; /* Has no `run` unless it was built for `args`. */
} operation_cache;

typedef struct communicator_context {
    context_status status;
    int rank;
    int rank_count;
    int32_t calls_until_activation;

    /* The rest is valid in CONTEXT_ACTIVE. */
    MPI_Comm internal; /* The same ranks, for the library's messages. It returns errors. */
    MPI_Comm leaders;  /* The lowest rank of each node, if there are several nodes. */
    node_map *nodes;
    node_group *group; /* NULL if the ranks cannot share memory. */
    rule default_rule;
    rule_set rules[SERVED_OPERATION_COUNT]; /* Those that this communicator supports. */
    operation_cache caches[SERVED_OPERATION_COUNT];
    operation_cache vote_cache;
    int64_t *block_arrays; /* The memory of the caches' arrays. */
    schedule steps;
    scratch_pool scratch;
} communicator_context;

/* Called once, after MPI is initialized. */
void initialize_communicators(void);

/* Local. Creates the context on first use. Returns an MPI error code, which has been raised. */
int get_context(MPI_Comm communicator, communicator_context **context);

/* Call it after freeing a communicator, whose attribute callbacks may have created a context. */
void invalidate_context_caches(void);

/* Collective, for a context in CONTEXT_PENDING. Counts a call that could be served, and changes
 * the status once the communicator has had enough of them. */
void context_try_activate(communicator_context *context, MPI_Comm communicator);

/* The rule for blocks of `bytes`, in an active context. */
static inline const rule *context_find_rule(const communicator_context *context, int32_t operation,
                                            int64_t bytes) {
    const rule_set *set = &context->rules[operation];
    size_t count = set->count;
    while (count > 0 && set->rules[count - 1].min_bytes > bytes) {
        count--;
    }
    return count > 0 ? &set->rules[count - 1] : &context->default_rule;
}

#endif
