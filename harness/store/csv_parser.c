#include "store/csv_parser.h"

#include <csv.h>
#include <errno.h>
#include <string.h>

/* Columns are found by linear search, hence their limit. */
enum { MAX_CSV_COLUMNS = 1024, CHUNK_BYTES = 1 << 16 };

typedef struct parser_state {
    csv_record_handler *handler;
    void *context;
    error_info *error;
    bool has_failed;
    size_t line;
    size_t record_line; /* 0 between records. */
    size_t header_line;
    size_t header_cell_count;
    memory_arena record_arena;
    string_list cells;
    size_t filled_count; /* The cells up to the last that is not empty. */
} parser_state;

bool starts_like_formula(const char *cell) {
    const char first = cell[strspn(cell, "'")];
    return first != '\0' && strchr("=+-@\t\r", first);
}

static void handle_cell(void *bytes, size_t byte_count, void *context) {
    parser_state *state = context;
    const char *cell =
        byte_count > 0 ? arena_copy_substring(&state->record_arena, bytes, byte_count) : "";
    APPEND(&state->record_arena, state->cells, cell + (*cell == '\'' && starts_like_formula(cell)));
    state->filled_count = byte_count > 0 ? state->cells.count : state->filled_count;
}

static bool deliver_record(parser_state *state) {
    if (state->header_line == 0) {
        state->header_line = state->record_line;
        state->header_cell_count = state->cells.count;
    }
    if (state->header_cell_count > MAX_CSV_COLUMNS) {
        return FAIL(state->error, "over the limit of %d columns", MAX_CSV_COLUMNS);
    }
    if (state->cells.count < state->header_cell_count ||
        state->filled_count > state->header_cell_count) {
        return FAIL(state->error, "this row has %zu cells, but the header on line %zu has %zu",
                    state->cells.count, state->header_line, state->header_cell_count);
    }
    state->cells.count = state->header_cell_count;
    return state->handler(state->context, &state->cells, state->record_line, state->error);
}

static void handle_record(int terminator, void *context) {
    (void)terminator;
    parser_state *state = context;
    if (state->filled_count > 0 && !state->has_failed) {
        state->has_failed = !deliver_record(state);
    }
    arena_free(&state->record_arena);
    state->cells = (string_list){0};
    state->filled_count = 0;
    state->record_line = state->has_failed ? state->record_line : 0;
}

static bool check_separator(const char *text, error_info *error) {
    const size_t length = strcspn(text, "\r\n");
    const bool has_semicolons = memchr(text, ';', length);
    return memchr(text, ',', length) || !(has_semicolons || memchr(text, '\t', length)) ||
           FAIL(error,
                "cells are separated by %s; save it with commas between cells and points in "
                "numbers",
                has_semicolons ? "semicolons" : "tabs");
}

/* libcsv counts no lines, so it gets one at a time. `previous` is the byte before `text`. */
static bool parse_chunk(parser_state *state, struct csv_parser *parser, const char *text,
                        char previous) {
    while (*text && !state->has_failed) {
        size_t length = strcspn(text, "\r\n");
        const bool ends_line =
            text[length] == '\r' || (text[length] && (length || previous != '\r'));
        length += text[length] != '\0';
        state->record_line = state->record_line ? state->record_line : state->line;
        if (csv_parse(parser, text, length, handle_cell, handle_record, state) != length) {
            state->record_line = state->line;
            return FAIL(state->error, "%s",
                        csv_error(parser) == CSV_EPARSE
                            ? "a quote in a cell must be doubled, and the cell put in quotes"
                            : csv_strerror(csv_error(parser)));
        }
        state->line += ends_line;
        text += length;
        previous = text[-1];
    }
    return !state->has_failed;
}

static bool parse_chunks(parser_state *state, struct csv_parser *parser, FILE *stream) {
    char chunk[CHUNK_BYTES + 1];
    char previous = '\0';
    for (size_t count = CHUNK_BYTES; count == CHUNK_BYTES;) {
        count = fread(chunk, 1, CHUNK_BYTES, stream);
        chunk[count] = '\0';
        if (ferror(stream) || strlen(chunk) != count) {
            return FAIL(state->error, "%s",
                        ferror(stream)
                            ? strerror(errno)
                            : "this is a binary or UTF-16 file; save it as CSV in UTF-8");
        }
        const bool is_first = previous == '\0';
        const char *text = chunk + (is_first && strncmp(chunk, "\uFEFF", 3) == 0 ? 3 : 0);
        if ((is_first && !check_separator(text, state->error)) ||
            !parse_chunk(state, parser, text, previous)) {
            return false;
        }
        previous = chunk[count - (count > 0)];
    }
    return csv_fini(parser, handle_cell, handle_record, state) == 0
               ? !state->has_failed
               : FAIL(state->error, "the file ends inside a quoted cell");
}

bool parse_csv_stream(const char *path, FILE *stream, csv_record_handler *handler, void *context,
                      error_info *error) {
    parser_state state = {.handler = handler, .context = context, .error = error, .line = 1};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_blk_size(&parser, CHUNK_BYTES);
    const bool is_parsed = parse_chunks(&state, &parser, stream);
    csv_free(&parser);
    arena_free(&state.record_arena);
    if (!is_parsed) {
        return FAIL(error, "%s:%zu: %s", path, state.record_line ? state.record_line : state.line,
                    error->message);
    }
    return state.header_line > 0 || FAIL(error, "%s is empty", path);
}
