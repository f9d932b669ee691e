#include "ipc/codec.h"

static assay_parameter *serialize_parameters(frame *message, const assay_parameter *table);

static assay_generator *serialize_generators(frame *message, const assay_generator *table) {
    size_t count = 0;
    while (table && table[count].size) {
        count++;
    }
    assay_generator *generators = serialize_count(message, table, &count, sizeof *table);
    for (size_t i = 0; i < count; i++) {
        assay_generator *entry = &generators[i];
        SERIALIZE(message, entry->size);
        serialize_string(message, &entry->name);
        serialize_string(message, &entry->summary);
        serialize_string(message, &entry->needs);
        entry->arguments = serialize_parameters(message, entry->arguments);
    }
    return generators;
}

static assay_parameter *serialize_parameters(frame *message, const assay_parameter *table) {
    size_t count = count_parameters(table);
    assay_parameter *parameters = serialize_count(message, table, &count, sizeof *table);
    for (size_t i = 0; i < count; i++) {
        assay_parameter *entry = &parameters[i];
        SERIALIZE(message, entry->size);
        SERIALIZE(message, entry->kind);
        SERIALIZE(message, entry->flags);
        SERIALIZE(message, entry->minimum);
        SERIALIZE(message, entry->maximum);
        serialize_string(message, &entry->name);
        serialize_string(message, &entry->summary);
        serialize_string(message, &entry->preset);
        serialize_string(message, &entry->choices);
        entry->generators = serialize_generators(message, entry->generators);
    }
    return parameters;
}

static void serialize_operation(frame *message, assay_operation *operation) {
    serialize_string(message, &operation->name);
    serialize_string(message, &operation->summary);
    serialize_string(message, &operation->facts);
    serialize_string(message, &operation->checks);
    SERIALIZE(message, operation->collective);
    operation->parameters = serialize_parameters(message, operation->parameters);
}

static void serialize_implementation(frame *message, assay_implementation *implementation) {
    serialize_string(message, &implementation->name);
    serialize_string(message, &implementation->operation);
    serialize_string(message, &implementation->summary);
    serialize_string(message, &implementation->device);
    serialize_string(message, &implementation->group);
    serialize_string(message, &implementation->environment);
    SERIALIZE(message, implementation->flags);
    serialize_string(message, &implementation->columns);
    implementation->tunables = serialize_parameters(message, implementation->tunables);
}

void serialize_manifest(frame *message, plugin_manifest *plugin) {
    serialize_string(message, &plugin->path);
    serialize_string(message, &plugin->load_error);
    SERIALIZE_COUNT(message, plugin->operations);
    for (size_t i = 0; i < plugin->operations.count; i++) {
        serialize_operation(message, &plugin->operations.items[i]);
    }
    SERIALIZE_COUNT(message, plugin->implementations);
    for (size_t i = 0; i < plugin->implementations.count; i++) {
        serialize_implementation(message, &plugin->implementations.items[i]);
    }
    SERIALIZE_COUNT(message, plugin->devices);
    for (size_t i = 0; i < plugin->devices.count; i++) {
        serialize_string(message, &plugin->devices.items[i].name);
    }
    SERIALIZE_COUNT(message, plugin->groups);
    for (size_t i = 0; i < plugin->groups.count; i++) {
        assay_group *group = &plugin->groups.items[i];
        serialize_string(message, &group->name);
        serialize_string(message, &group->environment);
        serialize_string(message, &group->local_environment);
        serialize_string(message, &group->crowded_environment);
        serialize_string(message, &group->unbound_environment);
        serialize_string(message, &group->slurm_environment);
        serialize_string(message, &group->launcher);
        serialize_string(message, &group->slurm_launcher);
    }
}

void serialize_reference(frame *message, descriptor_reference *reference) {
    serialize_string(message, &reference->path);
    SERIALIZE(message, reference->index);
}

void serialize_note(frame *message, metadata_note *note) {
    serialize_string(message, &note->section);
    serialize_string(message, &note->key);
    serialize_string(message, &note->value);
}

static void serialize_values(frame *message, job_values *values) {
    SERIALIZE_COUNT(message, *values);
    for (size_t i = 0; i < values->count; i++) {
        assay_value *value = &values->items[i];
        SERIALIZE(message, value->size);
        SERIALIZE(message, value->integer);
        SERIALIZE(message, value->real);
        SERIALIZE(message, value->choice);
        serialize_string(message, &value->text);
        serialize_string(message, &value->path);
        size_t count = (size_t)value->argument_count;
        double *arguments = serialize_count(message, value->arguments, &count, sizeof *arguments);
        serialize_bytes(message, arguments, count * sizeof *arguments);
        value->arguments = arguments;
        value->argument_count = (int64_t)count;
    }
}

void serialize_job(frame *message, job *request) {
    serialize_reference(message, &request->operation);
    serialize_reference(message, &request->group);
    serialize_values(message, &request->parameters);
    SERIALIZE(message, request->settings);
    serialize_string(message, &request->counters);
    serialize_string(message, &request->platform);
    SERIALIZE_COUNT(message, request->rows);
    for (size_t i = 0; i < request->rows.count; i++) {
        serialize_reference(message, &request->rows.items[i].implementation);
        serialize_reference(message, &request->rows.items[i].device);
        serialize_values(message, &request->rows.items[i].tunables);
        SERIALIZE(message, request->rows.items[i].ceilings);
        serialize_string(message, &request->rows.items[i].label);
    }
}

static void serialize_cells(frame *message, cell_list *cells) {
    SERIALIZE_COUNT(message, *cells);
    for (size_t i = 0; i < cells->count; i++) {
        serialize_string(message, &cells->items[i].column);
        serialize_string(message, &cells->items[i].text);
    }
}

void serialize_attachments(frame *message, row_attachments *attachments) {
    SERIALIZE_COUNT(message, attachments->samples);
    serialize_bytes(message, attachments->samples.items,
                    attachments->samples.count * sizeof *attachments->samples.items);
    serialize_cells(message, &attachments->reported_cells);
    serialize_cells(message, &attachments->profile_cells);
    SERIALIZE_COUNT(message, attachments->kernels);
    for (size_t i = 0; i < attachments->kernels.count; i++) {
        SERIALIZE(message, attachments->kernels.items[i]);
        serialize_string(message, &attachments->kernels.items[i].name);
    }
    SERIALIZE(message, attachments->busy_seconds);
    SERIALIZE_COUNT(message, attachments->warnings);
    for (size_t i = 0; i < attachments->warnings.count; i++) {
        serialize_string(message, &attachments->warnings.items[i]);
    }
}
