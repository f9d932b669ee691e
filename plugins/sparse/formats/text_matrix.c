/* A streaming parser. While one thread reads and decompresses the next block, the others parse
 * chunks of the current one. The chunks' entries are then appended to the list in file order. */
#include "sparse/formats/text_matrix.h"

#include "sparse/formats/edge_list.h"
#include "sparse/formats/token.h"

#include <stdlib.h>

/* Chunks per block: enough to balance the load on many threads. */
enum { CHUNK_COUNT = 64 };

/* Complete lines, followed by a partial line that the next block completes. */
typedef struct block {
    char *text;
    size_t complete_bytes;
    size_t filled_bytes;
    bool is_last;
    bool lacks_line_feed; /* The file ends without one, and it has been appended to `text`. */
    assay_status status;  /* A read error is reported after the complete lines are parsed. */
    assay_reason reason;
} block;

typedef struct text_parser {
    assay_problem *problem;
    size_t block_bytes;
    bool needs_banner;
    matrix_source *file;
    block blocks[2];
    text_header header;
    int64_t line; /* The number of the last line parsed. */
    int64_t stored_count;
    bool has_lower;
    bool has_upper;
    value_widths widths;
    bool ends_in_value; /* The last byte of the file is part of a value. */
    entry_list scratch; /* Storage for the chunks' entries. */
    entry_list entries;
    int64_t edge_capacity; /* Of `entries`, which grows for an edge list. */
    text_chunk chunks[CHUNK_COUNT];
} text_parser;

static void read_block(text_parser *parser, const block *previous, block *next) {
    const size_t carried = previous->filled_bytes - previous->complete_bytes;
    size_t count = 0;
    memcpy(next->text, previous->text + previous->complete_bytes, carried);
    next->status = source_read(parser->file, next->text + carried, parser->block_bytes - carried,
                               &count, &next->reason);
    next->filled_bytes = carried + count;
    next->is_last = next->filled_bytes < parser->block_bytes;
    next->lacks_line_feed = next->status == ASSAY_OK && next->is_last && next->filled_bytes > 0 &&
                            next->text[next->filled_bytes - 1] != '\n';
    if (next->lacks_line_feed) {
        next->text[next->filled_bytes++] = '\n';
    }
    memset(next->text + next->filled_bytes, 0, LINE_PADDING_BYTES);
    const char *last = memrchr(next->text, '\n', next->filled_bytes);
    next->complete_bytes = last ? (size_t)(last + 1 - next->text) : 0;
    if (next->status == ASSAY_OK && !last && !next->is_last) {
        next->is_last = true;
        next->status =
            assay_fail(&next->reason, "no line feed within the limit of %zu bytes per line",
                       parser->block_bytes);
    }
}

static assay_status allocate_entries(text_parser *parser) {
    const text_header *header = &parser->header;
    const double capacity = (header->mirror ? 2.0 : 1.0) * header->entries;
    const size_t entry_bytes =
        3 * sizeof(int32_t) + (header->is_pattern ? 0 : 3 * sizeof(double) / 2);
    const double row_bytes = 2.0 * sizeof(int32_t) * header->rows;
    ASSAY_TRY(assay_require(parser->problem, capacity * (double)entry_bytes + row_bytes));
    ASSAY_TRY(entries_allocate(parser->problem, require_large_buffer, header, capacity,
                               &parser->entries));
    return entries_allocate(parser->problem, require_lazy_buffer, header,
                            (double)parser->block_bytes / 2 + 1, &parser->scratch);
}

/* Parses lines from *cursor until the header is complete or the block ends. */
static assay_status read_header(text_parser *parser, const char **cursor, const char *end) {
    text_header *header = &parser->header;
    for (; *cursor < end && !header->has_size; *cursor = find_next_line(*cursor)) {
        parser->line++;
        if (parser->needs_banner || header->has_banner || is_banner(*cursor)) {
            ASSAY_TRY(header_read_line(parser->problem, *cursor, header));
        } else {
            ASSAY_TRY(edges_read_header_line(*cursor, header, parser->problem->reason));
        }
        if (header->has_size) {
            ASSAY_TRY(allocate_entries(parser));
        }
        if (header->is_edge_list) { /* This line is the first edge. */
            parser->line--;
            break;
        }
    }
    return ASSAY_OK;
}

/* Returns the number of chunks. */
static int32_t split_into_chunks(text_parser *parser, const char *start, const char *end) {
    const ptrdiff_t length = (ptrdiff_t)(parser->block_bytes / CHUNK_COUNT) + 1;
    int32_t count = 0;
    for (const char *cursor = start; cursor < end; count++) {
        text_chunk *chunk = &parser->chunks[count];
        chunk->start = cursor;
        chunk->entries = entries_slice(&parser->scratch, (cursor - start) / 2);
        cursor = end - cursor > length ? find_next_line(cursor + length) : end;
        chunk->end = cursor;
    }
    return count;
}

/* Adds a parsed chunk to the totals, or reports its error. */
static assay_status accept_chunk(text_parser *parser, text_chunk *chunk) {
    const int64_t capacity = parser->header.entries - parser->stored_count;
    if (chunk->stored_count > capacity && !parser->header.is_edge_list) {
        entries_parse(&parser->header, capacity, chunk); /* Stops at the first excess line. */
    }
    parser->line += chunk->line_count;
    if (chunk->status != ASSAY_OK) {
        *parser->problem->reason = chunk->reason;
        return chunk->status;
    }
    parser->stored_count += chunk->stored_count;
    parser->has_lower |= chunk->has_lower;
    parser->has_upper |= chunk->has_upper;
    append_widths(&parser->widths, chunk->widths);
    parser->entries.count += chunk->entries.count;
    return require_index(parser->problem, (double)parser->entries.count, "entries");
}

