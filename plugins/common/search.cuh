/* Binary searches by one thread. */
#ifndef COMMON_SEARCH_CUH
#define COMMON_SEARCH_CUH

#include <stdint.h>

/* The first index from `low` to `high` - 1 where `reached` holds, as it does from there on; else
 * `high`. */
template <typename Predicate>
__device__ int32_t first_where(int32_t low, int32_t high, Predicate reached) {
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if (reached(middle)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

/* The first index below `count` whose item is at least `value`, or `count`. Items ascend. */
__device__ inline int32_t first_at_least(const int32_t *items, int32_t count, int64_t value) {
    return first_where(0, count, [=](int32_t index) { return items[index] >= value; });
}

/* The last of `count` groups that starts at or before `item`, such as the row of an entry. */
__device__ inline int32_t group_of(const int32_t *starts, int32_t count, int64_t item) {
    return first_at_least(starts, count, item + 1) - 1;
}

#endif
