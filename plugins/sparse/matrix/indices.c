#include "sparse/matrix/indices.h"

#include "sparse/matrix/partition.h"

int64_t lengths_to_offsets(int32_t *offsets, int32_t count) {
    int64_t total = 0;
    offsets[0] = 0;
    for (int32_t i = 1; i <= count; i++) {
        total += offsets[i];
        offsets[i] = (int32_t)total;
    }
    return total;
}

void expand_thread_offsets(const int32_t *offsets, int32_t rows, int32_t *row_indices) {
    const row_partition partition = get_thread_partition(offsets, rows);
    int32_t first = partition.entries.first;
    for (int32_t row = partition.rows.first; first < partition.entries.end; row++) {
        const int32_t end = row < partition.rows.end ? offsets[row + 1] : partition.entries.end;
        for (int32_t i = first; i < end; i++) {
            row_indices[i] = row;
        }
        first = end;
    }
}

void expand_offsets(const int32_t *offsets, int32_t rows, int32_t *row_indices) {
#pragma omp parallel if (offsets[rows] > PARALLEL_THRESHOLD)
    expand_thread_offsets(offsets, rows, row_indices);
}

/* Branchless compaction of the positions in `block` whose key is in `owned`. Returns their count.
 */
static int32_t select_owned_keys(const int32_t *keys, range block, range owned, int32_t *selected) {
    int32_t count = 0;
    for (int32_t i = block.first; i < block.end; i++) {
        selected[count] = i;
        count += range_contains(owned, keys[i]);
    }
    return count;
}

/* For each key in `owned`, in order: increments its cursor and, if `order` is not NULL, stores the
 * key's position at the cursor's previous value. */
static void count_owned_keys(const int32_t *keys, int32_t count, range owned, int32_t *cursors,
                             int32_t *order) {
    enum { BLOCK = 1024 };
    int32_t selected[BLOCK];
    for (range block = {0, 0}; block.end < count; block.first = block.end) {
        block.end += count - block.end < BLOCK ? count - block.end : BLOCK;
        const int32_t selected_count = select_owned_keys(keys, block, owned, selected);
        for (int32_t i = 0; i < selected_count; i++) {
            const int32_t position = cursors[keys[selected[i]]]++;
            if (order) {
                order[position] = selected[i];
            }
        }
    }
}

/* Every thread reads all keys and handles those of its own groups. The reading is cheap beside the
 * scattered writes, which then need no atomics and keep their order. */
void group_by_key(const int32_t *keys, int32_t count, int32_t groups, int32_t *offsets,
                  int32_t *cursors, int32_t *order) {
#pragma omp parallel if (count > PARALLEL_THRESHOLD)
    {
        range owned = get_thread_range(groups);
        memset(offsets + 1 + owned.first, 0, sizeof(int32_t) * (owned.end - owned.first));
        count_owned_keys(keys, count, owned, offsets + 1, NULL);
#pragma omp barrier
#pragma omp single
        lengths_to_offsets(offsets, groups);

        owned = get_thread_rows(offsets, groups);
        memcpy(cursors + owned.first, offsets + owned.first,
               sizeof(int32_t) * (owned.end - owned.first));
        count_owned_keys(keys, count, owned, cursors, order);
    }
}

void gather_elements(void *to, const void *from, size_t size, const int32_t *order, int32_t count) {
#pragma omp parallel for if (count > PARALLEL_THRESHOLD)
    for (int32_t i = 0; i < count; i++) {
        copy_element(to, i, from, order[i], size);
    }
}
