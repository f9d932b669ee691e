/* The validated descriptors of all plugins. The catalog loads no code: it is built from
 * manifests, so a faulty plugin cannot crash the process that holds it. */
#ifndef CATALOG_CATALOG_H
#define CATALOG_CATALOG_H

#include "catalog/plugin_search.h"

#include <string.h>

/* An operation, a device or a group. */
typedef struct catalog_entry {
    const char *name;
    const void *descriptor;
    descriptor_reference reference;
} catalog_entry;

typedef LIST(catalog_entry) catalog_entry_list;

typedef struct plugin_catalog {
    catalog_entry_list operations;
    catalog_entry_list devices;
    catalog_entry_list groups;
    LIST(implementation_entry) implementations; /* Those for the host come first. */
    string_list warnings;                       /* For the caller to print. */
} plugin_catalog;

/* Fills `manifest`, with memory from `arena`, for the plugin at `path`. */
typedef bool (*manifest_reader)(void *context, memory_arena *arena, const char *path,
                                plugin_manifest *manifest, error_info *error);

/* Calls `read_manifest` with `context` for each of `sources`, which must outlive `catalog`. An
 * unusable plugin is an error if the user named it, and otherwise a warning. */
bool catalog_load(memory_arena *arena, const plugin_source_list *sources,
                  manifest_reader read_manifest, void *context, plugin_catalog *catalog,
                  error_info *error);

/* The entry called `name`, ignoring case, or NULL. */
const catalog_entry *catalog_find(const catalog_entry_list *entries, const char *name);

/* The operation called `name`, or NULL with an error that suggests the closest name. */
const catalog_entry *catalog_find_operation(memory_arena *arena, const plugin_catalog *catalog,
                                            const char *name, error_info *error);

static inline bool implements_operation(const implementation_entry *implementation,
                                        const assay_operation *operation) {
    return strcmp(implementation->descriptor->operation, operation->name) == 0;
}

/* The name of a device or group that `implementation` needs and no plugin provides, or NULL. */
const char *catalog_find_missing_backend(const plugin_catalog *catalog,
                                         const implementation_entry *implementation);
#define MISSING_BACKEND_FORMAT "this assay was built without the %s backend"

#endif
