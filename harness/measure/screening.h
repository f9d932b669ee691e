/* Rough times for a search: one set of inputs for all variants, one variant set up at a time, and
 * fewer calls the slower a variant is. */
#ifndef MEASURE_SCREENING_H
#define MEASURE_SCREENING_H

#include "measure/case_state.h"

/* Finishes every pending variant. The `minimum` of an ok row is its shortest call. */
void screen_variants(case_state *state);

#endif
