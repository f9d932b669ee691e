/* The order in which a table shows the rows of one case. */
#ifndef ANALYSIS_CASE_RANKING_H
#define ANALYSIS_CASE_RANKING_H

#include "model/result_row.h"

typedef struct ranked_row {
    const result_row *row;
    size_t index;      /* In the case. */
    size_t best_index; /* That of its implementation's best row. */
    const result_row *best;
    bool is_further_setting; /* It follows a better setting of the same implementation. */
} ranked_row;

/* If any implementation has several settings and any row a timing: the implementations by their
 * best setting, each followed by its other settings. Otherwise the rows in their own order. */
ranked_row *rank_case_rows(memory_arena *arena, const result_row_list *rows);

/* Negative if `first` is better. A lower time is better than a higher one, a time than none, and
 * anything than a skip. */
int compare_row_times(const result_row *first, const result_row *second);

#endif
