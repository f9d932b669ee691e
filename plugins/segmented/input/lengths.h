/* The lengths of a case's segments, from a generator or from a text file. */
#ifndef SEGMENTED_INPUT_LENGTHS_H
#define SEGMENTED_INPUT_LENGTHS_H

#include <assay/plugin.h>

/* Offsets are 32-bit, and there is one more of them than there are segments. */
enum { MAX_ITEM_COUNT = INT32_MAX, MAX_SEGMENT_COUNT = INT32_MAX - 1 };

/* A zeroed list is empty. Its owner frees `lengths`, also after a failure. */
typedef struct length_list {
    int32_t *lengths;
    int64_t count;
} length_list;

/* Indices into `length_generators`. */
enum {
    LENGTHS_FIXED,
    LENGTHS_EQUAL,
    LENGTHS_UNIFORM,
    LENGTHS_PARETO,
    LENGTHS_LOGNORMAL,
    LENGTHS_HOLLOW,
    LENGTHS_LIST,
    LENGTHS_RAMP,
    LENGTHS_POWERS
};

/* Runs the generator that the parameter `lengths` names. The result depends on the seed, and not on
 * the number of threads. */
assay_status lengths_generate(assay_problem *problem, length_list *list);

/* Reads a text file of lengths. `name` identifies it in error messages. */
assay_status lengths_read(FILE *file, const char *name, length_list *list, assay_reason *reason);

#endif
