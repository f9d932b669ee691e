/* The reference results, accumulated in double, and their error bounds. */
#ifndef SEGMENTED_OPS_REFERENCE_H
#define SEGMENTED_OPS_REFERENCE_H

#include <assay/segmented.h>

void reduce_reference(const assay_problem *problem, const void *bounds);
void scan_reference(const assay_problem *problem, const void *bounds);

#endif
