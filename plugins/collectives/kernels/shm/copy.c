#include "copy.h"

#if defined(__x86_64__)
#include <x86intrin.h>

/* Wider vectors are no faster: the stores are joined into lines either way. */
static void stream_lines(char *to, const char *from, int64_t bytes) {
    for (int64_t offset = 0; offset < bytes; offset += LINE_BYTES) {
        const __m128i *in = (const void *)(from + offset);
        __m128i *out = (void *)(to + offset);
#pragma GCC unroll 4
        for (size_t part = 0; part < LINE_BYTES / sizeof *in; part++) {
            _mm_stream_si128(out + part, _mm_loadu_si128(in + part));
        }
    }
}

void copy_fence(void) {
    _mm_sfence();
}

/* The limit, in ticks, lies between a hit in the second-level cache and a trip to memory. A wrong
 * answer costs only speed. */
bool is_cached(const void *byte) {
    const uint64_t max_hit_ticks = 150;
    _mm_lfence();
    const uint64_t start = __rdtsc();
    _mm_lfence();
    (void)*(const volatile char *)byte;
    _mm_lfence();
    return __rdtsc() - start <= max_hit_ticks;
}
#else
/* Other processors use ordinary stores throughout. */
static void stream_lines(char *to, const char *from, int64_t bytes) {
    memcpy(to, from, (size_t)bytes);
}

void copy_fence(void) {
}

bool is_cached(const void *byte) {
    (void)byte;
    return true;
}
#endif

void copy_out(void *to, const void *from, int64_t bytes, bool streaming) {
    const int64_t head = (int64_t)(-(uintptr_t)to % LINE_BYTES);
    if (!streaming || bytes < head + LINE_BYTES) {
        memcpy(to, from, (size_t)bytes);
        return;
    }
    const int64_t end = head + (bytes - head) / LINE_BYTES * LINE_BYTES;
    memcpy(to, from, (size_t)head);
    stream_lines((char *)to + head, (const char *)from + head, end - head);
    memcpy((char *)to + end, (const char *)from + end, (size_t)(bytes - end));
}
