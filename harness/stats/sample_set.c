#include "stats/sample_set.h"

#include "base/arena.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void sample_set_add(sample_set *set, double *values, size_t count) {
    if (set->count + count > set->capacity) {
        set->capacity = 2 * (set->count + count);
        set->values = reallocate_array(set->values, set->capacity, sizeof *set->values);
    }
    qsort(values, count, sizeof *values, compare_doubles);
    size_t old_count = set->count;
    set->count += count;
    for (size_t destination = set->count; count > 0; destination--) {
        const bool takes_old = old_count > 0 && set->values[old_count - 1] > values[count - 1];
        set->values[destination - 1] = takes_old ? set->values[--old_count] : values[--count];
    }
}

void sample_set_free(sample_set *set) {
    free(set->values);
    *set = (sample_set){0};
}

double sample_set_get_quantile(const sample_set *set, double fraction) {
    const double position = fraction * (double)(set->count - 1);
    const double below = set->values[(size_t)floor(position)];
    return below + (position - floor(position)) * (set->values[(size_t)ceil(position)] - below);
}

/* The number of samples below the true median is Binomial(n, 1/2). Returns how many samples can be
 * excluded at each end while that tail has at most 2.5%: exactly, or for large n from the normal
 * approximation, rounded down. */
static size_t count_excluded(size_t n) {
    if (n > 1000) {
        return (size_t)(0.5 * (double)n - 0.98 * sqrt((double)n)) - 1;
    }
    double term = ldexp(1, -(int)n);
    double tail = term;
    size_t count = 0;
    for (;; count++) {
        term *= (double)(n - count) / (double)(count + 1);
        tail += term;
        if (tail > 0.025) {
            return count;
        }
    }
}

estimate sample_set_estimate_median(const sample_set *set) {
    const size_t excluded = count_excluded(set->count);
    return (estimate){sample_set_get_quantile(set, 0.5), set->values[excluded],
                      set->values[set->count - 1 - excluded]};
}
