/* Element-wise reductions on the host. */
#ifndef COLLECTIVES_COMBINE_H
#define COLLECTIVES_COMBINE_H

#include <assay/collective_args.h>

/* Combines `count` arrays of `bytes` each, in their order, into `out`, which may be one of them. */
typedef void combiner(void *out, const void *const *arrays, int32_t count, int64_t bytes);

/* The combiner for the type and reduction of `args`; NULL if the operation reduces nothing. */
combiner *select_combiner(const assay_collective *args);

#endif
