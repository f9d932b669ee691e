/* The entries of a matrix file: from lines of text to a list, and from that to CSR. */
#ifndef SPARSE_FORMATS_ENTRIES_H
#define SPARSE_FORMATS_ENTRIES_H

#include "sparse/formats/header.h"

/* Entries in file order, each followed by its mirrored entry. For the array format,
 * entries_assemble adds the indices and the mirrored entries. */
typedef struct entry_list {
    int32_t *rows;
    int32_t *columns;
    double *values; /* NULL for a pattern. */
    int64_t count;
} entry_list;

static inline void append_entry(entry_list *list, int32_t row, int32_t column, double value) {
    list->rows[list->count] = row;
    list->columns[list->count] = column;
    if (list->values) {
        list->values[list->count] = value;
    }
    list->count++;
}

/* The widths of the value tokens, without their signs, to detect a truncated last value. */
typedef struct value_widths {
    uint64_t earlier_mask; /* Bit w is set if a value before the last has width w; 63 means more. */
    int32_t last;          /* 0 if there is no value. */
} value_widths;

static inline void append_widths(value_widths *widths, value_widths next) {
    if (next.last > 0) {
        widths->earlier_mask |= next.earlier_mask | (uint64_t)(widths->last > 0) << widths->last;
        widths->last = next.last;
    }
}

/* A range of complete lines, parsed by one thread. */
typedef struct text_chunk {
    const char *start;
    const char *end;
    entry_list entries;   /* Needs a capacity of one entry per two bytes of text. */
    int64_t stored_count; /* Lines that held an entry. */
    int64_t line_count;   /* Lines parsed, up to and including an invalid one. */
    bool has_lower;       /* An entry was stored below the diagonal. */
    bool has_upper;       /* An entry was stored above the diagonal. */
    value_widths widths;
    const char *last_value_end; /* NULL if there is no value. */
    assay_status status;
    assay_reason reason;
} text_chunk;

assay_status entries_allocate(assay_problem *problem, allocator *require, const text_header *header,
                              double capacity, entry_list *list);

/* Changes the capacity of a list, and keeps its entries. */
assay_status entries_resize(assay_problem *problem, double capacity, entry_list *list);

void entries_free(entry_list *list);

/* An empty list that aliases the arrays of `list` from index `first`. */
entry_list entries_slice(const entry_list *list, int64_t first);

/* Copies `from` into the memory of `to`. */
void entries_copy(entry_list to, const entry_list *from);

/* Clears the results of a chunk, before it is parsed. */
void reset_chunk(text_chunk *chunk);

/* Parses a chunk of a Matrix Market file. More than `capacity` stored entries are an error. */
void entries_parse(const text_header *header, int64_t capacity, text_chunk *chunk);

/* Converts the list to CSR, freeing its arrays as early as possible. */
assay_status entries_assemble(assay_problem *problem, const text_header *header, entry_list *list,
                              matrix *result);

#endif
