/* Arranges rows into benchmarks, cases and series: the structure that plot, report and compare
 * work on. */
#ifndef ANALYSIS_GROUPING_H
#define ANALYSIS_GROUPING_H

#include "analysis/case_ranking.h"
#include "analysis/result_filter.h"
#include "base/string_map.h"
#include "model/metrics.h"
#include "store/sample_reader.h"

/* What a row's speed-up is relative to. All strings are "" if it has none. */
typedef struct baseline_identity {
    const char *key;     /* Speed-ups may be averaged only if their keys are equal. */
    const char *label;   /* "cub.segmented", or "the fastest of a, b". */
    const char *variant; /* The variant that was the baseline in this case. */
} baseline_identity;

/* A row with its position in the grouping. */
typedef struct data_point {
    const result_row *row;
    size_t variant; /* An index into grouped_results.variants. */
    size_t series;  /* An index into result_group.series. */
    baseline_identity baseline;
} data_point;

typedef LIST(data_point *) point_list;

/* A parameter that varies within one benchmark. */
typedef struct case_parameter {
    const char *name;
    string_list values; /* Distinct: ascending if numeric, otherwise in order of appearance. */
    string_list labels; /* One for each value. */
    double *numbers;    /* NULL unless every value is a number. */
    bool is_dependent;  /* The other parameters determine it, as with zipped lists. */
} case_parameter;

typedef struct result_case {
    size_t *value_indices; /* For each swept parameter, an index into its values. */
    point_list points;
} result_case;

/* One variant from one file. */
typedef struct result_series {
    size_t variant;
    size_t file;
    size_t repetition;     /* From 0, where a file has the same row several times. */
    size_t implementation; /* An index into result_group.implementations. */
    size_t order;          /* The index of the first `order` pattern that it matches. */
    const char *name;
    const char *label;   /* The name, with the file's label if the group spans several files. */
    const char *setting; /* "lanes=4", or "" if no tunable varies. */
} result_series;

/* A bit for each of result_group.swept. */
typedef uint64_t parameter_mask;
#define ALL_PARAMETERS UINT64_MAX

/* The rows of one benchmark. */
typedef struct result_group {
    const char *name, *op;
    const struct grouped_results *results;
    point_list points;
    LIST(case_parameter) swept; /* The best x axis is first. */
    string_list constants;      /* "dtype=f64". */
    LIST(result_case) cases;
    LIST(result_series) series;  /* Sorted by variant, then repetition, then file. */
    string_list implementations; /* Labels. Series that differ only in their setting share one. */
} result_group;

typedef struct grouped_results {
    const result_set *set;
    string_list file_labels; /* One for each of set->files. */
    point_list points;       /* One for each of set->rows, whether the filter accepts it or not. */
    string_map variants;     /* "cuda.vector lanes=4". */
    string_list renames;     /* "OLD=NEW". */
    sample_list *samples;    /* One for each of `points`; NULL unless samples were read. */
    LIST(result_group) groups;
    string_list warnings;
} grouped_results;

typedef struct grouping_options {
    result_filter filter;
    string_list file_labels; /* For the first files; the others are named after their paths. */
    const char *x_column;    /* If set, the first parameter. Rows without a value are dropped. */
    string_list baselines;   /* Globs. If any, speed-ups are over the fastest match in each case. */
    string_list order;       /* Globs for the series that come first. */
    string_list renames;     /* "OLD=NEW", where OLD is an implementation or a variant. */
} grouping_options;

/* `results` must not move afterwards. It has no groups if no row is accepted. */
void group_results(memory_arena *arena, const result_set *set, const grouping_options *options,
                   grouped_results *results);

/* The case's point in that series, or NULL. */
const data_point *find_series_point(const result_case *item, size_t series);

/* The case's timed point with the lowest median, or NULL. */
const data_point *find_fastest_point(const result_case *item);

/* Whether `point` is timed and its confidence interval overlaps that of `fastest`. */
bool is_tied_with(const data_point *point, const data_point *fastest);

/* The case's fastest point of that implementation; else a failed one; else any; else NULL. */
const data_point *find_best_setting(const result_group *group, const result_case *item,
                                    size_t implementation);

/* Empty if none were read. */
sample_list get_point_samples(const grouped_results *results, const data_point *point);

/* The cell of any column as a number, or NaN. */
double get_point_number(const data_point *point, const char *column);

/* The swept parameter of that name, ignoring case, or NULL. */
const case_parameter *find_swept_parameter(const result_group *group, const char *name);

/* 0 if `parameter` is NULL. */
parameter_mask get_parameter_bit(const result_group *group, const case_parameter *parameter);

bool has_failed_point(const point_list *points);

/* The index of the case's value of `parameter`, which is one of group->swept. */
size_t get_value_index(const result_group *group, const result_case *item,
                       const case_parameter *parameter);

/* "ex40, dtype=f32". */
const char *format_case_label(memory_arena *arena, const result_group *group,
                              const result_case *item);

/* The same without the `omitted` parameters and, if there are any, without dependent ones. */
const char *format_partial_case_label(memory_arena *arena, const result_group *group,
                                      const result_case *item, parameter_mask omitted);

/* "large (spmv)", or "gather" if the benchmark is named after its operation. */
const char *format_group_title(memory_arena *arena, const result_group *group);

static inline bool is_timed(const data_point *point) {
    return result_row_has_timing(point->row);
}

static inline bool is_failed(const data_point *point) {
    return is_failure_status(point->row->status);
}

static inline bool is_skipped(const data_point *point) {
    return point->row->status == ROW_SKIPPED;
}

static inline bool is_better_point(const data_point *point, const data_point *other) {
    return compare_row_times(point->row, other->row) < 0;
}

/* What to display in place of the time of a point that has none. */
static inline const char *get_point_status(const data_point *point) {
    return point->row->status == ROW_OK ? "not timed" : get_row_status_name(point->row->status);
}

#endif
