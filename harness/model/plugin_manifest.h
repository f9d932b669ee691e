/* What a plugin provides, as data that can be sent from a worker to the supervisor. */
#ifndef MODEL_PLUGIN_MANIFEST_H
#define MODEL_PLUGIN_MANIFEST_H

#include "base/arena.h"

#include <assay/plugin.h>

/* One plugin's descriptors, in this build's layout. In the supervisor their function pointers are
 * NULL. */
typedef struct plugin_manifest {
    const char *path;
    const char *load_error; /* NULL if the plugin can be used. */
    LIST(assay_operation) operations;
    LIST(assay_implementation) implementations;
    LIST(assay_device) devices;
    LIST(assay_group) groups;
} plugin_manifest;

/* A descriptor, by its plugin's path and its index in that plugin's table. */
typedef struct descriptor_reference {
    const char *path;
    size_t index;
} descriptor_reference;

/* One key of the meta file, reported by a plugin. */
typedef struct metadata_note {
    const char *section;
    const char *key;
    const char *value;
} metadata_note;

/* The number of rows before ASSAY_END. `table` may be NULL. */
static inline size_t count_parameters(const assay_parameter *table) {
    size_t count = 0;
    while (table && table[count].size) {
        count++;
    }
    return count;
}

/* A flag of an implementation, which the loader sets if its plugin was compiled for a simulator. */
enum { IMPLEMENTATION_FLAG_SIMULATED = 1 << 30 };

#endif
