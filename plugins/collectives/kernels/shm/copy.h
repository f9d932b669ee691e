/* Copies and hints. A core keeps only about 16 cache misses in flight, and that, not bandwidth,
 * limits a copy: so these avoid misses, or start them early. */
#ifndef SHM_COPY_H
#define SHM_COPY_H

#include "node_group.h"

/* With `streaming`, whole lines bypass the cache, and so are not read before they are replaced. */
void copy_out(void *to, const void *from, int64_t bytes, bool streaming);

/* Orders such stores before any that follow. */
void copy_fence(void);

/* Whether that byte is in a cache near this core, judged by the time it takes to load. */
bool is_cached(const void *byte);

/* Prefetches the lines in exclusive state. */
static inline void prefetch_for_writing(void *start, int64_t bytes) {
    for (int64_t offset = 0; offset < bytes; offset += LINE_BYTES) {
#if defined(__x86_64__)
        /* Compilers emit this only for named processors, though all accept it. */
        __asm__("prefetchw %0" : : "m"(((const char *)start)[offset]));
#else
        __builtin_prefetch((char *)start + offset, 1);
#endif
    }
}

/* Moves the lines to the shared cache, where another core finds them sooner. Processors without
 * the instruction ignore it. */
static inline void demote_lines(const void *start, int64_t bytes) {
    for (int64_t offset = 0; offset < bytes; offset += LINE_BYTES) {
#if defined(__x86_64__)
        __asm__ volatile("cldemote %0" : : "m"(((const char *)start)[offset]) : "memory");
#else
        (void)start;
#endif
    }
}

/* Keeps later loads from starting before earlier ones have ended. */
static inline void wait_for_loads(void) {
#if defined(__x86_64__)
    __builtin_ia32_lfence();
#endif
}

#endif