static assay_status parse_block(text_parser *parser, const block *current, block *next) {
    const char *cursor = current->text;
    const char *end = cursor + current->complete_bytes;
    ASSAY_TRY(read_header(parser, &cursor, end));
    const int32_t count = split_into_chunks(parser, cursor, end);
    const bool is_large = end - cursor > PARALLEL_THRESHOLD;
#pragma omp parallel for schedule(dynamic) if (is_large)
    for (int32_t i = -1; i < count; i++) {
        if (i >= 0 && parser->header.is_edge_list) {
            edges_parse(&parser->header, &parser->chunks[i]);
        } else if (i >= 0) {
            entries_parse(&parser->header, INT64_MAX, &parser->chunks[i]);
        } else if (!current->is_last) {
            read_block(parser, current, next);
        }
    }
    int64_t positions[CHUNK_COUNT];
    for (int32_t i = 0; i < count; i++) {
        positions[i] = parser->entries.count;
        ASSAY_TRY(accept_chunk(parser, &parser->chunks[i]));
    }
    if (parser->header.is_edge_list && parser->entries.count > parser->edge_capacity) {
        parser->edge_capacity = parser->entries.count + parser->entries.count / 2;
        ASSAY_TRY(entries_resize(parser->problem, (double)parser->edge_capacity, &parser->entries));
    }
    parser->ends_in_value = current->lacks_line_feed && count > 0 &&
                            parser->chunks[count - 1].last_value_end == end - 1;
#pragma omp parallel for if (is_large)
    for (int32_t i = 0; i < count; i++) {
        entries_copy(entries_slice(&parser->entries, positions[i]), &parser->chunks[i].entries);
    }
    if (current->status != ASSAY_OK) {
        parser->line++;
        *parser->problem->reason = current->reason;
    }
    return current->status;
}

/* Valid files may end without a line feed, so a file truncated inside its last value is detectable
 * only if all other values have one width, as printf's %e gives them. */
static assay_status check_last_value(const text_parser *parser) {
    enum { MIN_ENTRY_COUNT = 9, MIN_WIDTH = 6 };
    const value_widths widths = parser->widths;
    if (!parser->ends_in_value || parser->stored_count < MIN_ENTRY_COUNT ||
        __builtin_popcountll(widths.earlier_mask) != 1) {
        return ASSAY_OK;
    }
    const int32_t width = __builtin_ctzll(widths.earlier_mask);
    if (width < MIN_WIDTH || widths.last >= width) {
        return ASSAY_OK;
    }
    return assay_fail(parser->problem->reason,
                      "the file appears truncated: its last value has %d characters and all others "
                      "have %d; if it is complete, end it with a line feed",
                      widths.last, width);
}

static assay_status parse_file(text_parser *parser) {
    assay_reason *reason = parser->problem->reason;
    for (int32_t i = 0; i < 2; i++) {
        ASSAY_TRY(require_lazy_buffer(parser->problem, &parser->blocks[i].text,
                                      (double)parser->block_bytes + LINE_PADDING_BYTES));
    }
    read_block(parser, &parser->blocks[1], &parser->blocks[0]);
    for (int32_t current_index = 0;; current_index = !current_index) {
        ASSAY_TRY(
            parse_block(parser, &parser->blocks[current_index], &parser->blocks[!current_index]));
        if (parser->blocks[current_index].is_last) {
            break;
        }
    }
    if (parser->header.is_edge_list) {
        return edges_renumber(parser->problem, &parser->header, &parser->entries);
    }
    if (!parser->header.has_banner && !parser->needs_banner) {
        return assay_fail(reason, "the file has no %%%%MatrixMarket banner and no edges");
    }
    if (!parser->header.has_size) {
        return assay_fail(reason, "the file ends before its %s",
                          parser->header.has_banner ? "size line" : "%%MatrixMarket banner");
    }
    if (parser->stored_count < parser->header.entries) {
        return assay_fail(reason,
                          "the file ends after %lld of its %d entries: it is truncated, or the "
                          "count in the size line is wrong",
                          (long long)parser->stored_count, parser->header.entries);
    }
    return check_last_value(parser);
}

static void free_text(text_parser *parser) {
    free(parser->blocks[0].text);
    free(parser->blocks[1].text);
    entries_free(&parser->scratch);
}

static assay_status read_matrix(text_parser *parser, matrix *result) {
    const assay_status status = parse_file(parser);
    free_text(parser);
    ASSAY_TRY(status);
    const int64_t listed_count = parser->entries.count;
    ASSAY_TRY(entries_assemble(parser->problem, &parser->header, &parser->entries, result));
    if (parser->has_lower && parser->has_upper && result->nnz < listed_count &&
        !parser->header.is_pattern) {
        parser->line = 1;
        return assay_fail(
            parser->problem->reason,
            "the banner declares a symmetric matrix, but both triangles store the "
            "same entries, which would count twice: store one triangle, or declare it general");
    }
    return ASSAY_OK;
}

assay_status read_text_matrix(assay_problem *problem, matrix_source *source, text_options options,
                              matrix *result, int64_t *line) {
    text_parser parser = {problem, options.block_bytes, options.needs_banner, source};
    const assay_status status = read_matrix(&parser, result);
    entries_free(&parser.entries);
    *line = parser.line > 0 ? parser.line : 1;
    return status;
}
