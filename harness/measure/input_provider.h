/* Inputs that another plugin provides, such as a matrix with its generators and file readers. */
#ifndef MEASURE_INPUT_PROVIDER_H
#define MEASURE_INPUT_PROVIDER_H

#include "measure/plugin_loader.h"

/* Gives the operations of `plugin` the generators and facts of their parameters' providers. Returns
 * an error message, or NULL. */
const char *link_input_providers(plugin_loader *loader, loaded_plugin *plugin);

/* The inputs that one case has declared. It is empty if zeroed but for `loader`. */
typedef struct provided_inputs {
    plugin_loader *loader;
    LIST(struct provided_input) inputs;
    bool is_declaring; /* A provider's `prepare` is running. */
} provided_inputs;

/* assay_declare_input, for the parameter `name` of `operation`. */
assay_status provided_inputs_declare(provided_inputs *provided, memory_arena *arena,
                                     const assay_operation *operation, assay_problem *problem,
                                     const char *name, void *field, assay_type type);

void provided_inputs_generate(const provided_inputs *provided, assay_problem *problem);
void provided_inputs_release(const provided_inputs *provided, assay_problem *problem);

#endif
