#include "analysis/best_settings.h"

#include "model/case_identity.h"
#include "model/variant_label.h"
#include "stats/geometric_mean.h"

typedef struct setting_record {
    result_row_list rows; /* Those with a time. */
    bool has_failed;
} setting_record;

typedef LIST(setting_record) setting_record_list;

static void add_columns(memory_arena *arena, setting_choice *choice, const result_row *row) {
    for (size_t i = 0; i < row->file->columns.count; i++) {
        const char *name = row->file->columns.items[i].name;
        const column_role role = result_row_get_role(row, i);
        if (*row->cells[i] && role == ROLE_TUNABLE && get_tunable_name(name, row->impl)) {
            string_list_add(arena, &choice->setting_columns, name);
        } else if (*row->cells[i] && is_case_role(role)) {
            string_list_add(arena, &choice->case_columns, name);
        }
    }
}

static setting_record_list group_by_setting(memory_arena *arena, const setting_choice *choice,
                                            const result_row_list *rows) {
    string_map labels = {0};
    setting_record_list settings = {0};
    for (size_t i = 0; i < rows->count; i++) {
        result_row *row = rows->items[i];
        const size_t index =
            string_map_add(arena, &labels, format_row_label(arena, row, &choice->setting_columns));
        if (index >= settings.count) {
            APPEND(arena, settings, (setting_record){0});
        }
        settings.items[index].has_failed |= is_failure_status(row->status);
        if (result_row_has_timing(row)) {
            APPEND(arena, settings.items[index].rows, row);
        }
    }
    return settings;
}

/* Writes the setting's fastest row for each case, or NULL. Returns its slowdown, or INFINITY. */
static double match_cases(memory_arena *arena, const setting_choice *choice,
                          const string_map *case_keys, const setting_record *setting,
                          const result_row **by_case) {
    for (size_t i = 0; !setting->has_failed && i < setting->rows.count; i++) {
        const result_row *row = setting->rows.items[i];
        const result_row **slot = &by_case[string_map_find(case_keys, format_case_key(arena, row))];
        *slot = *slot && (*slot)->median_us.value < row->median_us.value ? *slot : row;
    }
    geometric_mean slowdown = {0};
    for (size_t c = 0; c < choice->cases.count; c++) {
        if (!by_case[c]) {
            return INFINITY;
        }
        geometric_mean_add(&slowdown, by_case[c]->median_us.value /
                                          choice->cases.items[c].best->median_us.value);
    }
    return geometric_mean_get(&slowdown);
}

static setting_choice choose_setting(memory_arena *arena, const result_row_list *rows) {
    setting_choice choice = {rows->items[0], .overall_slowdown = INFINITY};
    for (size_t i = 0; i < rows->count; i++) {
        add_columns(arena, &choice, rows->items[i]);
    }
    const setting_record_list settings = group_by_setting(arena, &choice, rows);
    string_map case_keys = {0};
    for (size_t s = 0; s < settings.count; s++) {
        for (size_t i = 0; !settings.items[s].has_failed && i < settings.items[s].rows.count; i++) {
            const result_row *row = settings.items[s].rows.items[i];
            const size_t c = string_map_add(arena, &case_keys, format_case_key(arena, row));
            if (c >= choice.cases.count) {
                APPEND(arena, choice.cases, (case_choice){row});
            } else if (row->median_us.value < choice.cases.items[c].best->median_us.value) {
                choice.cases.items[c].best = row;
            }
        }
    }
    for (size_t s = 0; s < settings.count && choice.cases.count > 0; s++) {
        memory_arena scratch = {0};
        const result_row **by_case = arena_allocate(&scratch, choice.cases.count, sizeof(void *));
        const double slowdown =
            match_cases(&scratch, &choice, &case_keys, &settings.items[s], by_case);
        if (slowdown < choice.overall_slowdown) {
            choice.overall_slowdown = slowdown;
            choice.overall = by_case[0];
            for (size_t c = 0; c < choice.cases.count; c++) {
                choice.cases.items[c].overall = by_case[c];
            }
        }
        arena_free(&scratch);
    }
    return choice;
}

setting_choice_list choose_settings(memory_arena *arena, const result_row_list *rows) {
    string_map names = {0};
    LIST(result_row_list) groups = {0};
    for (size_t i = 0; i < rows->count; i++) {
        result_row *row = rows->items[i];
        const size_t index = string_map_add(
            arena, &names, arena_format(arena, "%s\n%s\n%s", row->benchmark, row->op, row->impl));
        if (index >= groups.count) {
            APPEND(arena, groups, (result_row_list){0});
        }
        APPEND(arena, groups.items[index], row);
    }
    setting_choice_list choices = {0};
    for (size_t i = 0; i < groups.count; i++) {
        const setting_choice choice = choose_setting(arena, &groups.items[i]);
        if (choice.setting_columns.count > 0) {
            APPEND(arena, choices, choice);
        }
    }
    return choices;
}
