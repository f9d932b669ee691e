/* barrier. A schedule leaves out empty messages, so each carries one byte, whose value is ignored.
 */
#include "algorithms.h"
#include "tree.h"

static void receive_token(schedule *self, int32_t peer) {
    schedule_receive(self, peer, schedule_reserve_scratch(self, 1), 1);
}

void barrier_dissemination(schedule *self) {
    const address token = schedule_reserve_scratch(self, 1);
    for (int32_t distance = 1; distance < self->ranks; distance *= 2) {
        receive_token(self, schedule_wrap_rank(self, self->rank - distance));
        schedule_send(self, schedule_wrap_rank(self, self->rank + distance), token, 1);
        schedule_wait(self);
    }
}

void barrier_binomial(schedule *self) {
    const address token = schedule_reserve_scratch(self, 1);
    const int32_t last_child_distance = get_last_child_distance(self->rank, self->ranks);
    for (int32_t distance = last_child_distance; distance > 0; distance /= 2) {
        receive_token(self, self->rank + distance);
    }
    schedule_wait(self);
    if (self->rank > 0) {
        receive_token(self, get_tree_parent(self->rank));
        schedule_send(self, get_tree_parent(self->rank), token, 1);
        schedule_wait(self);
    }
    for (int32_t distance = last_child_distance; distance > 0; distance /= 2) {
        schedule_send(self, self->rank + distance, token, 1);
    }
}
