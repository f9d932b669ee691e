/* Sorted measurements, their quantiles and the confidence interval of their median. Nothing here
 * assumes a distribution. */
#ifndef STATS_SAMPLE_SET_H
#define STATS_SAMPLE_SET_H

#include "stats/estimate.h"

#include <stddef.h>

/* The minimum number of samples whose range contains the true median with 95% confidence. */
enum { MIN_SAMPLES = 6 };

/* In ascending order. A zeroed set is empty. */
typedef struct sample_set {
    double *values;
    size_t count;
    size_t capacity;
} sample_set;

/* Adds `values`, and sorts that array. */
void sample_set_add(sample_set *set, double *values, size_t count);
void sample_set_free(sample_set *set);

/* The value below which `fraction` of a non-empty set lies. */
double sample_set_get_quantile(const sample_set *set, double fraction);

/* The median of a non-empty set of independent samples, between two order statistics. Below
 * MIN_SAMPLES those are the minimum and the maximum. */
estimate sample_set_estimate_median(const sample_set *set);

#endif
