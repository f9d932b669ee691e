#include "measure/rank_group.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/machine.h"

#include <stdlib.h>

rank_group create_single_rank_group(void) {
    return (rank_group){.ranks = {.size = sizeof(assay_ranks),
                                  .count = 1,
                                  .local_count = 1,
                                  .local_cores = count_usable_cores()}};
}

assay_status rank_group_join(rank_group *group, const assay_group *backend, assay_reason *reason) {
    group->state = allocate_zeroed(1, backend->state_size);
    group->backend = backend;
    return backend->open(group->state, &group->ranks, reason);
}

void rank_group_leave(rank_group *group) {
    if (group->backend) {
        group->backend->close(group->state);
    }
    free(group->state);
}

void rank_group_reduce_max(const rank_group *group, double *values, size_t count) {
    if (group->ranks.count > 1) {
        group->backend->maximum(group->state, values, (int32_t)count);
    }
}

double rank_group_get_max(const rank_group *group, double value) {
    rank_group_reduce_max(group, &value, 1);
    return value;
}

bool rank_group_is_any(const rank_group *group, bool condition) {
    return rank_group_get_max(group, condition) > 0;
}

bool rank_group_are_distinct(const rank_group *group, uint64_t id) {
    const assay_ranks *ranks = &group->ranks;
    double *ids = allocate_zeroed((size_t)ranks->count, sizeof *ids);
    ids[ranks->rank] = (double)id; /* Rounding can only make distinct ids equal. */
    rank_group_reduce_max(group, ids, (size_t)ranks->count);
    int32_t equal_count = 0;
    for (int32_t rank = 0; rank < ranks->count; rank++) {
        equal_count += ids[rank] == ids[ranks->rank];
    }
    free(ids);
    return !rank_group_is_any(group, id == 0 || equal_count > 1);
}

void rank_group_synchronize(const rank_group *group) {
    if (group->ranks.count > 1) {
        group->backend->start_together(group->state);
    }
}

void rank_group_sleep(const rank_group *group, double seconds) {
    if (group->backend && group->backend->delay_rank) {
        group->backend->delay_rank(seconds);
    } else {
        sleep_seconds(seconds);
    }
}

bool rank_group_merge_status(const rank_group *group, row_measurement *measurement) {
    const assay_ranks *ranks = &group->ranks;
    const bool has_failed = measurement->status != ROW_PENDING;
    double maxima[] = {has_failed ? ranks->count - ranks->rank : 0, measurement->error_ratio};
    rank_group_reduce_max(group, maxima, COUNT_OF(maxima));
    if (maxima[0] > 0 && ranks->count > 1) {
        if (has_failed) {
            add_rank_to_detail(ranks, measurement);
        }
        group->backend->broadcast(group->state, measurement, sizeof *measurement,
                                  ranks->count - (int32_t)maxima[0]);
    }
    measurement->error_ratio = maxima[1];
    return maxima[0] == 0;
}

void add_rank_to_detail(const assay_ranks *ranks, row_measurement *measurement) {
    static const char prefix[] = "rank ";
    if (ranks->count > 1 && measurement->status != ROW_SKIPPED &&
        strncmp(measurement->detail.text, prefix, strlen(prefix)) != 0) {
        measurement_fail(measurement, measurement->reason, "%s%d: %s", prefix, ranks->rank,
                         measurement->detail.text);
    }
}
