/* The fastest verified setting of each implementation that has tunables or defines. */
#ifndef ANALYSIS_BEST_SETTINGS_H
#define ANALYSIS_BEST_SETTINGS_H

#include "model/result_row.h"

typedef struct case_choice {
    const result_row *best;
    const result_row *overall; /* The row of the overall setting in this case, or NULL. */
} case_choice;

/* Of one implementation in one benchmark. A setting that failed in any case is never chosen. */
typedef struct setting_choice {
    const result_row *first_row;
    string_list setting_columns;
    string_list case_columns;
    LIST(case_choice) cases; /* Those in which a setting that never failed has a time. */
    /* A row of the setting with the least geometric mean time, among those with a time in all
     * `cases`; NULL if there is none. */
    const result_row *overall;
    double overall_slowdown; /* Its geometric mean against each case's best. */
} setting_choice;

typedef LIST(setting_choice) setting_choice_list;

setting_choice_list choose_settings(memory_arena *arena, const result_row_list *rows);

#endif
