#include "algorithms.h"

static assay_status require_nodes(assay_reason *reason, const node_map *nodes, int32_t constraint) {
    if (constraint == ANY_NODES) {
        return ASSAY_OK;
    }
    if (nodes->count < 2) {
        return assay_skip(reason, "needs ranks on at least two nodes");
    }
    for (int32_t node = 1; node < nodes->count && constraint == MULTIPLE_EQUAL_NODES; node++) {
        if (get_node_size(nodes, node) != get_node_size(nodes, 0)) {
            return assay_skip(reason,
                              "needs the same number of ranks on every node (got %d and %d)",
                              get_node_size(nodes, 0), get_node_size(nodes, node));
        }
    }
    return ASSAY_OK;
}

assay_status algorithm_check(const algorithm *selected, int32_t rank_count, const node_map *nodes,
                             assay_reason *reason) {
    ASSAY_TRY(require_ranks(reason, rank_count, selected->ranks));
    return require_nodes(reason, nodes, selected->nodes);
}

assay_status algorithm_record(const algorithm *selected, schedule *self, assay_reason *reason) {
    const assay_collective *args = self->args;
    ASSAY_TRY(algorithm_check(selected, self->ranks, self->nodes, reason));
    self->actions.count = 0;
    self->scratch_bytes = 0;
    self->max_pending = 0;
    self->out_of_memory = false;
    const uint8_t *input = assay_collective_input(args, self->rank);
    self->input =
        input == args->send ? SEND_BUFFER : RECEIVE_BUFFER + (input - (uint8_t *)args->receive);
    selected->record(self);
    schedule_wait(self);
    self->regions[REGION_SEND] = (uint8_t *)args->send;
    self->regions[REGION_RECEIVE] = args->receive;
    return self->out_of_memory ? assay_fail(reason, "out of memory") : ASSAY_OK;
}
