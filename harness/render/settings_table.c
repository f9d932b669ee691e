#include "render/settings_table.h"

#include "base/number_format.h"
#include "base/text_table.h"
#include "model/variant_label.h"

#include <string.h>

static string_list list_varying_columns(memory_arena *arena, const setting_choice *choice) {
    string_list columns = {0};
    for (size_t i = 0; i < choice->case_columns.count; i++) {
        const char *name = choice->case_columns.items[i];
        for (size_t c = 1; c < choice->cases.count; c++) {
            if (strcmp(result_row_get_cell(arena, choice->cases.items[c].best, name),
                       result_row_get_cell(arena, choice->cases.items[0].best, name)) != 0) {
                string_list_add(arena, &columns, name);
            }
        }
    }
    return columns;
}

static void print_case_choices(memory_arena *arena, const setting_choice *choice) {
    const string_list columns = list_varying_columns(arena, choice);
    text_table table = {0};
    for (size_t i = 0; i < columns.count; i++) {
        text_table_add_cell(&table, "%s", columns.items[i]);
    }
    text_table_add_cell(&table, "best setting");
    text_table_add_cell(&table, "median");
    text_table_add_cell(&table, "%s", choice->overall ? "single setting" : "");
    text_table_end_row(&table);
    for (size_t c = 0; c < choice->cases.count; c++) {
        const case_choice *item = &choice->cases.items[c];
        for (size_t i = 0; i < columns.count; i++) {
            text_table_add_cell(&table, "%s",
                                result_row_get_cell(arena, item->best, columns.items[i]));
        }
        text_table_add_cell(&table, "%s",
                            format_row_label(arena, item->best, &choice->setting_columns));
        text_table_add_cell(&table, "%s", format_seconds(1e-6 * item->best->median_us.value).text);
        if (item->overall) {
            text_table_add_cell(&table, "%s",
                                format_seconds(1e-6 * item->overall->median_us.value).text);
        }
        text_table_end_row(&table);
    }
    text_table_print(&table, stdout);
}

void print_setting_choice(memory_arena *arena, const setting_choice *choice) {
    const char *benchmark = choice->first_row->benchmark;
    const char *impl = choice->first_row->impl;
    if (choice->cases.count == 0) {
        printf("\n[%s] %s has no verified setting with a time\n", benchmark, impl);
        return;
    }
    if (choice->cases.count == 1) {
        printf("\n[%s] best setting: %s (%s)\n", benchmark,
               format_row_label(arena, choice->overall, &choice->setting_columns),
               format_seconds(1e-6 * choice->overall->median_us.value).text);
        return;
    }
    printf("\n[%s] %s in each case\n", benchmark, impl);
    print_case_choices(arena, choice);
    if (choice->overall) {
        printf(
            "best single setting: %s (%.1f%% slower than each case's best, as a geometric mean)\n",
            format_row_label(arena, choice->overall, &choice->setting_columns),
            100 * (choice->overall_slowdown - 1));
    } else {
        puts("no single setting has a time in every case");
    }
}
