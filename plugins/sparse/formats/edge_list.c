#include "sparse/formats/edge_list.h"

#include "sparse/formats/detection.h"
#include "sparse/formats/token.h"

#include <math.h>

enum { SOURCE, TARGET, VALUE, TIMESTAMP, MAX_FIELD_COUNT };

/* The text of a field, without quotes or surrounding blanks. */
typedef struct field {
    const char *start;
    const char *end;
} field;

/* The first fields of a line. Empty fields at its end are not counted. */
typedef struct field_list {
    field fields[MAX_FIELD_COUNT];
    int32_t count;
} field_list;

/* NetworkX writes "{}" after an edge without attributes. */
static inline bool is_edge_end(const char *cursor) {
    return is_line_end(*cursor) || *cursor == '#' || (cursor[0] == '{' && cursor[1] == '}');
}

/* `delimiter` is a space where any run of blanks separates fields. Returns the next field. */
static inline const char *read_field(const char *cursor, char delimiter, field *result) {
    const bool is_quoted = *cursor == '"';
    result->start = result->end = cursor += is_quoted;
    for (; is_quoted ? *cursor != '"' && *cursor != '\n'
                     : *cursor != delimiter && !is_line_end(*cursor) && *cursor != '#' &&
                           !(delimiter == ' ' && is_blank(*cursor));
         cursor++) {
        result->end = is_blank(*cursor) ? result->end : cursor + 1;
    }
    cursor = skip_blanks(cursor + (is_quoted && *cursor == '"'));
    return *cursor == delimiter ? skip_blanks(cursor + 1) : cursor;
}

static inline void split_fields(const char *line, char delimiter, field_list *list) {
    const char *cursor = skip_blanks(line);
    list->count = 0;
    for (int32_t i = 0; !is_edge_end(cursor); i++) {
        field ignored;
        field *next = i < MAX_FIELD_COUNT ? &list->fields[i] : &ignored;
        cursor = read_field(cursor, delimiter, next);
        list->count = next->end > next->start ? i + 1 : list->count;
    }
}

static assay_status parse_field(field text, const char *field_name, double *value,
                                assay_reason *reason) {
    const char *end = parse_number_prefix(text.start, value);
    return end == text.end && isfinite(*value)
               ? ASSAY_OK
               : explain_field(text.start, text.end, field_name, reason);
}

static inline assay_status parse_vertex(field text, int32_t *vertex, assay_reason *reason) {
    enum { MAX_FAST_DIGITS = 9 };
    const char *cursor = text.start;
    uint32_t number = 0;
    for (; is_digit(*cursor); cursor++) {
        number = 10 * number + (uint32_t)(*cursor - '0');
    }
    if (cursor == text.end && cursor > text.start && cursor - text.start <= MAX_FAST_DIGITS) {
        *vertex = (int32_t)number;
        return ASSAY_OK;
    }
    double value = 0;
    if (parse_field(text, "vertex", &value, reason) != ASSAY_OK) {
        return ASSAY_ERROR;
    }
    if (value < 0 || value != floor(value)) {
        return assay_fail(reason, "the vertex %s is not a non-negative integer",
                          format_text(text.start, text.end).text);
    }
    if (value >= INT32_MAX - 1) {
        return assay_skip(reason, "the vertex %s is too large: 32-bit indices allow at most %d",
                          format_text(text.start, text.end).text, INT32_MAX - 2);
    }
    *vertex = (int32_t)value;
    return ASSAY_OK;
}

/* A line of numbers is split at what follows the first; a line of names at any comma or semicolon.
 */
static char detect_delimiter(const char *cursor) {
    const bool has_numbers = is_digit(cursor[*cursor == '"']);
    const char *next = has_numbers ? skip_blanks(cursor + strcspn(cursor, " \t,;\n"))
                                   : cursor + strcspn(cursor, ",;\n");
    return *next == ',' || *next == ';' ? *next : (char)' ';
}

static bool is_name(field text) {
    return text.start == text.end || !(is_digit(*text.start) || strchr("+-.", *text.start));
}

static bool is_field_among(field text, const char *words) {
    return is_listed_word(text.start, (size_t)(text.end - text.start), words);
}

/* Columns are taken by position, so names that contradict it are an error. */
static assay_status check_column_names(const field_list *names, char delimiter,
                                       assay_reason *reason) {
    const field first = names->fields[SOURCE];
    bool is_ordered = first.start < first.end &&
                      !(names->count > VALUE && is_field_among(first, "id index weight value"));
    /* Without a delimiter, later words may belong to the first two names. */
    const int32_t max_count = delimiter == ' ' ? VALUE : MAX_FIELD_COUNT;
    for (int32_t i = 0; i < names->count && i < max_count; i++) {
        is_ordered &= i == SOURCE || !is_field_among(names->fields[i], "source src from row");
        is_ordered &= i == TARGET || !is_field_among(names->fields[i], "target dst to col column");
    }
    return is_ordered
               ? ASSAY_OK
               : assay_fail(reason, "the columns of an edge list must be the source, the target "
                                    "and the value, in that order, with no index column");
}

