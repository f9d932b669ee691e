/* A case is an array with one assay_value per axis: the operation's parameters in table order,
 * then the swept settings by setting_id. It is computed from a mixed-radix case index. */
#ifndef MODEL_BENCHMARK_CASE_H
#define MODEL_BENCHMARK_CASE_H

#include "base/arena.h"

#include <assay/parameter.h>

/* The limit on the values of one key, and on the cases of one run. */
enum { MAX_CASES = 1000000 };

typedef LIST(assay_value) value_list;

#define UNSET_VALUE ((assay_value){.size = sizeof(assay_value)})

/* Keeps the first of the values that have the same text. */
void remove_duplicate_values(value_list *values);

/* The size of the Cartesian product of `lists`, as a double since it may overflow an integer. */
double count_combinations(const value_list *lists, size_t list_count);

/* Writes one value per list: element `index` of that product, where the last list varies fastest.
 */
void get_combination(const value_list *lists, size_t list_count, size_t index, assay_value *values);

/* A parameter or a swept setting. Where it does not apply, its only value is UNSET_VALUE. */
typedef struct case_axis {
    const assay_parameter *parameter;
    value_list values; /* Distinct, unless the axis is zipped. */
    size_t stride;     /* The difference in case index between consecutive values. Zipped axes
                        * have the same stride. */
} case_axis;

/* The index into axis->values for the case `case_index`. */
static inline size_t get_axis_value_index(const case_axis *axis, size_t case_index) {
    return case_index / axis->stride % axis->values.count;
}

#endif
