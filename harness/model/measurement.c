#include "model/measurement.h"

#define ROW_REASON_ENTRY(constant, code, status) [constant] = {code, status},
static const struct {
    const char *code;
    row_status status;
} reasons[REASON_COUNT] = {[REASON_NONE] = {"", ROW_PENDING}, ROW_REASONS(ROW_REASON_ENTRY)};

const char *get_row_status_name(row_status status) {
    static const char *const names[] = {"pending", "ok",    "wrong",  "crash",
                                        "timeout", "error", "skipped"};
    return names[status];
}

const char *get_row_reason_code(row_reason reason) {
    return reasons[reason].code;
}

void measurement_fail(row_measurement *row, row_reason reason, const char *format, ...) {
    assay_reason detail;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail.text, sizeof detail.text, format, arguments);
    va_end(arguments);
    row->status = reasons[reason].status;
    row->reason = reason;
    row->detail = detail;
    row->flags = 0;
    row->samples = 0;
}
