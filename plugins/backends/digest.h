/* The digest that the backends compute of memory: a sum of mixed words, so that it can be computed
 * in any order. For each position the mix is a bijection, so a change to a single word always
 * shows. */
#ifndef BACKENDS_DIGEST_H
#define BACKENDS_DIGEST_H

#include <assay/backend.h>

#define DIGEST_FUNCTION ASSAY_HOST_DEVICE static inline

enum { DIGEST_ALIGNMENT = 16 };

/* A span as unaligned bytes, aligned pairs of words, and unaligned bytes again. */
typedef struct digest_parts {
    uint64_t head;
    uint64_t pairs;
    uint64_t tail;
} digest_parts;

DIGEST_FUNCTION digest_parts split_for_digest(assay_span span) {
    const uint64_t unaligned_bytes = (0 - (uintptr_t)span.start) % DIGEST_ALIGNMENT;
    const uint64_t head = unaligned_bytes < span.bytes ? unaligned_bytes : span.bytes;
    const digest_parts parts = {head, (span.bytes - head) / DIGEST_ALIGNMENT,
                                (span.bytes - head) % DIGEST_ALIGNMENT};
    return parts;
}

DIGEST_FUNCTION uint64_t digest_word(uint64_t word, uint64_t position) {
    uint64_t mixed = word + position * 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 32U) * 0xD6E8FEB86659FD93U;
    return mixed ^ mixed >> 32U;
}

DIGEST_FUNCTION uint64_t digest_unaligned_bytes(assay_span span, digest_parts parts) {
    uint64_t sum = 0;
    for (uint64_t i = 0; i < parts.head + parts.tail; i++) {
        const uint64_t offset = i < parts.head ? i : i + parts.pairs * DIGEST_ALIGNMENT;
        sum += digest_word(((const uint8_t *)span.start)[offset], ~offset);
    }
    return sum;
}

#endif
