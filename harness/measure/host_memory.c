#include "measure/host_memory.h"

#include <string.h>
#include <sys/mman.h>

/* A thread copies at least CHUNK_BYTES, which takes longer than waking it. */
enum { CHUNK_BYTES = 256 << 10, HUGE_PAGE = 2 << 20 };

bool host_slab_reserve(host_slab *slab, size_t bytes) {
    if (bytes < slab->bytes) {
        return true;
    }
    bytes = (bytes / HUGE_PAGE + 1) * HUGE_PAGE;
    void *start =
        slab->start ? mremap(slab->start, slab->bytes, bytes, MREMAP_MAYMOVE)
                    : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        return false;
    }
    madvise(start, bytes, MADV_HUGEPAGE);
    *slab = (host_slab){start, bytes};
    return true;
}

void host_slab_free(host_slab *slab) {
    if (slab->start) {
        munmap(slab->start, slab->bytes);
    }
    *slab = (host_slab){0};
}

static size_t get_chunk_bytes(size_t done, size_t count) {
    return count - done < CHUNK_BYTES ? count - done : CHUNK_BYTES;
}

void copy_bytes(void *destination, const void *source, size_t count) {
    if (count <= 2 * (size_t)CHUNK_BYTES) {
        memcpy(destination, source, count);
        return;
    }
#pragma omp parallel for schedule(static)
    for (size_t done = 0; done < count; done += CHUNK_BYTES) {
        memcpy((char *)destination + done, (const char *)source + done,
               get_chunk_bytes(done, count));
    }
}

void set_bytes(void *destination, uint8_t byte, size_t count) {
    if (count <= 2 * (size_t)CHUNK_BYTES) {
        memset(destination, byte, count);
        return;
    }
#pragma omp parallel for schedule(static)
    for (size_t done = 0; done < count; done += CHUNK_BYTES) {
        memset((char *)destination + done, byte, get_chunk_bytes(done, count));
    }
}
