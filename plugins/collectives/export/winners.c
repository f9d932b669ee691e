#include "winners.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { ROWS_DESCRIPTOR = 3 };

_Noreturn void exit_with_message(const char *message) {
    (void)fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static void *resize_array(void *array, size_t count, size_t element_bytes) {
    void *resized = reallocarray(array, count + 1, element_bytes);
    if (resized == NULL) {
        exit_with_message("out of memory");
    }
    return resized;
}

/* What follows `prefix` in `field`, or NULL. */
static const char *skip_prefix(const char *field, const char *prefix) {
    return strncasecmp(field, prefix, strlen(prefix)) == 0 ? field + strlen(prefix) : NULL;
}

/* Returns -1 unless `text` is a number from 0 to 2^50. */
static int64_t parse_count(const char *text) {
    char *end = NULL;
    const double number = strtod(text, &end);
    return *end == '\0' && number >= 0 && number <= 0x1p50 ? (int64_t)number : -1;
}

static void parse_field(measured_row *row, const char *field) {
    const char *value = strchr(field, '=') != NULL ? strchr(field, '=') + 1 : "";
    if (skip_prefix(field, "op=")) {
        row->op = value;
    } else if (skip_prefix(field, "impl=")) {
        row->impl = value;
    } else if (skip_prefix(field, "status=")) {
        row->has_failed = strcmp(value, "ok") != 0 && strcmp(value, "skipped") != 0;
    } else if (skip_prefix(field, "case=")) {
        row->case_index = parse_count(value);
    } else if (skip_prefix(field, "median_us=")) {
        row->median_us = strtod(value, NULL);
    } else if (skip_prefix(field, "column.ranks=")) {
        row->rank_count = parse_count(value);
    } else if (skip_prefix(field, "column.bytes=")) {
        row->bytes = parse_count(value);
    } else if (skip_prefix(field, "tunable.")) {
        row->tunable = skip_prefix(field, "tunable.");
    }
}

const row_table *read_rows(void) {
    static row_table table;
    static char *text;
    size_t capacity = 0;
    FILE *file = fdopen(ROWS_DESCRIPTOR, "r");
    if (file == NULL) {
        exit_with_message("descriptor 3 is not open; run this program through assay export");
    }
    char *remaining = getdelim(&text, &capacity, '\0', file) > 0 ? text : NULL;
    (void)fclose(file);
    while (remaining != NULL) {
        measured_row row = {"", "", "", .bytes = -1};
        for (char *line = strsep(&remaining, "\n"); line != NULL;) {
            parse_field(&row, strsep(&line, "\t"));
        }
        table.rows = resize_array(table.rows, table.count, sizeof row);
        table.rows[table.count++] = row;
    }
    return &table;
}

static int compare_variants(const measured_row *a, const measured_row *b) {
    const int order = strcmp(a->impl, b->impl);
    return order != 0 ? order : strcmp(a->tunable, b->tunable);
}

static int compare_numbers(double a, double b) {
    return (a > b) - (a < b);
}

static int compare_rows(const void *left, const void *right) {
    const measured_row *a = left;
    const measured_row *b = right;
    const int orders[] = {compare_numbers((double)a->rank_count, (double)b->rank_count),
                          compare_numbers((double)a->bytes, (double)b->bytes),
                          compare_variants(a, b),
                          compare_numbers((double)a->case_index, (double)b->case_index),
                          compare_numbers(a->median_us, b->median_us)};
    size_t key = 0;
    while (orders[key] == 0 && key + 1 < sizeof orders / sizeof *orders) {
        key++;
    }
    return orders[key];
}

static bool has_failed_case(const row_table *table, const measured_row *variant) {
    for (const measured_row *row = table->rows; row < table->rows + table->count; row++) {
        if (row->has_failed && strcmp(row->op, variant->op) == 0 &&
            compare_variants(row, variant) == 0) {
            return true;
        }
    }
    return false;
}

/* Sorted copies of the rows that can win. */
static row_table collect_candidates(const row_table *table, winner_query query) {
    row_table candidates = {resize_array(NULL, table->count, sizeof(measured_row)), 0};
    for (const measured_row *row = table->rows; row < table->rows + table->count; row++) {
        if (row->median_us > 0 && row->rank_count > 1 && (row->bytes >= 0 || query.ignores_size) &&
            strcmp(row->op, query.op) == 0 && query.is_candidate(row->impl, query.context) &&
            !has_failed_case(table, row)) {
            candidates.rows[candidates.count] = *row;
            candidates.rows[candidates.count++].bytes = query.ignores_size ? 0 : row->bytes;
        }
    }
    qsort(candidates.rows, candidates.count, sizeof(measured_row), compare_rows);
    return candidates;
}

/* The rows have one rank count and size. Of repeated rows, the fastest counts. */
static const measured_row *select_fastest(const measured_row *first, const measured_row *end) {
    const measured_row *best = first;
    size_t best_case_count = 0;
    double best_log_sum = 0;
    for (const measured_row *variant = first, *row = first; variant < end; variant = row) {
        size_t case_count = 0;
        double log_sum = 0;
        for (; row < end && compare_variants(row, variant) == 0; row++) {
            if (row == variant || row->case_index != row[-1].case_index) {
                case_count++;
                log_sum += log(row->median_us);
            }
        }
        if (case_count > best_case_count ||
            (case_count == best_case_count && log_sum < best_log_sum)) {
            best = variant;
            best_case_count = case_count;
            best_log_sum = log_sum;
        }
    }
    return best;
}

winner_list select_winners(const row_table *table, winner_query query) {
    const row_table candidates = collect_candidates(table, query);
    const measured_row *end = candidates.rows + candidates.count;
    winner_list winners = {resize_array(NULL, candidates.count, sizeof(winner)), 0};
    for (const measured_row *first = candidates.rows, *next = first; first < end; first = next) {
        while (next < end && next->rank_count == first->rank_count && next->bytes == first->bytes) {
            next++;
        }
        const measured_row *fastest = select_fastest(first, next);
        if (winners.count == 0 || first[-1].rank_count != first->rank_count) {
            winners.items[winners.count++] = (winner){*fastest, 0};
        } else if (compare_variants(fastest, &winners.items[winners.count - 1].row) != 0) {
            const double boundary = sqrt((double)first[-1].bytes * (double)first->bytes);
            winners.items[winners.count++] = (winner){*fastest, (int64_t)fmax(ceil(boundary), 1)};
        }
    }
    free(candidates.rows);
    return winners;
}
