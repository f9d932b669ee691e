/* `assay tune`: for each benchmark, searches every implementation's space, then measures the
 * finalists and stores their rows. */
#ifndef TUNING_TUNER_H
#define TUNING_TUNER_H

#include "session/run_loop.h"
#include "tuning/journal.h"

typedef enum tuning_stage { STAGE_SEARCHING, STAGE_FINALS } tuning_stage;

/* Of one implementation in one benchmark. */
typedef struct tuning_status {
    tuning_stage stage;
    const char *benchmark;
    const char *implementation;
    size_t tried_count;
    size_t allowed_count;
    size_t rejected_count;
    double best_seconds;     /* In the first case; INFINITY if there is none. */
    const char *stop_reason; /* NULL while its search continues. */
} tuning_status;

/* Set the fields up to `data`, and zero the rest. Close `journal` afterwards. */
typedef struct plan_tuner {
    double deadline;    /* On the monotonic clock; INFINITY without a budget. */
    bool is_exhaustive; /* The search does not stop at convergence. */
    void (*on_status)(void *data, const tuning_status *status);
    void *data;

    search_journal journal;
} plan_tuner;

/* For run_plan, on a plan built with is_search. */
run_strategy create_tuning_strategy(plan_tuner *tuner);

#endif
