/* Parses lengths as editors, spreadsheets, NumPy and JSON save them: a column, a row or a list.
 * Input that has a second plausible reading is rejected. */
#include "segmented/input/lengths.h"
#include "segmented/input/lengths_lexer.h"

#include <errno.h>
#include <stdlib.h>

enum { MAX_QUOTED_BYTES = 40, DIGIT_GROUP_SIZE = 3 };

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
static const char DIGITS[] = "0123456789";

/* A piece of the file, for an error message. `line` is 0 if it is unset. */
typedef struct text_span {
    const char *text;
    size_t size;
    long long line;
} text_span;

typedef struct lengths_parser {
    const char *name;
    assay_reason *reason;
    length_list *list;
    int64_t capacity;
    lengths_lexer lexer;
    text_span previous;
    bool has_multiple_rows;
    text_span first_pair;     /* The first two adjacent cells of one row. */
    uint32_t separator_mask;  /* Bit k is set if separator_kind k occurs within a row. */
    text_span ambiguous_pair; /* Two cells that may be one number, preferably such as 1,200. */
    bool has_digit_group;
    text_span dotted_thousands; /* The first cell such as 2.000. */
    bool has_plain_integer;
} lengths_parser;

static assay_status reject_text(const lengths_parser *parser, text_span span, const char *cause) {
    return assay_fail(parser->reason, "%s:%lld: '%.*s' %s", parser->name, span.line,
                      (int)(span.size < MAX_QUOTED_BYTES ? span.size : MAX_QUOTED_BYTES), span.text,
                      cause);
}

static const char *explain_non_number(const lengths_parser *parser, text_span cell) {
    if (cell.size == 0) {
        return "is an empty cell";
    }
    if (cell.text[0] == '#') {
        return "is a spreadsheet error value, not a length";
    }
    if (strchr(DIGITS, cell.text[0]) && strspn(cell.text, "0123456789 ,.'_") >= cell.size) {
        return "is not a number; remove digit separators and decimal commas";
    }
    return parser->list->count == 0 ? "is not a number; put # before a header" : "is not a number";
}

static assay_status parse_length(lengths_parser *parser, text_span cell, int32_t *length) {
    char *end = NULL;
    const size_t digit_count = strspn(cell.text, DIGITS);
    const bool is_plain = digit_count == cell.size;
    const double value = is_plain ? (double)strtoll(cell.text, &end, 10) : strtod(cell.text, &end);
    if (cell.size == 0 || end != cell.text + cell.size ||
        (!is_plain && strspn(cell.text, "0123456789.eE+-") != cell.size)) {
        return reject_text(parser, cell, explain_non_number(parser, cell));
    }
    if (value < 0) {
        return reject_text(parser, cell, "is a negative length");
    }
    if (value > MAX_ITEM_COUNT) {
        return reject_text(parser, cell, "is too large: the limit is 2^31 - 1 items");
    }
    *length = (int32_t)value;
    if (*length != value) {
        return reject_text(parser, cell, "is not an integer");
    }
    parser->has_plain_integer |= is_plain;
    if (parser->dotted_thousands.line == 0 && value > 0 && digit_count <= DIGIT_GROUP_SIZE &&
        cell.size == digit_count + strlen(".000") &&
        strncmp(cell.text + digit_count, ".000", strlen(".000")) == 0) {
        parser->dotted_thousands = cell;
    }
    return ASSAY_OK;
}

static assay_status append_length(lengths_parser *parser, int32_t length) {
    length_list *list = parser->list;
    if (list->count == MAX_SEGMENT_COUNT) {
        return assay_fail(parser->reason, "%s: the limit is %d segments", parser->name,
                          MAX_SEGMENT_COUNT);
    }
    if (list->count == parser->capacity) {
        parser->capacity = 2 * parser->capacity + 1024;
        int32_t *lengths = realloc(list->lengths, parser->capacity * sizeof(int32_t));
        if (lengths == NULL) {
            return assay_fail(parser->reason, "%s: out of memory for %lld lengths", parser->name,
                              (long long)parser->capacity);
        }
        list->lengths = lengths;
    }
    list->lengths[list->count++] = length;
    return ASSAY_OK;
}

/* Checks two adjacent cells of one row. Whether a space or comma between them is part of a number
 * depends on the file's other separators: "4;1 200" and "4;1,5" have two cells. */
