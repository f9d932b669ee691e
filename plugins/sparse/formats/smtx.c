/* A line may be longer than any block, so the text is read as a stream of characters. */
#include "sparse/formats/smtx.h"

#include "sparse/formats/compressed.h"
#include "sparse/formats/token.h"
#include "sparse/matrix/sort.h"

enum { BUFFER_BYTES = 16 << 10, END_OF_FILE = -1, SIZE_COUNT = 3 };

typedef struct smtx_parser {
    assay_problem *problem;
    matrix_source *source;
    int64_t line;
    assay_status read_status;
    size_t position;
    size_t count;
    char buffer[BUFFER_BYTES];
} smtx_parser;

static void refill_buffer(smtx_parser *parser) {
    parser->position = 0;
    parser->read_status = source_read(parser->source, parser->buffer, BUFFER_BYTES, &parser->count,
                                      parser->problem->reason);
    parser->count = parser->read_status == ASSAY_OK ? parser->count : 0;
}

/* A read error ends the file, and sets `read_status`. */
static inline int32_t peek_character(smtx_parser *parser) {
    if (parser->position == BUFFER_BYTES) {
        refill_buffer(parser);
    }
    return parser->position < parser->count ? (unsigned char)parser->buffer[parser->position]
                                            : END_OF_FILE;
}

static inline int32_t skip_separators(smtx_parser *parser) {
    int32_t c = peek_character(parser);
    for (; is_blank((char)c) || c == ','; c = peek_character(parser)) {
        parser->position++;
    }
    return c;
}

static int32_t skip_empty_lines(smtx_parser *parser) {
    int32_t c = skip_separators(parser);
    for (; c == '\n'; c = skip_separators(parser)) {
        parser->position++;
        parser->line++;
    }
    return c;
}

/* Saturates at 10^17. */
static inline int64_t read_integer(smtx_parser *parser) {
    static const int64_t max_value = 100000000000000000;
    int64_t value = 0;
    for (int32_t c = peek_character(parser); is_digit((char)c); c = peek_character(parser)) {
        value = value < max_value / 10 ? 10 * value + (c - '0') : max_value;
        parser->position++;
    }
    return value;
}

/* Reads a line of `count` integers, named `contents` in messages. A value beyond 32 bits returns
 * `overflow_status`. */
static assay_status read_line(smtx_parser *parser, const char *contents, int64_t count,
                              assay_status overflow_status, int32_t *values) {
    assay_reason *reason = parser->problem->reason;
    int64_t actual_count = 0;
    int32_t c = skip_empty_lines(parser);
    for (; is_digit((char)c); c = skip_separators(parser), actual_count++) {
        const int64_t value = read_integer(parser);
        if (value >= INT32_MAX) {
            return assay_explain(reason, overflow_status,
                                 "%lld is too large: 32-bit indices allow at most %d",
                                 (long long)value, INT32_MAX - 1);
        }
        if (actual_count < count) {
            values[actual_count] = (int32_t)value;
        }
    }
    ASSAY_TRY(parser->read_status);
    if (c != '\n' && c != END_OF_FILE) {
        const char character = (char)c;
        return assay_fail(reason, "unexpected '%s' among the %s of a .smtx file",
                          format_text(&character, &character + 1).text, contents);
    }
    if (actual_count != count) {
        return assay_fail(reason, "expected %lld %s in a .smtx file, but found %lld",
                          (long long)count, contents, (long long)actual_count);
    }
    return ASSAY_OK;
}

static assay_status parse_file(smtx_parser *parser, matrix *result) {
    assay_problem *problem = parser->problem;
    int32_t sizes[SIZE_COUNT] = {0};
    refill_buffer(parser);
    parser->position = (size_t)(skip_byte_order_mark(parser->buffer) - parser->buffer);
    ASSAY_TRY(read_line(parser, "sizes (rows, cols, nnz)", SIZE_COUNT, ASSAY_SKIP, sizes));
    *result = (matrix){sizes[0], sizes[1], sizes[2]};
    ASSAY_TRY(
        require_large_buffer(problem, &result->offsets, (result->rows + 1.0) * sizeof(int32_t)));
    ASSAY_TRY(
        require_large_buffer(problem, &result->columns, (double)result->nnz * sizeof(int32_t)));
    ASSAY_TRY(read_line(parser, "offsets", result->rows + 1, ASSAY_ERROR, result->offsets));
    ASSAY_TRY(validate_offsets(result->offsets, result->rows, result->nnz, problem->reason));
    ASSAY_TRY(read_line(parser, "column indices", result->nnz, ASSAY_ERROR, result->columns));
    ASSAY_TRY(
        validate_indices(result->columns, result->nnz, result->cols, "column", problem->reason));
    if (skip_empty_lines(parser) != END_OF_FILE) {
        return assay_fail(problem->reason,
                          "unexpected line after the column indices of a .smtx file");
    }
    ASSAY_TRY(parser->read_status);
    return matrix_canonicalize(problem, result);
}

assay_status read_smtx(assay_problem *problem, matrix_source *source, matrix *result,
                       int64_t *line) {
    smtx_parser parser = {problem, source, 1};
    const assay_status status = parse_file(&parser, result);
    *line = parser.line;
    return status;
}
