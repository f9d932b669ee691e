/* CUB's methods, in two files so that they compile in parallel. */
#ifndef SORT_CUB_METHODS_CUH
#define SORT_CUB_METHODS_CUH

#include "segmented/sort/key_type.cuh"
#include "segmented/vendor/work.cuh"

struct CubState : cub_work {
    void *tagged;        /* cub.global_radix: composite keys of segment index and key. */
    void *sorted_tagged; /* The same, sorted. */
};

inline CubState &get_state(const assay_call *call) {
    return *static_cast<CubState *>(call->state);
}

assay_status setup_global_radix(assay_call *call);
assay_status run_global_radix(assay_call *call);

#endif
