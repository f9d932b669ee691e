/* inih splits entries into keys and values, attaches continuation lines to their keys, and finds
 * syntax errors. This file supplies what its default build lacks: lines over 199 bytes, CR line
 * endings, indented keys, comment characters inside quotes, section names over 49 bytes, and empty
 * sections. The run-time options that lift some of these limits exist only in Debian's build. */
#include "config/ini_parser.h"

#include "base/files.h"
#include "base/string_util.h"
#include "config/list_parser.h"

#include <ctype.h>
#include <ini.h>
#include <string.h>

typedef struct ini_parser {
    memory_arena *arena;
    ini_file *file;
    const char *unread_text;
    const char *line; /* The current line, complete. */
    int line_number;
    const char *inih_line; /* Where inih's buffer holds the start of `line`. */
    bool is_continuation;  /* `line` continues the previous value. */
    bool ends_with_comma;  /* The last line that was not blank does. */
    ptrdiff_t parenthesis_depth;
    ini_entry *entry; /* The last entry, whose value is still in `value`; or NULL. */
    string_buffer value;
} ini_parser;

/* Advances to the next line, trimmed and without its comment. Returns false at the end. */
static bool read_line(ini_parser *parser) {
    const char *start = parser->unread_text;
    const char *end = start + strcspn(start, "\r\n");
    parser->unread_text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    parser->line_number++;
    const char *line = trim_string(parser->arena, start, end);
    const char *body = line[0] == '[' && strchr(line, ']') ? strchr(line, ']') + 1 : line;
    const char *comment = body;
    while (*comment &&
           !(strchr("#;", *comment) && (comment == body || strchr(" \t,", comment[-1])))) {
        comment = skip_character_or_quotation(line, comment);
    }
    parser->line = *comment ? trim_string(parser->arena, line, comment) : line;
    return *start != '\0';
}

static bool starts_entry_or_section(const char *line) {
    const char *key_end = line;
    while (isalnum((unsigned char)*key_end) || (*key_end && strchr("_.-", *key_end))) {
        key_end++;
    }
    return line[0] == '[' || key_end[strspn(key_end, " \t")] == '=';
}

/* A line continues one that ends with a comma, unless it starts an entry or a section outside
 * parentheses. */
static void detect_continuation(ini_parser *parser) {
    const char *line = parser->line;
    parser->is_continuation = parser->ends_with_comma &&
                              (parser->parenthesis_depth > 0 || !starts_entry_or_section(line));
    parser->ends_with_comma = ends_with(line, ",");
    parser->parenthesis_depth = parser->is_continuation ? parser->parenthesis_depth : 0;
    for (const char *c = line; *c; c = skip_character_or_quotation(line, c)) {
        parser->parenthesis_depth += (*c == '(') - (*c == ')');
    }
}

static bool add_section(ini_parser *parser) {
    const char *line = parser->line;
    const char *name =
        ends_with(line, "]") ? trim_string(parser->arena, line + 1, line + strlen(line) - 1) : "";
    if (*name) {
        APPEND(parser->arena, parser->file->sections,
               (ini_section){.name = name, .line = parser->line_number});
    }
    return *name;
}

/* The ini_reader. inih recognizes a continuation line by its indentation. */
static char *copy_line_to_inih(char *buffer, int capacity, void *context) {
    ini_parser *parser = context;
    if (!read_line(parser)) {
        return NULL;
    }
    const char *text = parser->line;
    if (*text) {
        detect_continuation(parser);
    }
    if (*text == '[' && !parser->is_continuation) {
        text = add_section(parser) ? "" : "["; /* The latter is a syntax error for inih. */
    }
    const int indentation = parser->is_continuation;
    snprintf(buffer, (size_t)capacity, "%*s%.*s\n", indentation, "", capacity - 4, text);
    parser->inih_line = buffer + indentation;
    return buffer;
}

static void finish_entry(ini_parser *parser) {
    if (parser->entry) {
        parser->entry->value = string_buffer_finish(&parser->value, parser->arena);
    }
}

/* The ini_handler. `value` points into inih's buffer, where its end may have been cut off. */
static int handle_entry(void *context, const char *section_name, const char *key,
                        const char *value) {
    (void)section_name;
    ini_parser *parser = context;
    memory_arena *arena = parser->arena;
    if (!key || !value || !*key || parser->file->sections.count == 0) {
        return 0;
    }
    if (!parser->is_continuation || !parser->entry) {
        finish_entry(parser);
        ini_section *section = &parser->file->sections.items[parser->file->sections.count - 1];
        APPEND(arena, section->entries,
               (ini_entry){.key = to_lower_case(arena, trim_string(arena, key, key + strlen(key))),
                           .line = parser->line_number});
        parser->entry = &section->entries.items[section->entries.count - 1];
    }
    const char *line_end = parser->line + strlen(parser->line);
    string_buffer_printf(&parser->value, "%s%s", parser->is_continuation ? " " : "",
                         trim_string(arena, parser->line + (value - parser->inih_line), line_end));
    return 1;
}

/* inih reports only `line_number`, so `parser`, at the start of the text, reads that line again. */
static bool fail_at_line(ini_parser *parser, int line_number, error_info *error) {
    while (parser->line_number < line_number) {
        read_line(parser);
    }
    const ini_file *file = parser->file;
    const char *line = parser->line;
    const char *separator = strpbrk(line, "=:");
    const bool is_in_section =
        file->sections.count > 0 && file->sections.items[0].line < line_number;
    if (line[0] == '[') {
        error_set(error, "'%s' is not a section header such as [name]", line);
    } else if (!is_in_section && separator && separator != line) {
        error_set(error, "'%s' comes before any section; put it under [global] or [a-name]",
                  trim_string(parser->arena, line, separator));
    } else {
        error_set(error, "expected 'key = value' or '[section]', not '%.60s'%s", line,
                  is_in_section ? " (a list continues only after a comma)" : "");
    }
    return FAIL(error, "%s:%d: %s", file->path, line_number, error->message);
}

bool ini_file_parse(memory_arena *arena, const char *path, const char *contents, ini_file *file,
                    error_info *error) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    contents += strncmp(contents, byte_order_mark, 3) == 0 ? 3 : 0;
    *file = (ini_file){.path = path};
    ini_parser at_start = {.arena = arena, .file = file, .unread_text = contents, .line = ""};
    ini_parser parser = at_start;
    const int error_line = ini_parse_stream(copy_line_to_inih, &parser, handle_entry, &parser);
    finish_entry(&parser);
    return error_line == 0 || fail_at_line(&at_start, error_line, error);
}

bool ini_file_read(memory_arena *arena, const char *path, ini_file *file, error_info *error) {
    string_buffer contents = {0};
    const bool is_parsed =
        read_file(path, MAX_INI_FILE_BYTES, &contents, error) &&
        (strlen(contents.bytes) == contents.length ||
         FAIL(error, "%s: contains NUL bytes, as UTF-16 does; save it as UTF-8 text", path)) &&
        ini_file_parse(arena, path, contents.bytes, file, error);
    string_buffer_free(&contents);
    return is_parsed;
}

const char *ini_file_get_value(const ini_file *file, const char *section_name, const char *key) {
    for (size_t s = 0; s < file->sections.count; s++) {
        const ini_section *section = &file->sections.items[s];
        for (size_t e = 0; strcmp(section->name, section_name) == 0 && e < section->entries.count;
             e++) {
            if (strcmp(section->entries.items[e].key, key) == 0) {
                return section->entries.items[e].value;
            }
        }
    }
    return NULL;
}
