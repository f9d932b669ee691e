/* When a row has been sampled enough. These are pure functions of its progress. */
#ifndef MEASURE_STOPPING_RULE_H
#define MEASURE_STOPPING_RULE_H

#include "stats/sample_set.h"

#include <stdbool.h>
#include <stdint.h>

/* Every row makes this many consecutive verified calls, so a fault with that period shows. */
enum { MIN_CONSECUTIVE_CALLS = 13 };

typedef struct stopping_rule {
    double max_time;   /* Seconds. */
    double interval;   /* The target width of the confidence interval, over the median. */
    double clock_step; /* Seconds. An interval extends at least this far each way. */
} stopping_rule;

typedef struct sampling_progress {
    sample_set repeat_times; /* One for each repeat that had an undisturbed sample. */
    uint64_t repeat_count;   /* The others too. */
    uint64_t call_count;     /* Verified calls since the timed setup. */
    double elapsed_seconds;
} sampling_progress;

/* Whether the row may take another repeat. */
bool has_budget(const stopping_rule *rule, const sampling_progress *progress);

/* Whether the row needs another repeat. A row that does not still takes them while it has budget
 * and another row needs them, so that all see the same drift. */
bool needs_repeat(const stopping_rule *rule, const sampling_progress *progress);

/* The rest need at least MIN_SAMPLES repeat times. */
bool has_converged(const stopping_rule *rule, const sampling_progress *progress);
estimate estimate_time(const stopping_rule *rule, const sampling_progress *progress);

#endif
