/* The fastest variant of a collective for each rank count and size, from the rows that `assay
 * export` passes to an exporter. Errors end the process with a message. */
#ifndef EXPORT_WINNERS_H
#define EXPORT_WINNERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct measured_row {
    const char *op;
    const char *impl;
    const char *tunable; /* "segment=8192", or "". */
    bool has_failed;
    int64_t rank_count;
    int64_t bytes; /* -1 if the row has none. */
    int64_t case_index;
    double median_us; /* 0 if the row is not timed. */
} measured_row;

typedef struct row_table {
    measured_row *rows;
    size_t count;
} row_table;

/* A variant, and the block size from which it is used. */
typedef struct winner {
    measured_row row;
    int64_t min_bytes;
} winner;

typedef struct winner_list {
    winner *items; /* By rank count, then by size. Each rank count starts at 0 bytes. */
    size_t count;
} winner_list;

typedef struct winner_query {
    const char *op;
    bool (*is_candidate)(const char *impl, const void *context);
    const void *context;
    bool ignores_size; /* One winner for each rank count. */
} winner_query;

/* Reads descriptor 3. The table lasts as long as the process. */
const row_table *read_rows(void);

/* A variant that failed in any case of the operation never wins. Among several cases of one size,
 * the winner has the lowest geometric mean time of those timed in the most cases. A change of
 * winner lies at the geometric mean of two measured sizes. The caller frees `items`. */
winner_list select_winners(const row_table *table, winner_query query);

_Noreturn void exit_with_message(const char *message);

#endif
