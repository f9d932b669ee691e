#include "schedule.h"

#include <stdlib.h>

static void append_action(schedule *self, action_list *list, action next) {
    if (list->items == NULL || list->count == list->capacity) {
        const int64_t capacity = 2 * list->capacity + 16;
        action *items = realloc(list->items, (size_t)capacity * sizeof *items);
        if (items == NULL) {
            self->out_of_memory = true;
            return;
        }
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = next;
}

static void append_transfer(schedule *self, action next) {
    if (next.bytes > 0) {
        append_action(self, &self->actions, next);
        if (++self->pending_count > self->max_pending) {
            self->max_pending = self->pending_count;
        }
    }
}

void schedule_send(schedule *self, int32_t peer, address from, int64_t bytes) {
    append_transfer(self, (action){ACTION_SEND, peer, .from = from, .bytes = bytes});
}

void schedule_receive(schedule *self, int32_t peer, address to, int64_t bytes) {
    append_transfer(self, (action){ACTION_RECEIVE, peer, .to = to, .bytes = bytes});
}

void schedule_wait(schedule *self) {
    if (self->pending_count > 0) {
        append_action(self, &self->actions, (action){.kind = ACTION_WAIT});
    }
    self->pending_count = 0;
    for (int64_t i = 0; i < self->after_wait.count; i++) {
        append_action(self, &self->actions, self->after_wait.items[i]);
    }
    self->after_wait.count = 0;
}

/* A copy between two regions that continues the previous one is merged with it. */
static void append_copy(schedule *self, action_list *list, address to, address from,
                        int64_t bytes) {
    action *last = list->count > 0 ? &list->items[list->count - 1] : NULL;
    if (bytes == 0 || to == from) {
        return;
    }
    if (last != NULL && last->kind == ACTION_COPY && to / REGION_BYTES != from / REGION_BYTES &&
        last->to + last->bytes == to && last->from + last->bytes == from) {
        last->bytes += bytes;
    } else {
        append_action(self, list, (action){ACTION_COPY, .to = to, .from = from, .bytes = bytes});
    }
}

void schedule_copy(schedule *self, address to, address from, int64_t bytes) {
    append_copy(self, &self->actions, to, from, bytes);
}

void schedule_copy_after_wait(schedule *self, address to, address from, int64_t bytes) {
    append_copy(self, &self->after_wait, to, from, bytes);
}

void schedule_combine(schedule *self, address to, address from, address with, int64_t bytes) {
    if (bytes > 0) {
        append_action(
            self, &self->actions,
            (action){ACTION_COMBINE, .to = to, .from = from, .with = with, .bytes = bytes});
    }
}

address schedule_reserve_scratch(schedule *self, int64_t bytes) {
    const int64_t alignment = 256;
    const address start = SCRATCH + self->scratch_bytes;
    self->scratch_bytes += (bytes + alignment - 1) / alignment * alignment;
    return start;
}

void schedule_free(schedule *self) {
    free(self->actions.items);
    free(self->after_wait.items);
}
