#include "sparse/formats/entries.h"

#include "sparse/formats/token.h"
#include "sparse/matrix/sort.h"

#include <math.h>
#include <stdlib.h>

assay_status entries_allocate(assay_problem *problem, allocator *require, const text_header *header,
                              double capacity, entry_list *list) {
    ASSAY_TRY(require(problem, &list->rows, capacity * sizeof(int32_t)));
    ASSAY_TRY(require(problem, &list->columns, capacity * sizeof(int32_t)));
    return header->is_pattern ? ASSAY_OK
                              : require(problem, &list->values, capacity * sizeof(double));
}

static bool resize_array(void *pointer, double bytes) {
    void *memory = NULL;
    memcpy(&memory, pointer, sizeof memory);
    void *resized = realloc(memory, (size_t)bytes);
    if (resized) {
        memcpy(pointer, &resized, sizeof resized);
    }
    return resized != NULL;
}

assay_status entries_resize(assay_problem *problem, double capacity, entry_list *list) {
    const double bytes =
        capacity * (double)(2 * sizeof(int32_t) + (list->values ? sizeof(double) : 0));
    ASSAY_TRY(assay_require(problem, bytes));
    const bool is_resized =
        resize_array(&list->rows, capacity * sizeof(int32_t)) &&
        resize_array(&list->columns, capacity * sizeof(int32_t)) &&
        (!list->values || resize_array(&list->values, capacity * sizeof(double)));
    return is_resized ? ASSAY_OK : skip_out_of_memory(problem, bytes);
}

void entries_free(entry_list *list) {
    free(list->rows);
    free(list->columns);
    free(list->values);
    *list = (entry_list){0};
}

entry_list entries_slice(const entry_list *list, int64_t first) {
    return (entry_list){list->rows + first, list->columns + first,
                        list->values ? list->values + first : NULL, 0};
}

void entries_copy(entry_list to, const entry_list *from) {
    memcpy(to.rows, from->rows, sizeof(int32_t) * from->count);
    memcpy(to.columns, from->columns, sizeof(int32_t) * from->count);
    if (from->values) {
        memcpy(to.values, from->values, sizeof(double) * from->count);
    }
}

/* The slow path for an index: floating-point notation (3.0e+00, as NumPy writes it) or an error. */
static const char *read_index_slow(const char *cursor, const char *field_name, int32_t limit,
                                   int32_t *index, assay_reason *reason) {
    double value = 0;
    const char *end = parse_number(cursor, &value);
    if (!end) {
        explain_number(cursor, field_name, reason);
    } else if (value != floor(value)) {
        assay_explain(reason, ASSAY_ERROR, "the %s %s is not an integer", field_name,
                      format_token(cursor).text);
    } else if (value < 1 || value > limit) {
        assay_explain(reason, ASSAY_ERROR, "the %s %s is out of range 1..%d%s", field_name,
                      format_token(cursor).text, limit, value == 0 ? " (indices are 1-based)" : "");
    } else {
        *index = (int32_t)value - 1;
        return skip_blanks(end);
    }
    return NULL;
}

/* Reads an index and makes it 0-based. Returns the next token, or sets `reason` and returns NULL.
 */
static inline const char *read_index(const char *cursor, const char *field_name, int32_t limit,
                                     int32_t *index, assay_reason *reason) {
    enum { MAX_DIGITS = 10 };
    const char *end = cursor;
    uint64_t value = 0;
    for (; is_digit(*end); end++) {
        value = 10 * value + (uint64_t)(*end - '0');
    }
    if (value - 1 >= (uint64_t)limit || end - cursor > MAX_DIGITS || !is_token_end(*end)) {
        return read_index_slow(cursor, field_name, limit, index, reason);
    }
    *index = (int32_t)value - 1;
    return skip_blanks(end);
}

static inline const char *read_value(const char *cursor, double *value, text_chunk *chunk) {
    enum { MAX_WIDTH = 63 };
    const char *end = parse_number(cursor, value);
    if (end && isfinite(*value)) {
        const ptrdiff_t width = end - cursor - (*cursor == '-' || *cursor == '+');
        append_widths(&chunk->widths,
                      (value_widths){0, width < MAX_WIDTH ? (int32_t)width : MAX_WIDTH});
        chunk->last_value_end = end;
        return skip_blanks(end);
    }
    chunk->status = explain_number(cursor, "value", &chunk->reason);
    return NULL;
}

