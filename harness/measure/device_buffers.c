#include "measure/device_buffers.h"

#include "measure/host_comparison.h"

#include <stdlib.h>

/* A collective's input is rewritten too: unchanged, it would stay in the other cores' caches. */
static bool is_restored(const case_problem *problem, const case_buffer *buffer) {
    const bool is_sent =
        problem->operation->collective && !(buffer->usage & (ASSAY_FIXED | ASSAY_CONSTANT));
    return is_input(buffer) && (is_output(buffer) || is_sent);
}

enum { COPY_ORIGINAL, COPY_EXPECTED, COPY_BOUNDS, COPY_COUNT };

static bool needs_copy(const device_buffers *operands, const case_buffer *buffer, size_t copy) {
    if (copy == COPY_ORIGINAL) {
        return is_restored(operands->problem, buffer);
    }
    return !(buffer->usage & ASSAY_CUSTOM_COMPARISON) && operands->device->backend->compare &&
           !operands->device->context.is_host &&
           buffer->usage & (copy == COPY_EXPECTED ? ASSAY_OUT : ASSAY_ROUNDED);
}

double device_buffers_count_bytes(const device_buffers *operands) {
    double bytes = 0;
    for (size_t i = 0; i < operands->problem->buffer_count; i++) {
        const case_buffer *buffer = &operands->problem->buffers[i];
        bytes += (double)buffer->bytes + GUARD_COUNT * GUARD_BYTES;
        for (size_t copy = 0; copy < COPY_COUNT; copy++) {
            bytes += needs_copy(operands, buffer, copy) ? (double)buffer->bytes : 0;
        }
    }
    return bytes;
}

/* An input's guards are NaN, which propagates to a result that reads them. An output's differ from
 * those, from each other's and from any poison, and are small numbers, so that adding to one
 * changes it. */
static void write_guards(device_buffers *operands, size_t index) {
    const uint8_t byte =
        is_output(&operands->problem->buffers[index]) ? (uint8_t)(0x21 + index) : 0xFF;
    guarded_block_write_guards(operands->device, &operands->buffers[index].block, byte);
    operands->buffers[index].generation = 0;
    operands->generation = 0;
}

static bool allocate_buffer(device_buffers *operands, size_t index) {
    const case_buffer *buffer = &operands->problem->buffers[index];
    device_buffer *target = &operands->buffers[index];
    assay_span *const copies[COPY_COUNT] = {&target->original, &target->expected, &target->bounds};
    for (size_t copy = 0; copy < COPY_COUNT; copy++) {
        if (needs_copy(operands, buffer, copy) && buffer->bytes > 0) {
            *copies[copy] = device_allocate(operands->device, buffer->bytes);
            if (!copies[copy]->start) {
                return false;
            }
        }
    }
    if (!guarded_block_allocate(operands->device, &target->block, buffer->bytes)) {
        return false;
    }
    write_guards(operands, index);
    return true;
}

assay_status device_buffers_allocate(device_buffers *operands, assay_reason *reason) {
    operands->args = allocate_zeroed(1, operands->problem->operation->args_size);
    for (size_t i = 0; i < operands->problem->buffer_count; i++) {
        if (!allocate_buffer(operands, i)) {
            device_buffers_release(operands);
            return describe_out_of_memory(operands->device, device_buffers_count_bytes(operands),
                                          "", reason);
        }
    }
    return ASSAY_OK;
}

void device_buffers_release(device_buffers *operands) {
    for (size_t i = 0; operands->args && i < operands->problem->buffer_count; i++) {
        device_buffer *buffer = &operands->buffers[i];
        guarded_block_release(operands->device, &buffer->block);
        device_release(operands->device, buffer->original);
        device_release(operands->device, buffer->expected);
        device_release(operands->device, buffer->bounds);
    }
    free(operands->args);
    *operands = (device_buffers){.device = operands->device, .problem = operands->problem};
}

void device_buffers_relocate(device_buffers *operands) {
    for (size_t i = 0; i < operands->problem->buffer_count; i++) {
        guarded_block *block = &operands->buffers[i].block;
        guarded_block relocated;
        if (guarded_block_allocate(operands->device, &relocated, block->data.bytes)) {
            guarded_block_release(operands->device, block);
            *block = relocated;
            write_guards(operands, i);
        }
    }
}

static void upload_input(device_handle *device, const case_buffer *buffer, device_buffer *target) {
    device->backend->upload(&device->context, target->block.data, buffer->input);
    if (target->original.start) {
        device->backend->copy(&device->context, target->original, target->block.data.start);
    }
    if (!is_output(buffer)) {
        device_queue_digests(device, &target->block.data, 1, &target->input_digest);
    }
    target->generation = buffer->generation;
}

