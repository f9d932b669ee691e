#include "host.h"

#include "backends/digest.h"

#include <sys/mman.h>
#include <unistd.h>

/* Below this much, asking the system what is free would cost more than the allocation. */
enum { MAX_UNCHECKED_BYTES = 64 << 20 };

/* Each allocation lies between two pages that fault, so that a kernel that runs far past its guard
 * crashes at once, under its own name, and spoils nothing. */
void *host_allocate(assay_device_context *context, uint64_t bytes) {
    const size_t page = (size_t)getpagesize();
    if (bytes > MAX_UNCHECKED_BYTES && bytes > context->services->host_bytes_free()) {
        return NULL;
    }
    char *mapping = mmap(NULL, bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) {
        return NULL;
    }
    if (mprotect(mapping + page, bytes, PROT_READ | PROT_WRITE) != 0) {
        munmap(mapping, bytes + 2 * page);
        return NULL;
    }
    madvise(mapping + page, bytes, MADV_HUGEPAGE);
    return mapping + page;
}

void host_release(assay_device_context *context, assay_span memory) {
    (void)context;
    const size_t page = (size_t)getpagesize();
    munmap((char *)memory.start - page, memory.bytes + 2 * page);
}

static uint64_t digest_words(const char *words, uint64_t begin, uint64_t end) {
    uint64_t sum = 0;
    for (uint64_t offset = begin; offset < end; offset++) {
        uint64_t word;
        memcpy(&word, words + offset * sizeof word, sizeof word);
        sum += digest_word(word, offset);
    }
    return sum;
}

static uint64_t digest_span(assay_span span) {
    enum { CHUNK_WORDS = 1 << 13 };
    const digest_parts parts = split_for_digest(span);
    const char *words = (const char *)span.start + parts.head;
    const uint64_t count = 2 * parts.pairs;
    uint64_t sum = digest_unaligned_bytes(span, parts);
    if (span.bytes < HOST_PARALLEL_BYTES) {
        return sum + digest_words(words, 0, count);
    }
#pragma omp parallel for schedule(static) reduction(+ : sum)
    for (uint64_t offset = 0; offset < count; offset += CHUNK_WORDS) {
        sum += digest_words(words, offset,
                            count - offset < CHUNK_WORDS ? count : offset + CHUNK_WORDS);
    }
    return sum;
}

void host_digest(assay_device_context *context, const assay_span *spans, int32_t count,
                 uint64_t *digests) {
    (void)context;
    for (int32_t i = 0; i < count; i++) {
        digests[i] = spans[i].bytes > 0 ? digest_span(spans[i]) : 0;
    }
}
