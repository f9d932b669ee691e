/* Verifies a barrier, which has no output. In a probe one rank enters late, and no rank may return
 * earlier than that. Both functions do nothing for other operations. */
#ifndef MEASURE_BARRIER_PROBE_H
#define MEASURE_BARRIER_PROBE_H

#include "measure/variant_run.h"

/* Before a checked call. Before the variant's first, makes one probe for each rank, or for 32
 * evenly spaced ones of a larger simulation. */
void probe_barrier_ranks(variant_run *run);

/* Before a timed call: makes another probe with probability 1/2, repeatedly, so an implementation
 * cannot tell from its call count which calls are timed. */
void probe_barrier_randomly(variant_run *run);

#endif
