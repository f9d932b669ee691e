#include "measure/scratch_memory.h"

#include "base/clock.h"

#include <stdlib.h>

/* The poison is NaN or -1. The guard is a small number, so that adding to it changes it. */
enum { SCRATCH_POISON = 0xFF, SCRATCH_GUARD = 0x20 };

void *scratch_allocate(scratch_memory *scratch, uint64_t bytes) {
    device_handle *device = scratch->device;
    scratch_block *node = allocate_zeroed(1, sizeof *node);
    if (!guarded_block_allocate(device, &node->block, bytes)) {
        scratch->has_failed = true;
        free(node);
        return NULL;
    }
    /* Work that the setup has queued so far is its own time. */
    device_wait(device);
    const double start_time = get_monotonic_time();
    device->backend->fill(&device->context, node->block.data, SCRATCH_POISON);
    guarded_block_write_guards(device, &node->block, SCRATCH_GUARD);
    /* The implementation may use the memory on any queue. */
    device_wait(device);
    scratch->poisoning_seconds += get_monotonic_time() - start_time;
    node->next = scratch->blocks;
    scratch->blocks = node;
    return node->block.data.start;
}

static void collect_block_check(scratch_memory *scratch, const guarded_block *block) {
    int64_t byte_offset = 0;
    if (!scratch->overwrite.text[0] &&
        guarded_block_find_overwrite(scratch->device, block, &byte_offset)) {
        assay_explain(&scratch->overwrite, ASSAY_OK,
                      "out-of-bounds write at byte %lld of %llu bytes from assay_allocate",
                      (long long)byte_offset, (unsigned long long)block->data.bytes);
    }
}

static void release_block(scratch_memory *scratch, scratch_block **link) {
    scratch_block *node = *link;
    guarded_block_release(scratch->device, &node->block);
    *link = node->next;
    free(node);
}

void scratch_release(scratch_memory *scratch, const void *data) {
    scratch_block **link = &scratch->blocks;
    while (*link && (*link)->block.data.start != data) {
        link = &(*link)->next;
    }
    if (*link) {
        guarded_block_queue_check(scratch->device, &(*link)->block);
        device_wait(scratch->device);
        collect_block_check(scratch, &(*link)->block);
        release_block(scratch, link);
    }
}

void *scratch_allocate_temporary(scratch_memory *scratch, uint64_t call_index, uint64_t bytes) {
    scratch->temporary_count = scratch->call_index == call_index ? scratch->temporary_count + 1 : 1;
    scratch->call_index = call_index;
    const scratch_block *node = scratch->blocks;
    while (node && node->temporary_number != scratch->temporary_count) {
        node = node->next;
    }
    if (node && node->block.data.bytes >= bytes) {
        return node->block.data.start;
    }
    if (node) {
        /* The size depends on the inputs, so the margin avoids growing again in a timed call. */
        scratch_release(scratch, node->block.data.start);
        bytes += bytes < UINT64_MAX / 2 ? bytes / 4 : 0;
    }
    void *data = scratch_allocate(scratch, bytes);
    if (data) {
        scratch->blocks->temporary_number = scratch->temporary_count;
    }
    return data;
}

void scratch_release_all(scratch_memory *scratch) {
    while (scratch->blocks) {
        release_block(scratch, &scratch->blocks);
    }
    scratch->overwrite.text[0] = '\0';
}

uint64_t scratch_count_bytes(const scratch_memory *scratch) {
    uint64_t bytes = 0;
    for (const scratch_block *node = scratch->blocks; node; node = node->next) {
        bytes += node->block.data.bytes;
    }
    return bytes;
}

void scratch_queue_check(const scratch_memory *scratch) {
    for (scratch_block *node = scratch->blocks; node; node = node->next) {
        guarded_block_queue_check(scratch->device, &node->block);
    }
}

void scratch_collect_check(scratch_memory *scratch) {
    for (const scratch_block *node = scratch->blocks; node; node = node->next) {
        collect_block_check(scratch, &node->block);
    }
}
