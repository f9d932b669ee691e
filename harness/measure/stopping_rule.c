#include "measure/stopping_rule.h"

#include <math.h>

enum {
    MIN_CONVERGED_REPEATS = 10, /* A narrow interval of fewer may be chance. */
    MAX_REPEATS = 1 << 16
};

/* A row whose repeats are being discarded continues until both of these limits have passed. */
enum { MIN_ATTEMPTS = 4 * MIN_SAMPLES };
static double get_attempt_seconds(const stopping_rule *rule) {
    return fmax(4 * rule->max_time, 0.5);
}

bool has_budget(const stopping_rule *rule, const sampling_progress *progress) {
    if (progress->call_count < MIN_CONSECUTIVE_CALLS) {
        return true;
    }
    if (progress->repeat_times.count < MIN_SAMPLES) {
        return progress->repeat_count < MIN_ATTEMPTS ||
               progress->elapsed_seconds < get_attempt_seconds(rule);
    }
    return progress->elapsed_seconds < rule->max_time && progress->repeat_count < MAX_REPEATS;
}

bool needs_repeat(const stopping_rule *rule, const sampling_progress *progress) {
    return has_budget(rule, progress) &&
           (progress->call_count < MIN_CONSECUTIVE_CALLS ||
            progress->repeat_times.count < MIN_CONVERGED_REPEATS || !has_converged(rule, progress));
}

bool has_converged(const stopping_rule *rule, const sampling_progress *progress) {
    const estimate median = sample_set_estimate_median(&progress->repeat_times);
    return median.high - median.low <= fmax(rule->interval * median.value, 1.01 * rule->clock_step);
}

estimate estimate_time(const stopping_rule *rule, const sampling_progress *progress) {
    const estimate median = sample_set_estimate_median(&progress->repeat_times);
    /* Each of a sample's two clock readings is off by up to half a step. */
    const double step = rule->clock_step;
    return (estimate){median.value, fmin(median.low, fmax(median.value - step, median.value / 2)),
                      fmax(median.high, median.value + step)};
}
