#include "model/row_flags.h"

#include "base/number.h"
#include "base/string_buffer.h"
#include "base/string_util.h"
#include "model/measurement.h"

#include <string.h>

static const struct {
    uint32_t flag;
    const char *code;
    const char *description; /* describe_flag adds values to some. */
    const char *old_text;    /* In the detail of 0.4.0 and earlier, or NULL. */
} flag_table[] = {
    {FLAG_NOT_CONVERGED, "not_converged", "reached before the confidence interval met",
     "budget ended"},
    {FLAG_THROTTLED, "throttled", "throttled: the clock ran at", NULL},
    {FLAG_SYNCHRONIZES, "synchronizes", "synchronizes with the device, so launch latency is timed",
     "waits for the device"},
    {FLAG_SETUP_READS_INPUTS, "setup_reads_inputs", "its setup reads the inputs", NULL},
    {FLAG_CONTENTION, "contention", "CPU contention: other processes competed for the cores", NULL},
    {FLAG_INPUT_REUSE, "input_reuse",
     "faster on repeated inputs, so only first calls on new inputs were timed", NULL},
    {FLAG_NOT_CAPTURED, "not_captured",
     "cannot be captured in a graph, so its calls were launched directly", NULL},
    {FLAG_RESTORES_INPUTS, "restores_inputs",
     "the time includes restoring the in-out operands between calls", NULL},
    {FLAG_SIMULATED, "simulated", "simulated", NULL},
};

const char *format_flag_codes(memory_arena *arena, uint32_t flags) {
    string_list codes = {0};
    for (size_t i = 0; i < COUNT_OF(flag_table); i++) {
        if (flags & flag_table[i].flag) {
            APPEND(arena, codes, flag_table[i].code);
        }
    }
    return join_strings(arena, &codes, " ");
}

uint32_t parse_flag_codes(const char *codes) {
    uint32_t flags = 0;
    for (size_t length = 0; *codes; codes += length + (codes[length] != '\0')) {
        length = strcspn(codes, " ");
        for (size_t i = 0; i < COUNT_OF(flag_table); i++) {
            const char *code = flag_table[i].code;
            flags |= strncmp(codes, code, length) == 0 && !code[length] ? flag_table[i].flag : 0;
        }
    }
    return flags;
}

static const char *describe_flag(memory_arena *arena, size_t index, const flag_context *context) {
    const char *description = flag_table[index].description;
    switch (flag_table[index].flag) {
    case FLAG_NOT_CONVERGED:
        return arena_format(arena, "max_time (%s) %s interval (%g%%)",
                            format_seconds(context->max_time).text, description,
                            100 * context->interval);
    case FLAG_THROTTLED:
        return arena_format(arena, "%s %.0f%%", description, context->clock_pct);
    case FLAG_CONTENTION:
        return arena_format(arena, "%s, so %s", description,
                            context->has_samples ? "descheduled samples were discarded"
                                                 : "too few samples remain for a timing");
    default:
        return description;
    }
}

const char *describe_flags(memory_arena *arena, uint32_t flags, const flag_context *context) {
    string_list clauses = {0};
    for (size_t i = 0; i < COUNT_OF(flag_table); i++) {
        if (flags & flag_table[i].flag) {
            APPEND(arena, clauses, describe_flag(arena, i, context));
        }
    }
    return join_strings(arena, &clauses, "; ");
}

uint32_t recover_flags(const char *detail) {
    uint32_t flags = 0;
    for (size_t i = 0; i < COUNT_OF(flag_table); i++) {
        const char *old_text = flag_table[i].old_text;
        if (strstr(detail, flag_table[i].description) || (old_text && strstr(detail, old_text))) {
            flags |= flag_table[i].flag;
        }
    }
    return flags & ~(uint32_t)FLAG_SIMULATED; /* Older files have no simulated rows. */
}