static assay_status check_pair(lengths_parser *parser, const lengths_cell *cell) {
    const text_span left = parser->previous;
    const size_t pair_size = (size_t)(cell->text + cell->size - left.text);
    const bool is_same_line = parser->lexer.line == left.line;
    const text_span pair = {left.text, is_same_line ? pair_size : left.size, left.line};
    if (cell->follows_empty_cell) {
        return reject_text(parser, pair, "has an empty cell");
    }
    const size_t digit_count = strspn(cell->text, DIGITS);
    if (is_same_line && cell->text[0] == '0' && digit_count == cell->size && cell->size > 1) {
        return reject_text(parser, pair, "may be one number; remove digit separators");
    }
    if (cell->separator == SEPARATOR_NONE && is_same_line) {
        return reject_text(parser, pair, "has no separator between its cells");
    }
    if (parser->first_pair.line == 0) {
        parser->first_pair = pair;
    }
    parser->separator_mask |=
        is_same_line || parser->lexer.bracket_depth == 0 ? 1U << cell->separator : 0;
    const bool is_adjacent = pair_size == left.size + 1 + cell->size && is_same_line;
    const bool is_digit_group = left.size <= DIGIT_GROUP_SIZE && digit_count == DIGIT_GROUP_SIZE;
    const bool is_ambiguous = cell->separator == SEPARATOR_COMMA ||
                              (cell->separator == SEPARATOR_SPACE && is_digit_group);
    if (is_adjacent && is_ambiguous &&
        (parser->ambiguous_pair.line == 0 || (is_digit_group && !parser->has_digit_group))) {
        parser->ambiguous_pair = pair;
        parser->has_digit_group = is_digit_group;
    }
    return ASSAY_OK;
}

static assay_status parse_cell(lengths_parser *parser, const lengths_cell *cell) {
    const text_span span = {cell->text, cell->size, parser->lexer.line};
    int32_t length = 0;
    ASSAY_TRY(parse_length(parser, span, &length));
    if (parser->lexer.has_brackets && parser->lexer.bracket_depth <= 0) {
        return reject_text(parser, span, "is outside the brackets");
    }
    if (parser->list->count > 0 && cell->starts_row) {
        parser->has_multiple_rows = true;
    } else if (parser->list->count > 0) {
        ASSAY_TRY(check_pair(parser, cell));
    }
    parser->previous = span;
    return append_length(parser, length);
}

/* The checks that depend on the whole file. */
static assay_status check_layout(const lengths_parser *parser) {
    if (parser->list->count == 0) {
        return assay_fail(parser->reason, "%s contains no lengths", parser->name);
    }
    if (parser->lexer.bracket_depth != 0) {
        return assay_fail(parser->reason, "%s:%lld: unbalanced brackets; the file may be truncated",
                          parser->name, parser->lexer.line);
    }
    if (parser->has_multiple_rows && parser->first_pair.line != 0) {
        return reject_text(parser, parser->first_pair,
                           "is several columns, or has a separator inside a number; give one "
                           "column or one row of lengths");
    }
    if (parser->ambiguous_pair.line != 0 && __builtin_popcount(parser->separator_mask) > 1) {
        return reject_text(parser, parser->ambiguous_pair,
                           "may be one number; use a single kind of separator, and none inside a "
                           "number");
    }
    if (parser->dotted_thousands.line != 0 && parser->has_plain_integer) {
        return reject_text(parser, parser->dotted_thousands,
                           "has a decimal point or a digit separator, unlike other lengths in the "
                           "file; write a plain integer");
    }
    return ASSAY_OK;
}

static assay_status parse_text(lengths_parser *parser, const char *text) {
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        text += strlen(BYTE_ORDER_MARK);
    }
    parser->lexer = (lengths_lexer){.cursor = text, .line = 1};
    for (;;) {
        const lengths_cell cell = lexer_read_cell(&parser->lexer);
        if (cell.text == NULL) {
            return check_layout(parser);
        }
        ASSAY_TRY(parse_cell(parser, &cell));
    }
}

assay_status lengths_read(FILE *file, const char *name, length_list *list, assay_reason *reason) {
    char *text = NULL;
    size_t capacity = 0;
    const ssize_t size = getdelim(&text, &capacity, '\0', file);
    assay_status status;
    if (size > 0 && text[size - 1] == '\0') {
        status = assay_fail(reason,
                            "%s has NUL bytes, as UTF-16 and binary files do; save it as "
                            "UTF-8 text",
                            name);
    } else if (!feof(file)) {
        status = assay_fail(reason, "cannot read %s: %s", name, strerror(errno));
    } else {
        lengths_parser parser = {.name = name, .reason = reason, .list = list};
        status = parse_text(&parser, size > 0 ? text : "");
    }
    free(text);
    return status;
}