/* An error value such as #N/A would otherwise turn its edge into a comment. */
static inline assay_status reject_spreadsheet_error(const char *line, assay_reason *reason) {
    const size_t length = *line == '#' ? strcspn(line, " \t,;\n") : 0;
    if (length > 0 &&
        is_listed_word(line, length, "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL!")) {
        return explain_field(line, line + length, "vertex", reason);
    }
    return ASSAY_OK;
}

assay_status edges_read_header_line(const char *line, text_header *header, assay_reason *reason) {
    const char *cursor = skip_blanks(skip_byte_order_mark(line));
    const char delimiter = detect_delimiter(cursor);
    field_list list;
    split_fields(cursor, delimiter, &list);
    const char *carriage_return = cursor + strcspn(cursor, "\r\n");
    if (*carriage_return == '\r' && *skip_blanks(carriage_return) != '\n') {
        return assay_fail(reason, "lines end in a carriage return (CR) alone: use LF or CRLF");
    }
    if (list.count == 0 || strncmp(cursor, "sep=", strlen("sep=")) == 0) { /* Excel's hint. */
        return reject_spreadsheet_error(cursor, reason);
    }
    if (!header->has_column_names && list.count > TARGET && is_name(list.fields[SOURCE]) &&
        is_name(list.fields[TARGET])) {
        header->has_column_names = true;
        header->field_count = delimiter == ' ' ? 0 : list.count;
        return check_column_names(&list, delimiter, reason);
    }
    if (list.count <= TARGET || list.count > MAX_FIELD_COUNT) {
        return assay_fail(reason,
                          "the file has no %%%%MatrixMarket banner, and this line of %d field%s is "
                          "not an edge, which has 2 to %d",
                          list.count, list.count == 1 ? "" : "s", MAX_FIELD_COUNT);
    }
    header->is_edge_list = header->has_size = true;
    header->delimiter = delimiter;
    header->field_count = header->field_count ? header->field_count : list.count;
    header->is_pattern = header->field_count <= VALUE;
    return ASSAY_OK;
}

static inline assay_status parse_edge(const text_header *header, const field_list *list,
                                      text_chunk *chunk) {
    assay_reason *reason = &chunk->reason;
    if (list->count != header->field_count) {
        return assay_fail(reason,
                          "the line has %d field%s, but the first line of the edge list has %d",
                          list->count, list->count == 1 ? "" : "s", header->field_count);
    }
    int32_t source = 0;
    int32_t target = 0;
    double value = 0;
    ASSAY_TRY(parse_vertex(list->fields[SOURCE], &source, reason));
    ASSAY_TRY(parse_vertex(list->fields[TARGET], &target, reason));
    if (list->count > VALUE) {
        ASSAY_TRY(parse_field(list->fields[VALUE], "value", &value, reason));
    }
    append_entry(&chunk->entries, source, target, value);
    return ASSAY_OK;
}

void edges_parse(const text_header *header, text_chunk *chunk) {
    reset_chunk(chunk);
    for (const char *cursor = chunk->start; cursor < chunk->end && chunk->status == ASSAY_OK;) {
        field_list list = {0};
        chunk->line_count++;
        split_fields(skip_byte_order_mark(cursor), header->delimiter, &list);
        if (list.count > 0) {
            chunk->status = parse_edge(header, &list, chunk);
            cursor = list.fields[TARGET].end ? list.fields[TARGET].end : cursor;
        } else {
            chunk->status = reject_spreadsheet_error(cursor, &chunk->reason);
        }
        cursor = find_next_line(cursor);
    }
    chunk->stored_count = chunk->entries.count;
}

/* Whether the first line looks like "vertices edges" or "rows cols entries". In a short list that
 * could be chance. */
static bool starts_with_size_line(const entry_list *list) {
    enum { MIN_EDGE_COUNT = 9 };
    const int64_t edge_count = list->count - 1;
    const int32_t max_target = list->values ? list->columns[0] : list->rows[0];
    bool is_size_line = edge_count >= MIN_EDGE_COUNT &&
                        (list->values ? list->values[0] : list->columns[0]) == (double)edge_count;
    for (int64_t i = 1; is_size_line && i < list->count; i++) {
        is_size_line = list->rows[i] <= list->rows[0] && list->columns[i] <= max_target;
    }
    return is_size_line;
}

assay_status edges_renumber(assay_problem *problem, text_header *header, entry_list *list) {
    if (starts_with_size_line(list)) {
        return assay_fail(problem->reason,
                          "the first line holds the sizes of the rest, but would be read as an "
                          "edge: remove it, or add a %%%%MatrixMarket banner");
    }
    int32_t first = 1;
    int32_t last = 0;
#pragma omp parallel for reduction(min      \
                                   : first) \
    reduction(max                           \
              : last) if (list->count > PARALLEL_THRESHOLD)
    for (int64_t i = 0; i < list->count; i++) {
        const int32_t larger = list->rows[i] > list->columns[i] ? list->rows[i] : list->columns[i];
        first = list->rows[i] == 0 || list->columns[i] == 0 ? 0 : first;
        last = larger > last ? larger : last;
    }
#pragma omp parallel for if (list->count > PARALLEL_THRESHOLD)
    for (int64_t i = 0; i < list->count; i++) {
        list->rows[i] -= first;
        list->columns[i] -= first;
    }
    header->rows = header->cols = last - first + 1;
    return assay_require(problem, 2.0 * sizeof(int32_t) * header->rows);
}
