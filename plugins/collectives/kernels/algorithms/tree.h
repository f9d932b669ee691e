/* The binomial tree over positions 0..count-1. A position's subtree is a range of positions that
 * starts with itself, and its children lie 1, 2, 4 and so on positions further, within that range.
 */
#ifndef ALGORITHMS_TREE_H
#define ALGORITHMS_TREE_H

#include "collectives/kernels/ranks.h"

/* Of any position but 0. */
static inline int32_t get_tree_parent(int32_t position) {
    return position & (position - 1);
}

/* Positions in the subtree. */
static inline int32_t get_subtree_size(int32_t position, int32_t count) {
    const int32_t full = position & -position;
    return position == 0 || position + full > count ? count - position : full;
}

/* How far away the last child is, or 0 for a leaf. Halving it gives the other children. */
static inline int32_t get_last_child_distance(int32_t position, int32_t count) {
    const int32_t size = get_subtree_size(position, count);
    return size > 1 ? floor_to_power_of_two(size - 1) : 0;
}

#endif
