/* The one timing loop. */
#ifndef MEASURE_SAMPLER_H
#define MEASURE_SAMPLER_H

#include "measure/case_state.h"

/* Times the pending variants, which must have been verified, and finishes those that fail. */
void sample_variants(case_state *state);

#endif
