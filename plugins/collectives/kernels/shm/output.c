/* Chooses in each call how the output is written. Ordinary stores first fetch each line that is not
 * cached, which halves the speed of a copy. Streaming stores do not, but they would evict an
 * output that the caller is keeping in its cache. */
#include "copy.h"
#include "plan.h"

enum {
    MIN_STREAMED_PIECE_BYTES = 256, /* A shorter one is mostly partial lines. */
    MAX_PREFETCH_BYTES = 4 << 10,   /* This much arrives while the rank waits for the others. */
    MIN_ALWAYS_STREAMED_BYTES = 2 << 20, /* No core's own caches keep this much. */
};

/* Lines that two blocks share are written by ordinary stores, which stall the later ones. */
static void prefetch_edges(const plan *self) {
    for (int32_t source = self->first_source; source < self->end_source; source++) {
        uint8_t *block = plan_get_destination(self, source);
        uint8_t *end = block + self->args.counts[source];
        prefetch_for_writing(block, (uintptr_t)block % LINE_BYTES != 0);
        prefetch_for_writing(end, (uintptr_t)end % LINE_BYTES != 0);
    }
}

/* A byte near the middle of the output. It lies within a block, since gaps may be unmapped. */
static const uint8_t *get_output_sample(const plan *self) {
    if (self->args.operation != ASSAY_ALLGATHERV) {
        return self->output + self->output_bytes / 2;
    }
    int64_t offset = self->output_bytes / 2;
    int32_t source = 0;
    while (offset >= self->args.counts[source]) {
        offset -= self->args.counts[source++];
    }
    return plan_get_destination(self, source) + offset;
}

bool should_stream_output(const plan *self, int64_t piece) {
    if (!self->receives || self->output_bytes <= MAX_PREFETCH_BYTES ||
        piece < MIN_STREAMED_PIECE_BYTES) {
        return false;
    }
    __builtin_prefetch(self->input); /* So that its miss overlaps the one in the test. */
    return self->output_bytes >= MIN_ALWAYS_STREAMED_BYTES || !is_cached(get_output_sample(self));
}

void prefetch_output(const plan *self, bool streaming) {
    if (streaming) {
        prefetch_edges(self);
    } else if (self->receives) {
        prefetch_for_writing(self->output, get_minimum(self->output_bytes, MAX_PREFETCH_BYTES));
    }
}
