#include "measure/output_check.h"

#include "measure/host_comparison.h"

#include <math.h>

const char *describe_unordered_work(const device_handle *device) {
    return device->context.is_host
               ? "its output changed after run returned, so that work could not be timed: wait for "
                 "all threads before returning"
               : "its work is not ordered on the harness's stream, so it could not be timed: "
                 "launch on that stream, or fork and join through events";
}

/* Evenly spaced words of a host output, the last included. They can be read before another thread
 * could finish work that `run` left to it, which a digest of everything could not. */
static uint64_t hash_snapshot(assay_span output) {
    const size_t word_bytes = output.bytes < sizeof(uint64_t) ? output.bytes : sizeof(uint64_t);
    const uint64_t last_offset = output.bytes - word_bytes;
    const uint64_t stride = last_offset / SNAPSHOT_WORDS + word_bytes + 1;
    uint64_t hash = 0;
    for (uint64_t distance = 0; distance <= last_offset; distance += stride) {
        uint64_t word = 0;
        memcpy(&word, (const char *)output.start + last_offset - distance, word_bytes);
        hash = hash * 0x9E3779B97F4A7C15U + word;
    }
    return hash;
}

static void queue_output_digests(const device_buffers *operands, uint64_t *digests) {
    const size_t count = operands->problem->buffer_count;
    assay_span outputs[MAX_BUFFERS];
    for (size_t i = 0; i < count; i++) {
        const bool is_written = is_output(&operands->problem->buffers[i]);
        outputs[i] = is_written ? operands->buffers[i].block.data : (assay_span){0};
        digests[i] =
            is_written && operands->device->context.is_host ? hash_snapshot(outputs[i]) : 0;
    }
    if (!operands->device->context.is_host) {
        device_queue_digests(operands->device, outputs, (int32_t)count, digests);
    }
}

static assay_comparison describe_comparison(const case_problem *problem, const case_buffer *buffer,
                                            const void *actual) {
    return (assay_comparison){sizeof(assay_comparison),
                              buffer->type,
                              buffer->count,
                              actual,
                              buffer->expected,
                              get_error_bounds(problem, buffer),
                              buffer->usage & ASSAY_ROUNDED};
}

void output_check_begin(output_check *check, const device_buffers *operands) {
    const case_problem *problem = operands->problem;
    check->operands = operands;
    queue_output_digests(operands, check->digests);
    for (size_t i = 0; i < problem->buffer_count; i++) {
        const device_buffer *target = &operands->buffers[i];
        if (target->expected.start) {
            assay_comparison comparison =
                describe_comparison(problem, &problem->buffers[i], target->block.data.start);
            comparison.expected = target->expected.start;
            comparison.bounds = comparison.bounds ? target->bounds.start : NULL;
            device_queue_comparison(operands->device, &comparison, &check->results[i]);
        }
    }
}

static bool has_passed_on_device(const output_check *check, row_measurement *measurement) {
    const device_buffers *operands = check->operands;
    double worst_ratio = measurement->error_ratio;
    if (operands->problem->operation->compare) {
        return false;
    }
    for (size_t i = 0; i < operands->problem->buffer_count; i++) {
        const case_buffer *buffer = &operands->problem->buffers[i];
        if (is_output(buffer) && buffer->bytes > 0) {
            if (!operands->buffers[i].expected.start || check->results[i].mismatch_count > 0) {
                return false;
            }
            worst_ratio = fmax(worst_ratio, check->results[i].worst_error_ratio);
        }
    }
    measurement->error_ratio = worst_ratio;
    return true;
}

