/* alltoall. */
#include "algorithms.h"

static void exchange_directly(schedule *self, bool stepwise) {
    const int64_t bytes = self->args->bytes;
    address input = self->input;
    if (self->args->in_place) {
        input = schedule_reserve_scratch(self, self->args->extent);
        schedule_copy(self, input, self->input, self->args->extent);
    }
    for (int32_t step = 1; step < self->ranks; step++) {
        const int32_t to = schedule_wrap_rank(self, self->rank + step);
        const int32_t from = schedule_wrap_rank(self, self->rank - step);
        schedule_receive(self, from, RECEIVE_BUFFER + from * bytes, bytes);
        schedule_send(self, to, input + to * bytes, bytes);
        if (stepwise) {
            schedule_wait(self);
        }
    }
    schedule_copy(self, RECEIVE_BUFFER + self->rank * bytes, self->input + self->rank * bytes,
                  bytes);
}

void alltoall_all_at_once(schedule *self) {
    exchange_directly(self, false);
}

void alltoall_shifted(schedule *self) {
    exchange_directly(self, true);
}

/* Block d of `rotated` has d ranks to go in all, and makes one hop for each bit of d. */
void alltoall_bruck(schedule *self) {
    const int64_t bytes = self->args->bytes;
    const int32_t own_rank = self->rank;
    const address rotated = schedule_reserve_scratch(self, self->args->extent);
    const address outgoing = schedule_reserve_scratch(self, self->ranks / 2 * bytes);
    const address incoming = schedule_reserve_scratch(self, self->ranks / 2 * bytes);
    for (int32_t distance = 0; distance < self->ranks; distance++) {
        schedule_copy(self, rotated + distance * bytes,
                      self->input + schedule_wrap_rank(self, own_rank + distance) * bytes, bytes);
    }
    for (int32_t hop = 1; hop < self->ranks; hop *= 2) {
        int64_t packed = 0;
        for (int32_t distance = hop; distance < self->ranks; distance = (distance + 1) | hop) {
            schedule_copy(self, outgoing + packed, rotated + distance * bytes, bytes);
            schedule_copy_after_wait(self, rotated + distance * bytes, incoming + packed, bytes);
            packed += bytes;
        }
        schedule_receive(self, schedule_wrap_rank(self, own_rank - hop), incoming, packed);
        schedule_send(self, schedule_wrap_rank(self, own_rank + hop), outgoing, packed);
        schedule_wait(self);
    }
    for (int32_t distance = 0; distance < self->ranks; distance++) {
        schedule_copy(self, RECEIVE_BUFFER + schedule_wrap_rank(self, own_rank - distance) * bytes,
                      rotated + distance * bytes, bytes);
    }
}
