/* The assay_services table that every plugin receives. A process has one worker, so its state is
 * global. */
#ifndef MEASURE_PLUGIN_SERVICES_H
#define MEASURE_PLUGIN_SERVICES_H

#include "measure/job_reporter.h"
#include "measure/plugin_loader.h"

extern const assay_services plugin_services;

/* Sends later notes to `observer`, for the meta file's [machine] section. */
void route_plugin_notes(const job_observer *observer);

/* Calls the plugin's note_versions, for the [libraries] section. */
void note_plugin_versions(const loaded_plugin *plugin);

/* Selects the copy of a plugin (see plugin_loader.h) on whose behalf values are remembered, so that
 * one copy cannot destroy another's. Every copy can recall the values of copy 0. */
void set_remembering_copy(int32_t copy_index);

/* Destroys the values that plugins have remembered, newest first. */
void destroy_remembered_values(void);

/* From now on, each simulated rank remembers its own values. */
void remember_values_by_rank(int32_t (*get_running_rank)(void));

#endif
