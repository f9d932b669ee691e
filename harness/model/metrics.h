/* The numbers that are derived from a measurement, and those that can be plotted. */
#ifndef MODEL_METRICS_H
#define MODEL_METRICS_H

#include "model/result_row.h"

typedef enum metric {
    METRIC_TIME,
    METRIC_SPEEDUP,
    METRIC_BANDWIDTH,
    METRIC_BUS_BANDWIDTH,
    METRIC_FLOPS,
    METRIC_PEAK_FRACTION,
    METRIC_SETUP,
    METRIC_MIN,
    METRIC_P95,
    METRIC_COUNT
} metric;

typedef struct metric_definition {
    const char *column;
    const char *name; /* For the command line and for file names. */
    const char *axis_title;
    bool is_time;
} metric_definition;

extern const metric_definition metric_definitions[METRIC_COUNT];

/* The value, which is NaN if absent, and its 95% confidence interval. A rate's follows from the
 * median's; a metric without one has both bounds at its value. */
estimate result_row_get_metric(const result_row *row, metric which);

/* Sets the status, reason, flags, times and rates from what a worker reported. */
void result_row_set_measurement(result_row *row, const row_measurement *measurement,
                                const case_facts *facts);

/* Sets `baseline` and `speedup`. Both rows have a timing, and may be the same row. */
void result_row_set_baseline(result_row *row, const result_row *baseline);

/* Whether the speed-ups of its case are relative to this row. */
bool result_row_is_baseline(const result_row *row);

/* The call count from which `row` with its setup has taken less time than `baseline` with its own;
 * infinite if there is none. */
double count_break_even_calls(const result_row *row, const result_row *baseline);

#endif
