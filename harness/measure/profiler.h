/* The harness's side of assay_profiler: verified calls for a backend, which collects the values. */
#ifndef MEASURE_PROFILER_H
#define MEASURE_PROFILER_H

#include "measure/case_state.h"

/* Fills the attachments of each pending variant. With several ranks, the values are rank 0's. */
void profile_variants(case_state *state);

#endif
