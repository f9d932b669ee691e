#include "model/schema.h"

#include "base/number.h"
#include "model/result_row.h"
#include "model/row_flags.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define TEXT(field, role) #field, "", role, COLUMN_TEXT, offsetof(result_row, field), 0
#define METRIC(name, field, unit, digits) \
    name, unit, ROLE_METRIC, COLUMN_NUMBER, offsetof(result_row, field), digits

const schema_column schema_columns[] = {
    {TEXT(benchmark, ROLE_NAME)},
    {TEXT(op, ROLE_NAME)},
    {TEXT(impl, ROLE_NAME)},
    {"status", "", ROLE_OUTCOME, COLUMN_STATUS, offsetof(result_row, status), 0},
    {TEXT(detail, ROLE_OUTCOME)},
    {METRIC("samples", samples, "", 0)},
    {METRIC("median_us", median_us.value, "us", 7)},
    {METRIC("median_low_us", median_us.low, "us", 7)},
    {METRIC("median_high_us", median_us.high, "us", 7)},
    {METRIC("min_us", min_us, "us", 7)},
    {METRIC("p95_us", p95_us, "us", 7)},
    {METRIC("empty_us", empty_us, "us", 7)},
    {METRIC("setup_us", setup_us, "us", 7)},
    {METRIC("setup_bytes", setup_bytes, "B", 0)},
    {METRIC("gb_per_s", gb_per_s, "GB/s", 7)},
    {METRIC("gflop_per_s", gflop_per_s, "GFLOP/s", 7)},
    {METRIC("peak_pct", peak_pct, "%", 7)},
    {METRIC("bus_gb_per_s", bus_gb_per_s, "GB/s", 7)},
    {TEXT(baseline, ROLE_OUTCOME)},
    {METRIC("speedup", speedup.value, "", 7)},
    {METRIC("speedup_low", speedup.low, "", 7)},
    {METRIC("speedup_high", speedup.high, "", 7)},
    {METRIC("error_ratio", error_ratio, "", 3)},
    {METRIC("clock_pct", clock_pct, "%", 0)},
    {TEXT(device, ROLE_OUTCOME)},
    /* The rest are not reserved; see is_reserved_column. */
    {METRIC("model_bytes", model_bytes, "B", 0)},
    {METRIC("peak_gb_per_s", peak_gb_per_s, "GB/s", 7)},
    {METRIC("peak_gflop_per_s", peak_gflop_per_s, "GFLOP/s", 7)},
    {METRIC("verified_calls", verified_calls, "", 0)},
    {TEXT(reason, ROLE_OUTCOME)},
    {"flags", "", ROLE_OUTCOME, COLUMN_FLAGS, offsetof(result_row, flags), 0},
};
const size_t schema_column_count = COUNT_OF(schema_columns);

static const char *const role_names[ROLE_COUNT] = {[ROLE_UNKNOWN] = "unknown",
                                                   [ROLE_NAME] = "name",
                                                   [ROLE_PARAMETER] = "parameter",
                                                   [ROLE_INPUT] = "input",
                                                   [ROLE_INPUT_HASH] = "input_hash",
                                                   [ROLE_TUNABLE] = "tunable",
                                                   [ROLE_SETTING] = "setting",
                                                   [ROLE_CONDITION] = "condition",
                                                   [ROLE_FACT] = "fact",
                                                   [ROLE_OUTCOME] = "outcome",
                                                   [ROLE_METRIC] = "metric",
                                                   [ROLE_REPORTED] = "reported",
                                                   [ROLE_ANNOTATION] = "annotation"};

const char *get_role_name(column_role role) {
    return role_names[role];
}

column_role parse_role_name(const char *name) {
    column_role role = ROLE_COUNT - 1;
    while (role > ROLE_UNKNOWN && strcmp(role_names[role], name) != 0) {
        role--;
    }
    return role;
}

const schema_column *schema_find_column(const char *name) {
    for (size_t i = 0; i < schema_column_count; i++) {
        if (strcasecmp(schema_columns[i].name, name) == 0) {
            return &schema_columns[i];
        }
    }
    return NULL;
}

bool is_reserved_column(const char *name) {
    const schema_column *column = schema_find_column(name);
    return column && column <= schema_find_column("device");
}

double schema_get_number(const schema_column *column, const result_row *row) {
    return *(const double *)((const char *)row + column->offset);
}

const char *schema_format_cell(memory_arena *arena, const schema_column *column,
                               const result_row *row) {
    switch (column->type) {
    case COLUMN_TEXT:
        return *(const char *const *)((const char *)row + column->offset);
    case COLUMN_STATUS:
        return get_row_status_name(row->status);
    case COLUMN_FLAGS:
        return format_flag_codes(arena, row->flags);
    default:
        break;
    }
    const double number = schema_get_number(column, row);
    if (isnan(number)) {
        return "";
    }
    return column->digits > 0 ? arena_format(arena, "%.*g", column->digits, number)
                              : arena_copy_string(arena, format_exact(number).text);
}

bool parse_cell_number(const char *cell, double *number) {
    char *end = NULL;
    *number = strtod(cell, &end);
    const double magnitude = fabs(*number);
    return end != cell && end[strspn(end, " ")] == '\0' && !strpbrk(cell, "xX") &&
           (magnitude == 0 || (magnitude > 1e-30 && magnitude < 1e30));
}

static bool parse_status(const char *cell, row_status *status, error_info *error) {
    for (*status = ROW_OK; *status <= ROW_SKIPPED; (*status)++) {
        if (strcasecmp(cell, get_row_status_name(*status)) == 0) {
            return true;
        }
    }
    *status = ROW_PENDING;
    return FAIL(error, "the status '%s' is not ok, skipped, wrong, crash, timeout or error", cell);
}

static bool parse_metric(const char *name, const char *cell, double *number, error_info *error) {
    if (!*cell || strcasecmp(cell, "inf") == 0) {
        *number = NAN;
        return true;
    }
    /* An error ratio may be below the range of parse_cell_number. */
    return (parse_cell_number(cell, number) ? *number >= 0 : *number > 0 && *number <= 1e-30) ||
           FAIL(error, "%s is '%s', which is not a number of 0 or more%s", name, cell,
                strchr(cell, ',') ? "; save numbers with a decimal point and no commas" : "");
}

bool schema_parse_cell(const schema_column *column, const char *cell, result_row *row,
                       error_info *error) {
    void *field = (char *)row + column->offset;
    switch (column->type) {
    case COLUMN_TEXT:
        *(const char **)field = cell;
        return true;
    case COLUMN_STATUS:
        return parse_status(cell, field, error);
    case COLUMN_FLAGS:
        row->flags = parse_flag_codes(cell);
        return true;
    default:
        return parse_metric(column->name, cell, field, error);
    }
}
