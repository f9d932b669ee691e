/* The geometric mean of a stream of positive values. */
#ifndef STATS_GEOMETRIC_MEAN_H
#define STATS_GEOMETRIC_MEAN_H

#include <math.h>
#include <stddef.h>

/* A zeroed accumulator is empty. */
typedef struct geometric_mean {
    double log_sum;
    size_t count;
} geometric_mean;

static inline void geometric_mean_add(geometric_mean *mean, double value) {
    mean->log_sum += log(value);
    mean->count++;
}

/* Returns NaN if no value was added. */
static inline double geometric_mean_get(const geometric_mean *mean) {
    return mean->count > 0 ? exp(mean->log_sum / (double)mean->count) : NAN;
}

#endif
