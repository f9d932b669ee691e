/* Compares two arrays in host memory, element by element. */
#ifndef MEASURE_HOST_COMPARISON_H
#define MEASURE_HOST_COMPARISON_H

#include "model/element_type.h"

element_mismatches compare_on_host(const assay_comparison *comparison);

/* "y[7]: expected 1.5, got nan (3 of 100 elements differ)". */
assay_reason describe_mismatches(const char *name, const assay_comparison *comparison,
                                 element_mismatches mismatches);

#endif
