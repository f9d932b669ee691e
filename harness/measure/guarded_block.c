#include "measure/guarded_block.h"

enum { ALIGNMENT = 256, PAGE_BYTES = 4096 };

bool guarded_block_allocate(device_handle *device, guarded_block *block, uint64_t bytes) {
    const uint64_t padding =
        device->is_quarantining
            ? (uint64_t)ALIGNMENT * device_draw_random(device, PAGE_BYTES / ALIGNMENT)
            : 0;
    const uint64_t overhead = padding + (uint64_t)GUARD_COUNT * GUARD_BYTES;
    *block = (guarded_block){0};
    if (bytes <= UINT64_MAX / 2) {
        block->allocation = device_allocate(device, bytes + overhead);
    }
    if (!block->allocation.start) {
        return false;
    }
    char *data = (char *)block->allocation.start + padding + GUARD_BYTES;
    block->data = (assay_span){data, bytes};
    block->guards[GUARD_BEFORE] = (assay_span){data - GUARD_BYTES, GUARD_BYTES};
    block->guards[GUARD_AFTER] = (assay_span){data + bytes, GUARD_BYTES};
    return true;
}

void guarded_block_release(device_handle *device, guarded_block *block) {
    if (device->pending_results > 0) {
        device_wait(device);
    }
    device_release(device, block->allocation);
    *block = (guarded_block){0};
}

void guarded_block_write_guards(device_handle *device, guarded_block *block, uint8_t guard_byte) {
    block->guard_byte = guard_byte;
    for (size_t side = 0; side < GUARD_COUNT; side++) {
        device->backend->fill(&device->context, block->guards[side], guard_byte);
    }
    device_queue_digests(device, block->guards, GUARD_COUNT, block->intact_digests);
}

void guarded_block_queue_check(device_handle *device, guarded_block *block) {
    device_queue_digests(device, block->guards, GUARD_COUNT, block->current_digests);
}

bool guarded_block_find_overwrite(device_handle *device, const guarded_block *block,
                                  int64_t *byte_offset) {
    for (size_t side = 0; side < GUARD_COUNT; side++) {
        if (block->current_digests[side] != block->intact_digests[side]) {
            uint8_t guard[GUARD_BYTES];
            device->backend->download(&device->context, guard, block->guards[side]);
            int64_t index = 0;
            while (index + 1 < GUARD_BYTES && guard[index] == block->guard_byte) {
                index++;
            }
            *byte_offset =
                index + (side == GUARD_BEFORE ? -GUARD_BYTES : (int64_t)block->data.bytes);
            return true;
        }
    }
    return false;
}
