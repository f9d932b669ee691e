#include "session/case_profile.h"

#include "model/bound.h"

#include <stdlib.h>

static bool has_time(const row_measurement *row) {
    return row->status == ROW_OK && row->samples > 0;
}

static double find_dram_bytes(const row_attachments *profile) {
    for (size_t i = 0; i < profile->profile_cells.count; i++) {
        if (strcmp(profile->profile_cells.items[i].column, "dram_bytes") == 0) {
            return strtod(profile->profile_cells.items[i].text, NULL);
        }
    }
    return 0;
}

static void attach_profile(memory_arena *arena, case_record *record, size_t index,
                           row_attachments profile) {
    const row_measurement *row = &record->rows[index];
    const bound_evidence evidence = {
        .call_seconds = row->median.value,
        .busy_seconds = profile.busy_seconds,
        .model_bytes = record->facts.bytes,
        .dram_bytes = find_dram_bytes(&profile),
        .flops = record->facts.flops,
        .peak_bandwidth = row->peak_bandwidth,
        .peak_flop_rate = row->peak_flop_rate,
        .is_cold = get_case_setting(record->benchmark, record->values, SETTING_CACHE)->choice ==
                   CACHE_COLD};
    row_attachments *attachments = &record->attachments[index];
    attachments->profile_cells = (cell_list){0};
    for (size_t i = 0; i < profile.profile_cells.count; i++) {
        APPEND(arena, attachments->profile_cells, profile.profile_cells.items[i]);
    }
    APPEND(arena, attachments->profile_cells, (named_cell){"bound", classify_bound(&evidence)});
    attachments->kernels = profile.kernels;
    attachments->warnings = profile.warnings;
}

bool profile_case(dispatcher *workers, case_record *record, memory_arena *arena) {
    if (has_platform(record->benchmark)) {
        return true; /* Counters would describe the simulator. */
    }
    const size_t count = record->benchmark->variants.count;
    case_record pass = {.benchmark = record->benchmark,
                        .values = record->values,
                        .rows = arena_allocate(arena, count, sizeof *pass.rows),
                        .attachments = arena_allocate(arena, count, sizeof *pass.attachments),
                        .is_profiling = true};
    for (size_t i = 0; i < count; i++) {
        pass.rows[i].status = has_time(&record->rows[i]) ? ROW_PENDING : ROW_SKIPPED;
    }
    if (!dispatch_case(workers, &pass, arena)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const row_measurement *outcome = &pass.rows[i];
        if (!has_time(&record->rows[i])) {
            continue;
        }
        if (outcome->status == ROW_OK) {
            attach_profile(arena, record, i, pass.attachments[i]);
        } else if (outcome->status == ROW_WRONG) {
            measurement_fail(&record->rows[i], outcome->reason, "%s (in the pass of --profile)",
                             outcome->detail.text);
        } else {
            const char *warning =
                arena_format(arena, "%s has no profile: %s: %s",
                             record->benchmark->variants.items[i].implementation->name,
                             get_row_reason_code(outcome->reason), outcome->detail.text);
            record->attachments[i].warnings = (string_list){0};
            APPEND(arena, record->attachments[i].warnings, warning);
        }
    }
    return true;
}
