/* The bandwidth and compute ceilings of a roofline. */
#ifndef MEASURE_CEILINGS_H
#define MEASURE_CEILINGS_H

#include "measure/case_state.h"

/* Gives each variant on `operands` the ceilings for which the case has a work model. Only those
 * that the job does not have are measured. */
void measure_ceilings(case_state *state, const device_buffers *operands);

#endif
