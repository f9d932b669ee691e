#include "segmented/input/lengths_lexer.h"

#include <strings.h>

static const char CELL_TERMINATORS[] = " \t\r\n,;#[]";

/* The size of the spreadsheet error value at `text`, which starts with '#'; 0 for a comment. In any
 * language such a value is upper case and contains '/', '!' or '?', except for the German #NV. */
static size_t measure_error_value(const char *text) {
    const size_t size = 1 + strcspn(text + 1, CELL_TERMINATORS);
    bool has_mark = false;
    bool has_upper_case = false;
    bool has_lower_case = false;
    for (size_t i = 1; i < size; i++) {
        has_mark |= strchr("/!?", text[i]) != NULL;
        has_upper_case |= text[i] >= 'A' && text[i] <= 'Z';
        has_lower_case |= text[i] >= 'a' && text[i] <= 'z';
    }
    const bool is_not_available = (size == strlen("#NV") && strncmp(text, "#NV", size) == 0) ||
                                  (size == strlen("#N/A") && strncasecmp(text, "#N/A", size) == 0);
    return is_not_available || (has_mark && has_upper_case && !has_lower_case) ? size : 0;
}

static separator_kind classify_separator(const char *text) {
    switch (text[0]) {
    case ',':
        return text[1] != '\0' && strchr(" \r\n", text[1]) ? SEPARATOR_COMMA_SPACE
                                                           : SEPARATOR_COMMA;
    case ';':
        return SEPARATOR_SEMICOLON;
    case '\t':
        return SEPARATOR_TAB;
    default:
        return SEPARATOR_SPACE;
    }
}

/* Advances to the next cell, and records in `cell` what precedes it. */
static void skip_separators(lengths_lexer *lexer, lengths_cell *cell) {
    int64_t delimiter_count = 0;
    for (; *lexer->cursor != '\0' && strchr(CELL_TERMINATORS, *lexer->cursor); lexer->cursor++) {
        const char character = *lexer->cursor;
        if (character == '#') {
            if (measure_error_value(lexer->cursor) > 0) {
                break;
            }
            lexer->cursor += strcspn(lexer->cursor, "\r\n") - 1;
        } else if (character == '[' || character == ']') {
            lexer->bracket_depth += character == '[' ? 1 : -1;
            lexer->has_brackets = cell->starts_row = true;
        } else if (character == '\n' || character == '\r') {
            lexer->line += character == '\n' || lexer->cursor[1] != '\n';
            cell->starts_row |=
                lexer->bracket_depth == 0 && cell->separator != SEPARATOR_COMMA_SPACE;
            delimiter_count = 0;
        } else {
            const separator_kind separator = classify_separator(lexer->cursor);
            cell->separator = separator > cell->separator ? separator : cell->separator;
            delimiter_count += character == ',' || character == ';';
        }
    }
    cell->follows_empty_cell = delimiter_count > 1;
}

/* A quote without a match on its line is a spreadsheet's text prefix. */
static void read_quoted_cell(lengths_lexer *lexer, lengths_cell *cell) {
    const char quote = *lexer->cursor;
    const char *start = lexer->cursor + 1;
    const char *end = start + strcspn(start, (const char[]){quote, '\r', '\n', '\0'});
    const bool is_closed = *end == quote;
    lexer->cursor = end + is_closed;
    start += strspn(start, " ");
    while (end > start && end[-1] == ' ') {
        end--;
    }
    cell->text = start;
    cell->size = (size_t)(end - start);
}

lengths_cell lexer_read_cell(lengths_lexer *lexer) {
    lengths_cell cell = {0};
    skip_separators(lexer, &cell);
    const char first = *lexer->cursor;
    if (first == '"' || first == '\'') {
        read_quoted_cell(lexer, &cell);
    } else if (first != '\0') {
        cell.text = lexer->cursor;
        cell.size =
            first == '#' ? measure_error_value(cell.text) : strcspn(cell.text, CELL_TERMINATORS);
        lexer->cursor += cell.size;
    }
    return cell;
}