static void explain_extra_field(const text_header *header, const char *cursor,
                                assay_reason *reason) {
    const char *fields = header->is_pattern ? "a row and a column" : "a row, a column and a value";
    assay_explain(reason, ASSAY_ERROR, "unexpected '%s': the banner specifies that a line holds %s",
                  format_token(cursor).text, header->is_array ? "one value" : fields);
}

/* Returns the end of the entry, or sets the chunk's reason and returns NULL. */
static inline const char *read_entry(const text_header *header, const char *cursor,
                                     text_chunk *chunk) {
    int32_t row = 0;
    int32_t column = 0;
    double value = 0;
    if (!header->is_array) {
        cursor = read_index(cursor, "row index", header->rows, &row, &chunk->reason);
        cursor = cursor ? read_index(cursor, "column index", header->cols, &column, &chunk->reason)
                        : NULL;
    }
    if (cursor && !header->is_pattern) {
        cursor = read_value(cursor, &value, chunk);
    }
    if (!cursor) {
        return NULL;
    }
    /* Some collections write weights under a pattern banner. */
    const char *weight_end =
        header->is_pattern && !is_line_end(*cursor) ? parse_number(cursor, &value) : NULL;
    cursor = weight_end ? skip_blanks(weight_end) : cursor;
    if (!is_line_end(*cursor)) {
        explain_extra_field(header, cursor, &chunk->reason);
        return NULL;
    }
    append_entry(&chunk->entries, row, column, value);
    if (header->mirror && row != column) {
        append_entry(&chunk->entries, column, row, header->mirror * value);
        chunk->has_lower |= row > column;
        chunk->has_upper |= row < column;
    }
    return cursor;
}

void reset_chunk(text_chunk *chunk) {
    chunk->entries.count = chunk->stored_count = chunk->line_count = 0;
    chunk->has_lower = chunk->has_upper = false;
    chunk->widths = (value_widths){0};
    chunk->last_value_end = NULL;
    chunk->status = ASSAY_OK;
}

void entries_parse(const text_header *header, int64_t capacity, text_chunk *chunk) {
    reset_chunk(chunk);
    chunk->status = ASSAY_ERROR;
    for (const char *cursor = chunk->start; cursor < chunk->end; cursor = find_next_line(cursor)) {
        chunk->line_count++;
        cursor = skip_blanks(cursor);
        if (is_line_end(*cursor)) {
            continue;
        }
        cursor = read_entry(header, cursor, chunk);
        if (!cursor) {
            return;
        }
        if (chunk->stored_count++ == capacity) {
            assay_explain(&chunk->reason, ASSAY_ERROR,
                          "more entries than the %d that the size line declares", header->entries);
            return;
        }
    }
    chunk->status = ASSAY_OK;
}

/* An array lists its columns in turn; a symmetric one from the diagonal down, and a skew-symmetric
 * one from just below it. */
static void assign_array_indices(const text_header *header, entry_list *list) {
    int32_t entry = 0;
    for (int32_t column = 0; entry < header->entries; column++) {
        const int32_t top = header->mirror ? column + (header->mirror < 0) : 0;
        for (int32_t row = top; row < header->rows; row++, entry++) {
            list->rows[entry] = row;
            list->columns[entry] = column;
            if (header->mirror && row != column) {
                append_entry(list, column, row, header->mirror * list->values[entry]);
            }
        }
    }
}

static assay_status move_to_rows(assay_problem *problem, entry_list *list, int32_t **order,
                                 matrix *result) {
    result->columns = list->columns;
    result->values = list->values;
    *list = (entry_list){.rows = list->rows};
    ASSAY_TRY(group_by_row(problem, list->rows, result, order));
    entries_free(list);
    ASSAY_TRY(permute_array(problem, &result->columns, sizeof(int32_t), *order, result->nnz));
    return result->values
               ? permute_array(problem, &result->values, sizeof(double), *order, result->nnz)
               : ASSAY_OK;
}

assay_status entries_assemble(assay_problem *problem, const text_header *header, entry_list *list,
                              matrix *result) {
    if (header->is_array) {
        assign_array_indices(header, list);
    }
    *result = (matrix){.rows = header->rows, .cols = header->cols, .nnz = (int32_t)list->count};
    int32_t *order = NULL;
    const assay_status status = move_to_rows(problem, list, &order, result);
    free(order);
    ASSAY_TRY(status);
    return matrix_canonicalize(problem, result);
}
