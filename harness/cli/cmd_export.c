/* assay export */
#include "base/log.h"
#include "base/string_util.h"
#include "cli/result_options.h"
#include "render/c_header.h"
#include "render/external_export.h"

#include <strings.h>

typedef struct export_format {
    const char *name;
    comment_syntax comment;
    /* Appends the file's text for `rows`, or fails with the reason that they give none. */
    bool (*format)(memory_arena *arena, const result_row_list *rows, string_buffer *text,
                   error_info *error);
} export_format;

static const export_format formats[] = {{"c-header", {"/* ", " */"}, format_c_header}};

/* A format that a family of plugins provides has no `format` function. */
static const export_format *find_format(memory_arena *arena, const char *name, error_info *error) {
    string_list names = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        APPEND(arena, names, formats[i].name);
    }
    find_external_formats(arena, &names);
    for (size_t i = 0; name && i < names.count; i++) {
        if (strcasecmp(name, names.items[i]) == 0) {
            export_format *format = arena_allocate(arena, 1, sizeof *format);
            *format =
                i < COUNT_OF(formats) ? formats[i] : (export_format){names.items[i], {"#", ""}};
            return format;
        }
    }
    error_set(error, "--format must be one of %s (got '%s')", join_strings(arena, &names, ", "),
              name ? name : "");
    return NULL;
}

static bool format_rows(memory_arena *arena, const export_format *format,
                        const result_row_list *rows, string_buffer *text, error_info *error) {
    if (format->format) {
        return format->format(arena, rows, text, error);
    }
    if (!format_externally(arena, format->name, rows, text, error)) {
        return false;
    }
    for (const char *line = text->bytes; line && (line = strstr(line, EXPORT_WARNING_PREFIX));) {
        line += strlen(EXPORT_WARNING_PREFIX);
        log_message("%.*s", (int)strcspn(line, "\n"), line);
    }
    return true;
}

static enum exit_code run_export(const command_arguments *arguments, error_info *error) {
    memory_arena *arena = arguments->arena;
    const char *path = get_option_value(arguments, "output");
    const export_format *format = find_format(arena, get_option_value(arguments, "format"), error);
    if (!format || !(path || FAIL(error, "export needs -o with the file to write"))) {
        return EXIT_BAD_INPUT;
    }
    const result_set *set = read_results(arguments, error);
    result_row_list rows = {0};
    if (!set || !select_rows_and_failures(arguments, set, &rows, error)) {
        return EXIT_BAD_INPUT;
    }
    string_buffer text = {0};
    const output_policy policy = {set, get_option_value(arguments, "force") != NULL};
    const output_status status =
        format_rows(arena, format, &rows, &text, error)
            ? write_guarded_file(path, &text, format->comment, &policy, error)
            : OUTPUT_REFUSED;
    string_buffer_free(&text);
    if (status == OUTPUT_WRITTEN) {
        log_message("wrote %s", path);
    }
    return get_output_exit_code(status);
}

const command export_command = {
    .name = "export",
    .operands = "FILE.csv... --format FORMAT -o FILE",
    .min_operands = 1,
    .summary = "Write the best verified settings in results to a file that applications use.",
    .options =
        (const command_option[]){
            {"format", 'f', "FORMAT",
             "c-header, or one in lib/assay/export, such as mpi-rules or ompi-rules"},
            {"output", 'o', "FILE", "the file to write"},
            ROW_FILTER_OPTIONS,
            FORCE_OUTPUT_OPTION,
            {0}},
    .examples = "assay export tuned.csv --format c-header -o tuned.h\n",
    .run = run_export};
