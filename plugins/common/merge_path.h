/* Merge-path partitioning of groups of items, such as CSR rows or segments. Each item and each
 * group end is one step, so ranges of equal step count have equal work for any group lengths. */
#ifndef COMMON_MERGE_PATH_H
#define COMMON_MERGE_PATH_H

#include <stdint.h>

/* Returns how many of the `count` groups end within the first `steps` steps. */
static inline int32_t merge_path_search(const int32_t *offsets, int32_t count, int64_t steps) {
    int32_t low = 0;
    int32_t high = count;
    while (low < high) {
        const int32_t group = low + (high - low) / 2;
        if ((int64_t)offsets[group + 1] + group < steps) {
            low = group + 1;
        } else {
            high = group;
        }
    }
    return low;
}

#endif
