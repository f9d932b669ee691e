/* The values of the parameter `keys`: distributions that expose errors or slow paths in sorts. */
#ifndef SORT_OPS_PATTERNS_H
#define SORT_OPS_PATTERNS_H

#include <assay/base.h>

#define KEY_PATTERNS "random, equal, sorted, reversed, few, skewed, special"

/* In the order of KEY_PATTERNS. */
typedef enum key_pattern {
    KEYS_RANDOM,   /* The harness's random values. */
    KEYS_EQUAL,    /* One value. */
    KEYS_SORTED,   /* Ascending through the whole buffer, from negative to positive. */
    KEYS_REVERSED, /* Descending likewise. */
    KEYS_FEW,      /* Integers from -15 to 15. */
    KEYS_SKEWED,   /* Concentrated near zero, with rare values many orders of magnitude larger. */
    KEYS_SPECIAL   /* Half are zeros, infinities, and the extreme magnitudes of either sign. */
} key_pattern;

/* Transforms `count` random values from assay_fill into the pattern, in place. */
void apply_key_pattern(key_pattern pattern, assay_type type, void *keys, int32_t count);

#endif
