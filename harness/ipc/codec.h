/* The messages between the supervisor and a worker. Every rank has its own connection. */
#ifndef IPC_CODEC_H
#define IPC_CODEC_H

#include "ipc/frame.h"
#include "model/job.h"
#include "model/measurement.h"
#include "model/row_attachments.h"

enum message_kind {
    /* To a worker. */
    MESSAGE_DESCRIBE, /* A path; answered by MESSAGE_PLUGIN. */
    MESSAGE_PROBE,    /* A device's descriptor_reference; answered by MESSAGE_PROBED. */
    MESSAGE_JOB,      /* A job; answered by rows, then MESSAGE_DONE. */
    MESSAGE_QUIT,
    /* From a worker. */
    MESSAGE_PLUGIN,      /* A plugin_manifest. */
    MESSAGE_PROBED,      /* A string: why the device is unavailable, or NULL. */
    MESSAGE_NOTE,        /* A metadata_note. */
    MESSAGE_FACTS,       /* A case_facts. */
    MESSAGE_ATTACHMENTS, /* An int32_t row index and a row_attachments, before that row. */
    MESSAGE_ROW,         /* An int32_t row index (-1 for all pending rows) and a row_measurement. */
    MESSAGE_LAST_ROW,    /* The same, from a worker that is about to exit. */
    MESSAGE_DONE         /* A job_cost. */
};

void serialize_manifest(frame *message, plugin_manifest *plugin);
void serialize_reference(frame *message, descriptor_reference *reference);
void serialize_note(frame *message, metadata_note *note);
void serialize_job(frame *message, job *request);
void serialize_attachments(frame *message, row_attachments *attachments);

#endif
