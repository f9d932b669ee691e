/* The rounds of verification that precede timing. */
#ifndef MEASURE_VERIFIER_H
#define MEASURE_VERIFIER_H

#include "measure/case_state.h"

/* Runs every pending variant through the exact, timed and changed rounds, and finishes those that
 * fail. The others stay set up. */
void verify_variants(case_state *state);

#endif
