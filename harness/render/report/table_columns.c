#include "render/report/table_columns.h"

#include "analysis/result_filter.h"

#include <strings.h>

static const char *const metric_titles[METRIC_COUNT] = {
    [METRIC_TIME] = "µs",        [METRIC_SPEEDUP] = "speed-up",
    [METRIC_BANDWIDTH] = "GB/s", [METRIC_BUS_BANDWIDTH] = "bus GB/s",
    [METRIC_FLOPS] = "GFLOP/s",  [METRIC_PEAK_FRACTION] = "% of peak",
    [METRIC_SETUP] = "setup µs", [METRIC_MIN] = "minimum µs",
    [METRIC_P95] = "p95 µs"};

static metric find_metric(const char *name) {
    metric which = 0;
    while (which < METRIC_COUNT && strcasecmp(name, metric_definitions[which].name) != 0 &&
           strcasecmp(name, metric_definitions[which].column) != 0 &&
           strcasecmp(name, metric_titles[which]) != 0) {
        which++;
    }
    return which;
}

static bool describes_case(const result_set *set, const char *name) {
    for (size_t i = 0; i < set->files.count; i++) {
        const ptrdiff_t index = result_file_find_column(set->files.items[i], name);
        const column_role role =
            index < 0 ? ROLE_UNKNOWN : set->files.items[i]->columns.items[index].role;
        if (is_case_role(role) || role == ROLE_FACT || role == ROLE_CONDITION) {
            return true;
        }
    }
    return false;
}

bool parse_table_columns(memory_arena *arena, const result_set *set, string_list names,
                         table_columns *columns, error_info *error) {
    *columns = (table_columns){0};
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const metric which = find_metric(name);
        if (strcasecmp(name, "intervals") == 0 || strcasecmp(name, "interval") == 0) {
            columns->has_intervals = true;
        } else if (which < METRIC_COUNT) {
            APPEND(arena, columns->measurements,
                   (measurement_column){metric_definitions[which].column, metric_titles[which],
                                        which});
        } else if (!check_column_exists(arena, set, name, error)) {
            return FAIL(error, "--columns: %s", error->message);
        } else if (describes_case(set, name)) {
            APPEND(arena, columns->case_columns, name);
        } else {
            APPEND(arena, columns->measurements, (measurement_column){name, name, METRIC_COUNT});
        }
    }
    return true;
}
