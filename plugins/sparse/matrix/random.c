#include "sparse/matrix/random.h"

#include "sparse/matrix/sort.h"

/* Up to this ratio of candidates to members, a linear scan is faster than sorting. */
enum { MAX_SCAN_RATIO = 8 };

/* Selection sampling: accepts each candidate with probability (members needed) / (candidates left).
 */
static void select_in_order(random_stream random, range window, int32_t forced, int32_t count,
                            int32_t *members) {
    int32_t reserved = range_contains(window, forced);
    int32_t selected_count = 0;
    for (int32_t candidate = window.first; selected_count < count; candidate++) {
        members[selected_count] = candidate;
        if (candidate == forced) {
            reserved = 0;
            selected_count++;
        } else {
            const int32_t remaining_count = window.end - candidate - reserved;
            selected_count +=
                random_next_below(&random, remaining_count) < count - selected_count - reserved;
        }
    }
}

bool random_draw_subset(random_stream random, range window, int32_t forced, int32_t count,
                        int32_t *members) {
    const int32_t width = window.end - window.first;
    if (count == 0 || width / MAX_SCAN_RATIO <= count) {
        select_in_order(random, window, forced, count, members);
        return true;
    }
    members[0] = forced;
    int32_t distinct = range_contains(window, forced);
    while (distinct < count) {
        for (int32_t i = distinct; i < count; i++) {
            members[i] = window.first + (int32_t)random_next_below(&random, width);
        }
        if (!sort_row(members, NULL, 0, count)) {
            return false;
        }
        distinct = merge_duplicates(members, NULL, count);
    }
    return true;
}
