/* Allocation-free operations on index arrays, shared with the CPU implementations. */
#ifndef SPARSE_MATRIX_INDICES_H
#define SPARSE_MATRIX_INDICES_H

#include "common/parallel.h"

#include <stdint.h>
#include <string.h>

/* Copies one element of 2, 4 or 8 bytes. */
static inline void copy_element(void *to, int32_t to_index, const void *from, int32_t from_index,
                                size_t size) {
    if (size == sizeof(uint32_t)) {
        memcpy((uint32_t *)to + to_index, (const uint32_t *)from + from_index, sizeof(uint32_t));
    } else if (size == sizeof(uint16_t)) {
        memcpy((uint16_t *)to + to_index, (const uint16_t *)from + from_index, sizeof(uint16_t));
    } else {
        memcpy((uint64_t *)to + to_index, (const uint64_t *)from + from_index, sizeof(uint64_t));
    }
}

/* Converts the lengths in offsets[1..count] to offsets. Returns their sum, which may exceed
 * int32_t. */
int64_t lengths_to_offsets(int32_t *offsets, int32_t count);

/* Writes the row index of each entry. */
void expand_offsets(const int32_t *offsets, int32_t rows, int32_t *row_indices);

/* As expand_offsets, for the calling thread's partition only. */
void expand_thread_offsets(const int32_t *offsets, int32_t rows, int32_t *row_indices);

/* A stable counting sort of `count` keys from 0..groups-1. Sets offsets[0..groups], and `order`:
 * the key that belongs at position i is keys[order[i]]. `cursors` is scratch memory for `groups`
 * indices. */
void group_by_key(const int32_t *keys, int32_t count, int32_t groups, int32_t *offsets,
                  int32_t *cursors, int32_t *order);

/* to[i] = from[order[i]], for elements of 2, 4 or 8 bytes. */
void gather_elements(void *to, const void *from, size_t size, const int32_t *order, int32_t count);

#endif
