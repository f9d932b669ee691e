/* Which ranks share a node. Ranks may be mapped to nodes in any order and in unequal numbers. */
#ifndef COLLECTIVES_NODES_H
#define COLLECTIVES_NODES_H

#include <stdint.h>

/* Nodes are numbered in the order of their lowest ranks. */
typedef struct node_map {
    int32_t count;    /* Nodes. */
    int32_t *node_of; /* For each rank. */
    int32_t *members; /* All ranks, node after node. */
    int32_t *first;   /* Where each node starts in `members`; count + 1 entries. */
    int32_t storage[];
} node_map;

static inline int32_t get_node_size(const node_map *nodes, int32_t node) {
    return nodes->first[node + 1] - nodes->first[node];
}

static inline const int32_t *get_node_members(const node_map *nodes, int32_t node) {
    return nodes->members + nodes->first[node];
}

/* A rank's index among the members of its node. */
static inline int32_t get_local_index(const node_map *nodes, int32_t rank) {
    const int32_t *members = get_node_members(nodes, nodes->node_of[rank]);
    int32_t index = 0;
    while (members[index] != rank) {
        index++;
    }
    return index;
}

/* A node's leader: `root` on its own node, and otherwise the lowest. */
static inline int32_t get_node_leader(const node_map *nodes, int32_t node, int32_t root) {
    return nodes->node_of[root] == node ? root : get_node_members(nodes, node)[0];
}

#endif