/* Stores the host address of each output, in its normal form, in `outputs`. */
static void download_outputs(const device_buffers *operands, const void **outputs) {
    const case_problem *problem = operands->problem;
    device_handle *device = operands->device;
    memcpy(problem->scratch_args, problem->public_view.args, problem->operation->args_size);
    for (size_t i = 0; i < problem->buffer_count; i++) {
        const case_buffer *buffer = &problem->buffers[i];
        const assay_span data = operands->buffers[i].block.data;
        outputs[i] = data.start;
        if (is_output(buffer) && (!device->context.is_host || problem->operation->normalise)) {
            device->backend->download(&device->context, buffer->downloaded, data);
            outputs[i] = buffer->downloaded;
        }
        if (is_output(buffer)) {
            set_buffer_pointer(problem->scratch_args, buffer, outputs[i]);
        }
    }
    if (problem->operation->normalise) {
        problem->operation->normalise(&problem->public_view, problem->scratch_args);
    }
}

static const char *describe_round(round_spec spec) {
    if (spec.timed_input_id != 0) {
        return " on new inputs, during timing";
    }
    switch (spec.round) {
    case ASSAY_ROUND_EXACT:
        return spec.probed_buffers
                   ? " on values of up to 13 bits, whose sums are exact in f32 in any order"
                   : " on small integers, which are exact in any order";
    case ASSAY_ROUND_TIMED:
        return "";
    case ASSAY_ROUND_CHANGED:
        return " on a later call, with changed operands";
    default:
        return " in back-to-back calls with one rank delayed";
    }
}

static void compare_outputs_on_host(const device_buffers *operands, row_measurement *measurement) {
    const case_problem *problem = operands->problem;
    const void *outputs[MAX_BUFFERS] = {0};
    download_outputs(operands, outputs);
    for (size_t i = 0; i < problem->buffer_count && measurement->status == ROW_PENDING; i++) {
        const case_buffer *buffer = &problem->buffers[i];
        if (!is_output(buffer) || buffer->usage & ASSAY_CUSTOM_COMPARISON) {
            continue;
        }
        const assay_comparison comparison = describe_comparison(problem, buffer, outputs[i]);
        const element_mismatches mismatches = compare_on_host(&comparison);
        measurement->error_ratio = fmax(measurement->error_ratio, mismatches.worst_error_ratio);
        if (mismatches.count > 0) {
            measurement_fail(measurement, REASON_OUTPUT_MISMATCH, "%s%s",
                             describe_mismatches(buffer->name, &comparison, mismatches).text,
                             describe_round(problem->spec));
        }
    }
    if (problem->operation->compare && measurement->status == ROW_PENDING) {
        assay_explain(problem->public_view.reason, ASSAY_OK, "the operation's compare failed");
        if (problem->operation->compare(&problem->public_view, problem->scratch_args) != ASSAY_OK) {
            measurement_fail(measurement, REASON_OUTPUT_MISMATCH, "%s%s", problem->reason.text,
                             describe_round(problem->spec));
        }
    }
}

static bool check_output_requests(const device_buffers *operands, row_measurement *measurement) {
    for (size_t i = 0; i < operands->problem->buffer_count; i++) {
        const case_buffer *buffer = &operands->problem->buffers[i];
        if (buffer->usage & ASSAY_DYNAMIC && !operands->buffers[i].is_requested) {
            measurement_fail(measurement, REASON_OUTPUT_SIZE_MISMATCH,
                             "run did not call assay_allocate_output for %s", buffer->name);
            return false;
        }
    }
    return true;
}

void output_check_finish(const output_check *check, row_measurement *measurement) {
    const device_buffers *operands = check->operands;
    if (!check_output_requests(operands, measurement) || has_passed_on_device(check, measurement)) {
        return;
    }
    compare_outputs_on_host(operands, measurement);
    uint64_t idle_digests[MAX_BUFFERS];
    queue_output_digests(operands, idle_digests);
    device_wait(operands->device);
    const size_t bytes = operands->problem->buffer_count * sizeof *idle_digests;
    if (memcmp(check->digests, idle_digests, bytes) != 0) {
        measurement_fail(measurement, REASON_UNORDERED_WORK, "%s",
                         describe_unordered_work(operands->device));
    }
}
