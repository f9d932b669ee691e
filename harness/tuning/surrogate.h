/* A Gaussian process over the combinations of a space, which predicts scores that have not been
 * measured. All objectives share its covariance matrix. */
#ifndef TUNING_SURROGATE_H
#define TUNING_SURROGATE_H

#include "base/arena.h"

#include <stdbool.h>

/* A tunable or define with at least two values. */
typedef struct search_axis {
    size_t value_count;
    size_t stride;   /* The difference in combination between consecutive values. */
    bool is_ordered; /* Adjacent values are likely to have similar times. */
    double weight;   /* How fast the correlation decays along it. */
} search_axis;

typedef LIST(search_axis) search_axis_list;
typedef LIST(size_t) index_list;

static inline size_t get_value_index(const search_axis *axis, size_t combination) {
    return combination / axis->stride % axis->value_count;
}

typedef struct training_set {
    index_list combinations;
    LIST(const double *) scores; /* For each objective, one score per combination. */
} training_set;

/* Moves each axis's weight one step towards the maximum likelihood of `training`. */
void fit_axis_weights(search_axis_list axes, const training_set *training);

/* Writes `count` distinct members of `pool` to `selected`. Each has the highest expected
 * improvement in one objective, given that the earlier ones will be measured too. The objectives
 * take turns, from `first_objective`. */
void select_by_expected_improvement(search_axis_list axes, const training_set *training,
                                    index_list pool, size_t first_objective, size_t count,
                                    size_t *selected);

#endif
