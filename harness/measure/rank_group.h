/* The ranks that run a job together. A single process is a group of one rank. Every rank must call
 * each rank_group_* function at the same point. */
#ifndef MEASURE_RANK_GROUP_H
#define MEASURE_RANK_GROUP_H

#include "model/measurement.h"

#include <assay/backend.h>

typedef struct rank_group {
    const assay_group *backend; /* NULL until a group is joined. */
    void *state;
    assay_ranks ranks;
} rank_group;

rank_group create_single_rank_group(void);
assay_status rank_group_join(rank_group *group, const assay_group *backend, assay_reason *reason);
void rank_group_leave(rank_group *group);

/* Replaces each value by its maximum over the ranks. */
void rank_group_reduce_max(const rank_group *group, double *values, size_t count);
double rank_group_get_max(const rank_group *group, double value);
bool rank_group_is_any(const rank_group *group, bool condition);

/* Whether every rank's `id` is non-zero and differs from the others. */
bool rank_group_are_distinct(const rank_group *group, uint64_t id);

/* Returns on all ranks at the same instant. */
void rank_group_synchronize(const rank_group *group);

/* Suspends this rank alone, in simulated time if the group is a simulator. */
void rank_group_sleep(const rank_group *group, double seconds);

/* Gives all ranks the worst error ratio, and the failure of the lowest rank that has one. Returns
 * true if the row is still pending on all ranks. */
bool rank_group_merge_status(const rank_group *group, row_measurement *measurement);

/* Prefixes the detail of a failure with this rank, if there are several. */
void add_rank_to_detail(const assay_ranks *ranks, row_measurement *measurement);

#endif
