/* The two zeros compare equal, so a sort may leave them in any order. */
#ifndef SORT_OPS_ZEROS_H
#define SORT_OPS_ZEROS_H

#include <assay/segmented.h>

/* Moves the negative zeros to the front of each run of zeros within a segment of `out`, which may
 * hold anything. No zero changes its sign or segment, so a wrong result stays wrong. */
void order_zeros(const assay_segments *in, void *out);

#endif
