#include "sparse/formats/header.h"

#include "sparse/formats/token.h"

#include <math.h>
#include <strings.h>

static const char BANNER[] = "MatrixMarket";

/* One token of the banner and its accepted values. */
typedef struct qualifier {
    const char *name;
    const char *description;
    const char *spellings[6];
} qualifier;

enum { OBJECT, FORMAT, FIELD, SYMMETRY, QUALIFIER_COUNT };
enum { ARRAY = 0 };
enum { PATTERN = 0, COMPLEX };
enum { GENERAL = 0, SKEW };

static const qualifier qualifiers[QUALIFIER_COUNT] = {
    [OBJECT] = {"object", "matrix", {"matrix"}},
    [FORMAT] = {"format", "coordinate or array", {"array", "coordinate"}},
    [FIELD] = {"field",
               "real, integer or pattern",
               {"pattern", "complex", "real", "double", "integer", "unsigned-integer"}},
    [SYMMETRY] = {"symmetry",
                  "general, symmetric or skew-symmetric",
                  {"general", "skew-symmetric", "symmetric", "hermitian"}}};

static bool token_equals(const char *cursor, const char *spelling) {
    const size_t length = strlen(spelling);
    return (size_t)(find_token_end(cursor) - cursor) == length &&
           strncasecmp(cursor, spelling, length) == 0;
}

static assay_status read_qualifier(const char *cursor, const qualifier *word, int32_t *choice,
                                   assay_reason *reason) {
    const int32_t capacity = sizeof word->spellings / sizeof *word->spellings;
    for (*choice = 0; *choice < capacity && word->spellings[*choice]; ++*choice) {
        if (token_equals(cursor, word->spellings[*choice])) {
            return ASSAY_OK;
        }
    }
    if (is_line_end(*cursor)) {
        return assay_fail(reason, "the banner lacks its %s: %s", word->name, word->description);
    }
    return assay_fail(reason, "the banner's %s is '%s', not %s", word->name,
                      format_token(cursor).text, word->description);
}

/* `cursor` follows "%%MatrixMarket". */
static assay_status read_banner(const char *cursor, text_header *header, assay_reason *reason) {
    int32_t choices[QUALIFIER_COUNT];
    for (int32_t i = 0; i < QUALIFIER_COUNT; i++) {
        cursor = skip_blanks(cursor);
        ASSAY_TRY(read_qualifier(cursor, &qualifiers[i], &choices[i], reason));
        cursor = find_token_end(cursor);
    }
    if (*cursor == '\r' && cursor[strspn(cursor, "\r")] != '\n') {
        return assay_fail(reason, "lines end in a carriage return (CR) alone: use LF or CRLF");
    }
    if (!is_line_end(*skip_blanks(cursor))) {
        return assay_fail(reason, "unexpected '%s' after the banner",
                          format_token(skip_blanks(cursor)).text);
    }
    if (choices[FIELD] == COMPLEX) {
        return assay_skip(reason, "complex matrices are not supported, only %s ones",
                          qualifiers[FIELD].description);
    }
    header->has_banner = true;
    header->is_array = choices[FORMAT] == ARRAY;
    header->is_pattern = choices[FIELD] == PATTERN;
    header->mirror = choices[SYMMETRY] == SKEW ? -1 : choices[SYMMETRY] != GENERAL;
    if (header->is_array && header->is_pattern) {
        return assay_fail(reason, "a pattern needs the coordinate format, not array");
    }
    return ASSAY_OK;
}

static assay_status read_count(const char **cursor, const char *field_name, double *count,
                               assay_reason *reason) {
    const char *end = parse_number(*cursor, count);
    if (!end || !isfinite(*count)) {
        explain_number(*cursor, field_name, reason);
        return ASSAY_ERROR;
    }
    if (*count < 0 || *count != floor(*count)) {
        return assay_fail(reason, "the %s must be a non-negative integer, not %s", field_name,
                          format_token(*cursor).text);
    }
    *cursor = skip_blanks(end);
    return ASSAY_OK;
}

static assay_status read_size(assay_problem *problem, const char *cursor, text_header *header) {
    assay_reason *reason = problem->reason;
    double rows = 0;
    double cols = 0;
    ASSAY_TRY(read_count(&cursor, "number of rows", &rows, reason));
    ASSAY_TRY(read_count(&cursor, "number of columns", &cols, reason));
    double entries = rows * cols;
    if (!header->is_array) {
        ASSAY_TRY(read_count(&cursor, "number of entries", &entries, reason));
    }
    if (!is_line_end(*cursor)) {
        return assay_fail(reason, "unexpected '%s' after the size of the matrix",
                          format_token(cursor).text);
    }
    ASSAY_TRY(require_shape(problem, rows, cols, entries));
    if (header->mirror && rows != cols) {
        return assay_fail(reason, "a symmetric matrix must be square, not %.0f x %.0f", rows, cols);
    }
    header->has_size = true;
    header->rows = (int32_t)rows;
    header->cols = (int32_t)cols;
    const bool half_stored = header->is_array && header->mirror;
    header->entries = (int32_t)(half_stored ? rows * (rows + header->mirror) / 2 : entries);
    return ASSAY_OK;
}

static const char *find_banner_name(const char *line) {
    const char *cursor = skip_blanks(skip_byte_order_mark(line));
    return skip_blanks(cursor + strspn(cursor, "%"));
}

bool is_banner(const char *line) {
    return strncasecmp(find_banner_name(line), BANNER, strlen(BANNER)) == 0;
}

assay_status header_read_line(assay_problem *problem, const char *line, text_header *header) {
    const char *cursor = skip_blanks(skip_byte_order_mark(line));
    if (header->has_banner) {
        return is_line_end(*cursor) ? ASSAY_OK : read_size(problem, cursor, header);
    }
    if (is_banner(line)) {
        return read_banner(find_banner_name(line) + strlen(BANNER), header, problem->reason);
    }
    if (is_line_end(*cursor)) {
        return ASSAY_OK;
    }
    return assay_fail(problem->reason,
                      "not a Matrix Market file: '%s' comes before any %%%%MatrixMarket banner (an "
                      "edge list needs another extension, such as .edges)",
                      format_token(cursor).text);
}
