#include "worker/request_handler.h"

#include "ipc/codec.h"
#include "measure/case_runner.h"
#include "measure/plugin_services.h"
#include "measure/simulation.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct request_handler {
    worker_channels channels;
    worker_context *worker;
} request_handler;

static void send_and_free(const request_handler *handler, frame *message) {
    frame_send(message, handler->channels.socket);
    frame_free(message);
}

/* `row` may be NULL. */
static void send_struct(const request_handler *handler, enum message_kind kind, const int32_t *row,
                        const void *bytes, size_t count) {
    frame message = frame_begin(kind);
    string_buffer_append(&message.encoded, row, row ? sizeof *row : 0);
    string_buffer_append(&message.encoded, bytes, count);
    send_and_free(handler, &message);
}

static void forward_location(void *handler, worker_location location) {
    send_location(&((request_handler *)handler)->channels, location);
}

static void forward_note(void *handler, metadata_note note) {
    frame message = frame_begin(MESSAGE_NOTE);
    serialize_note(&message, &note);
    send_and_free(handler, &message);
}

static void forward_facts(void *handler, const case_facts *facts) {
    send_struct(handler, MESSAGE_FACTS, NULL, facts, sizeof *facts);
}

static void forward_attachments(void *handler, int32_t row, row_attachments *attachments) {
    frame message = frame_begin(MESSAGE_ATTACHMENTS);
    SERIALIZE(&message, row);
    serialize_attachments(&message, attachments);
    send_and_free(handler, &message);
}

static void forward_row(void *handler, int32_t row, const row_measurement *measurement) {
    send_struct(handler, MESSAGE_ROW, &row, measurement, sizeof *measurement);
}

static void forward_cost(void *handler, const job_cost *cost) {
    send_struct(handler, MESSAGE_DONE, NULL, cost, sizeof *cost);
}

static void forward_row_and_exit(void *handler, int32_t row, const row_measurement *measurement) {
    send_struct(handler, MESSAGE_LAST_ROW, &row, measurement, sizeof *measurement);
    if (((request_handler *)handler)->worker->is_in_process) {
        pthread_exit(NULL);
    }
    _exit(EXIT_FAILURE);
}

static void describe_plugin(const request_handler *handler, frame *request) {
    const char *path = NULL;
    serialize_string(request, &path);
    loaded_plugin *plugin = get_plugin(&handler->worker->loader, path);
    note_plugin_versions(plugin);
    frame reply = frame_begin(MESSAGE_PLUGIN);
    serialize_manifest(&reply, &plugin->manifest);
    send_and_free(handler, &reply);
}

static void probe_device(const request_handler *handler, frame *request) {
    worker_context *worker = handler->worker;
    descriptor_reference reference = {0};
    serialize_reference(request, &reference);
    const plugin_manifest *manifest = &get_plugin(&worker->loader, reference.path)->manifest;
    const char *unavailable_reason = manifest->load_error;
    if (!unavailable_reason) {
        const device_handle *device = get_device(
            &worker->devices, &manifest->devices.items[reference.index], 0, &worker->group.ranks);
        unavailable_reason = device->open_status == ASSAY_OK ? NULL : device->reason.text;
    }
    frame reply = frame_begin(MESSAGE_PROBED);
    serialize_string(&reply, &unavailable_reason);
    send_and_free(handler, &reply);
}

/* Returns false for MESSAGE_QUIT. */
static bool handle_request(const request_handler *handler, frame *request) {
    job requested_job = {0};
    switch (request->kind) {
    case MESSAGE_DESCRIBE:
        describe_plugin(handler, request);
        return true;
    case MESSAGE_PROBE:
        probe_device(handler, request);
        return true;
    case MESSAGE_JOB:
        serialize_job(request, &requested_job);
        if (requested_job.platform) {
            run_simulated_job(handler->worker, &requested_job);
        }
        run_job(handler->worker, &requested_job, request->arena);
        return true;
    default:
        return false;
    }
}

void serve_requests(worker_channels channels, bool is_in_process) {
    request_handler handler = {channels};
    const job_observer observer = {&handler,      forward_location,    forward_note,
                                   forward_facts, forward_attachments, forward_row,
                                   forward_cost,  forward_row_and_exit};
    handler.worker = create_worker_context(&observer, is_in_process);
    frame_reader reader = {0};
    for (bool is_serving = true; is_serving;) {
        memory_arena arena = {0};
        frame request;
        is_serving = frame_reader_take(&reader, &arena, &request)
                         ? handle_request(&handler, &request)
                         : frame_reader_fill(&reader, channels.socket);
        arena_free(&arena);
    }
    destroy_worker_context(handler.worker);
    string_buffer_free(&reader.bytes);
}
