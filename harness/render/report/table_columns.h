/* The user's choice of what the tables of measurements show. */
#ifndef RENDER_REPORT_TABLE_COLUMNS_H
#define RENDER_REPORT_TABLE_COLUMNS_H

#include "model/metrics.h"
#include "model/result_set.h"

typedef struct measurement_column {
    const char *name; /* In the CSV. */
    const char *title;
    metric metric; /* METRIC_COUNT for any other column. */
} measurement_column;

/* A zeroed choice is the default: each time with its speed-up, in one cell. */
typedef struct table_columns {
    string_list case_columns;              /* Facts and parameters, once for each case. */
    LIST(measurement_column) measurements; /* Once for each implementation. */
    bool has_intervals;
} table_columns;

/* Each of `names` is a metric, a column of `set`, or "intervals". */
bool parse_table_columns(memory_arena *arena, const result_set *set, string_list names,
                         table_columns *columns, error_info *error);

#endif