void device_buffers_upload(device_buffers *operands) {
    const case_problem *problem = operands->problem;
    device_handle *device = operands->device;
    if (operands->generation == problem->generation) {
        return;
    }
    memcpy(operands->args, problem->public_view.args, problem->operation->args_size);
    for (size_t i = 0; i < problem->buffer_count; i++) {
        const case_buffer *buffer = &problem->buffers[i];
        device_buffer *target = &operands->buffers[i];
        set_buffer_pointer(operands->args, buffer,
                           buffer->usage & ASSAY_DYNAMIC ? NULL : target->block.data.start);
        target->expected_count = buffer->expected_count;
        if (target->expected.start) {
            device->backend->upload(&device->context, target->expected, buffer->expected);
        }
        if (target->bounds.start && get_error_bounds(problem, buffer)) {
            device->backend->upload(&device->context, target->bounds, buffer->bounds);
        }
        if (target->generation != buffer->generation) {
            upload_input(device, buffer, target);
        }
    }
    operands->generation = problem->generation;
    device_wait(device);
}

void device_buffers_reset(device_buffers *operands) {
    device_handle *device = operands->device;
    operands->call_index++;
    for (size_t i = 0; i < operands->problem->buffer_count; i++) {
        const case_buffer *buffer = &operands->problem->buffers[i];
        device_buffer *target = &operands->buffers[i];
        target->is_requested = false;
        if (target->original.start) {
            device->backend->copy(&device->context, target->block.data, target->original.start);
        } else if (!is_input(buffer)) {
            device->backend->fill(&device->context, target->block.data,
                                  problem_get_poison(operands->problem, buffer));
        }
    }
}

static void describe_modified_input(device_handle *device, const case_buffer *buffer,
                                    const device_buffer *target, assay_reason *description) {
    void *actual = allocate_zeroed(buffer->bytes, 1);
    device->backend->download(&device->context, actual, target->block.data);
    const assay_comparison comparison = {sizeof comparison, buffer->type, buffer->count, actual,
                                         buffer->input};
    const element_mismatches mismatches = compare_on_host(&comparison);
    const bool can_locate = mismatches.count > 0 && target->generation == buffer->generation;
    assay_explain(description, ASSAY_OK, "modified its input %s",
                  can_locate ? describe_mismatches(buffer->name, &comparison, mismatches).text
                             : buffer->name);
    free(actual);
}

static row_reason classify_overwrite(const device_buffers *operands, size_t index,
                                     uint64_t input_digest, assay_reason *description) {
    const case_buffer *buffer = &operands->problem->buffers[index];
    const device_buffer *target = &operands->buffers[index];
    int64_t byte_offset = 0;
    if (guarded_block_find_overwrite(operands->device, &target->block, &byte_offset)) {
        const int64_t size = (int64_t)get_element_type(buffer->type)->size;
        assay_explain(description, ASSAY_OK,
                      "out-of-bounds write at %s[%lld]; %s has %lld elements", buffer->name,
                      (long long)((byte_offset + GUARD_BYTES) / size - GUARD_BYTES / size),
                      buffer->name, (long long)buffer->count);
        return REASON_OUT_OF_BOUNDS_WRITE;
    }
    if (input_digest != target->input_digest) {
        describe_modified_input(operands->device, buffer, target, description);
        return REASON_INPUT_MODIFIED;
    }
    return REASON_NONE;
}

row_reason device_buffers_find_overwrite(device_buffers *operands, assay_reason *description) {
    const size_t count = operands->problem->buffer_count;
    uint64_t input_digests[MAX_BUFFERS] = {0};
    for (size_t i = 0; i < count; i++) {
        guarded_block *block = &operands->buffers[i].block;
        guarded_block_queue_check(operands->device, block);
        if (!is_output(&operands->problem->buffers[i]) && operands->buffers[i].generation > 0) {
            device_queue_digests(operands->device, &block->data, 1, &input_digests[i]);
        }
    }
    device_wait(operands->device);
    row_reason reason = REASON_NONE;
    for (size_t i = 0; i < count && reason == REASON_NONE; i++) {
        reason = classify_overwrite(operands, i, input_digests[i], description);
    }
    for (size_t i = 0; i < count && reason != REASON_NONE; i++) {
        write_guards(operands, i);
    }
    device_buffers_upload(operands);
    return reason;
}
