/* The args of `sum`, the example of an operation. */
#ifndef ASSAY_SUM_H
#define ASSAY_SUM_H

#include <assay/plugin.h>

/* Adds all the values to *total. */
typedef struct assay_sum {
    int64_t count;
    const float *values;
    float *total;
} assay_sum;

#endif
