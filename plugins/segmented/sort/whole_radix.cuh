/* CUB's radix sort of all the items together, for an input that is a single segment. */
#ifndef SORT_WHOLE_RADIX_CUH
#define SORT_WHOLE_RADIX_CUH

#include "segmented/vendor/work.cuh"

/* The call's state starts with a cub_work. */
assay_status run_whole_radix(assay_call *call);

#endif
