/* Splits the text of a lengths file into cells, and records what separates them. */
#ifndef SEGMENTED_INPUT_LENGTHS_LEXER_H
#define SEGMENTED_INPUT_LENGTHS_LEXER_H

#include <assay/base.h>

/* In order of increasing precedence. */
typedef enum separator_kind {
    SEPARATOR_NONE,
    SEPARATOR_SPACE,
    SEPARATOR_COMMA,
    SEPARATOR_COMMA_SPACE,
    SEPARATOR_TAB,
    SEPARATOR_SEMICOLON
} separator_kind;

/* Start with `cursor` at NUL-terminated text, `line` = 1 and the other fields zero. */
typedef struct lengths_lexer {
    const char *cursor;
    long long line;
    int64_t bracket_depth;
    bool has_brackets; /* A bracket has occurred. */
} lengths_lexer;

typedef struct lengths_cell {
    const char *text; /* Without quotes. NULL at the end of the file. */
    size_t size;
    /* It follows a bracket, or a line break that neither brackets nor a trailing comma continue. */
    bool starts_row;
    bool follows_empty_cell;
    separator_kind separator; /* The highest in precedence since the previous cell. */
} lengths_cell;

/* Returns the next cell, skipping comments. A spreadsheet's error value, such as #N/A, is a cell.
 */
lengths_cell lexer_read_cell(lengths_lexer *lexer);

#endif
