#include "pieces.h"

void allgather_pieces_by_ring(schedule *self, address buffer, bool root_has_all) {
    const partition vector = {self->args->bytes, self->ranks};
    const int32_t position = get_relative_rank(self);
    for (int32_t step = 0; step < self->ranks - 1; step++) {
        const byte_range sent =
            get_piece_range(self, vector, schedule_wrap_rank(self, position - step), 1);
        const byte_range received =
            get_piece_range(self, vector, schedule_wrap_rank(self, position - step - 1), 1);
        if (!root_has_all || position > 0) {
            schedule_receive(self, get_absolute_rank(self, position - 1), buffer + received.offset,
                             received.bytes);
        }
        if (!root_has_all || position < self->ranks - 1) {
            schedule_send(self, get_absolute_rank(self, position + 1), buffer + sent.offset,
                          sent.bytes);
        }
        schedule_wait(self);
    }
}
