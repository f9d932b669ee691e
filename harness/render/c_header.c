#include "render/c_header.h"

#include "analysis/best_settings.h"
#include "model/variant.h"

#include <ctype.h>

/* Anything that could end a comment, a string or a line becomes an octal escape. */
static const char *escape_text(memory_arena *arena, const char *text) {
    string_buffer escaped = {0};
    for (const char *c = text; *c; c++) {
        const unsigned char byte = (unsigned char)*c;
        const bool is_plain = isprint(byte) && !strchr("\"\\*?", byte);
        string_buffer_printf(&escaped, is_plain ? "%c" : "\\%03o", byte);
    }
    return string_buffer_finish(&escaped, arena);
}

/* A define's value is written as the compiler saw it. Other text becomes a string literal. */
static const char *format_c_value(memory_arena *arena, const result_row *row, const char *column) {
    const char *cell = result_row_get_cell(arena, row, column);
    double number = 0;
    if (parse_cell_number(cell, &number) ||
        (get_define_name(column) && is_valid_define_value(cell))) {
        return cell;
    }
    if (!*cell || strcmp(cell, "false") == 0 || strcmp(cell, "true") == 0) {
        return *cell == 't' ? "1" : "0";
    }
    return arena_format(arena, "\"%s\"", escape_text(arena, cell));
}

/* BENCHMARK_IMPL, with a number if an earlier prefix in `used` equals it. */
static const char *choose_prefix(memory_arena *arena, const result_row *row, string_list *used) {
    char *name = arena_format(arena, "%s%s_%s", isalpha((unsigned char)*row->benchmark) ? "" : "b",
                              row->benchmark, row->impl);
    for (char *dot = strchr(name, '.'); dot; dot = strchr(dot, '.')) {
        *dot = '_';
    }
    const char *stem = format_macro_name(arena, name);
    const char *prefix = stem;
    for (size_t number = 2; string_list_find(used, prefix) >= 0; number++) {
        prefix = arena_format(arena, "%s_%zu", stem, number);
    }
    APPEND(arena, *used, prefix);
    return prefix;
}

static void append_overall(memory_arena *arena, const setting_choice *choice, const char *prefix,
                           bool has_plain_names, string_buffer *text) {
    const string_list *columns = &choice->setting_columns;
    string_buffer_printf(text, "\n/* The best single setting. */\n");
    for (size_t i = 0; i < columns->count; i++) {
        string_buffer_printf(text, "#define %s_%s %s\n", prefix,
                             format_macro_name(arena, columns->items[i]),
                             format_c_value(arena, choice->overall, columns->items[i]));
    }
    for (size_t i = 0; has_plain_names && i < columns->count; i++) {
        const char *name = format_macro_name(arena, columns->items[i]);
        if (get_define_name(columns->items[i])) {
            string_buffer_printf(text, "#ifndef %s\n#define %s %s\n#endif\n", name, name,
                                 format_c_value(arena, choice->overall, columns->items[i]));
        }
    }
}

static void append_cases(memory_arena *arena, const setting_choice *choice, const char *prefix,
                         string_buffer *text) {
    string_list columns = {0};
    const string_list parts[] = {choice->case_columns, choice->setting_columns};
    string_buffer_printf(text, "\n/* The best setting of each case, as\n * X(");
    for (size_t p = 0; p < COUNT_OF(parts); p++) {
        for (size_t i = 0; i < parts[p].count; i++) {
            string_buffer_printf(text, "%s%s", columns.count > 0 ? ", " : "",
                                 escape_text(arena, parts[p].items[i]));
            APPEND(arena, columns, parts[p].items[i]);
        }
    }
    string_buffer_printf(text, "). */\n#define %s_CASES(X)", prefix);
    for (size_t c = 0; c < choice->cases.count; c++) {
        string_buffer_printf(text, " \\\n    X(");
        for (size_t i = 0; i < columns.count; i++) {
            string_buffer_printf(
                text, "%s%s", i > 0 ? ", " : "",
                format_c_value(arena, choice->cases.items[c].best, columns.items[i]));
        }
        string_buffer_printf(text, ")");
    }
    string_buffer_printf(text, "\n");
}

/* Whether no other choice has one of its defines, so that they can keep their own names. */
static bool has_unique_defines(const setting_choice_list *choices, const setting_choice *choice) {
    for (const setting_choice *other = choices->items; other < choices->items + choices->count;
         other++) {
        for (size_t i = 0; other != choice && other->overall && i < other->setting_columns.count;
             i++) {
            const char *column = other->setting_columns.items[i];
            if (get_define_name(column) &&
                string_list_find(&choice->setting_columns, column) >= 0) {
                return false;
            }
        }
    }
    return true;
}

bool format_c_header(memory_arena *arena, const result_row_list *rows, string_buffer *text,
                     error_info *error) {
    const setting_choice_list choices = choose_settings(arena, rows);
    string_list prefixes = {0};
    string_buffer_printf(text, "/* Generated by assay export. */\n");
    for (size_t i = 0; i < choices.count; i++) {
        const setting_choice *choice = &choices.items[i];
        if (choice->cases.count == 0) {
            continue;
        }
        const result_row *row = choice->cases.items[0].best;
        const char *prefix = choose_prefix(arena, row, &prefixes);
        string_buffer_printf(text, "\n/* %s in [%s], measured on %s. */\n",
                             escape_text(arena, row->impl), escape_text(arena, row->benchmark),
                             escape_text(arena, row->device));
        string_buffer_printf(text, "#ifndef %s_CASES\n", prefix);
        if (choice->overall) {
            append_overall(arena, choice, prefix, has_unique_defines(&choices, choice), text);
        }
        append_cases(arena, choice, prefix, text);
        string_buffer_printf(text, "\n#endif\n");
    }
    return prefixes.count > 0 ||
           FAIL(error, "no implementation with tunables or defines has a setting that was timed "
                       "and never failed");
}
