/* Loads plugins and converts their descriptors to this build's layout. */
#ifndef MEASURE_PLUGIN_LOADER_H
#define MEASURE_PLUGIN_LOADER_H

#include "model/plugin_manifest.h"

enum { MAX_PLUGIN_COPIES = 128 };

typedef struct loaded_plugin {
    plugin_manifest manifest;
    void (*note_versions)(const assay_services *services);
    LIST(assay_input_provider) input_providers;
    int64_t file_bytes;
    int64_t file_modified_ns;
    bool can_copy;
    uint64_t copy_use_count;
    struct loaded_plugin *copies[MAX_PLUGIN_COPIES];
} loaded_plugin;

/* A zeroed loader is empty. Plugins are never unloaded, since OpenMP does not survive that. */
typedef struct plugin_loader {
    memory_arena arena;
    LIST(loaded_plugin *) plugins;
    size_t copy_count;
} plugin_loader;

/* The plugin at `path`, loaded on first use. If that failed, its manifest has a load_error. */
loaded_plugin *get_plugin(plugin_loader *loader, const char *path);

/* The same code at other virtual and physical addresses; copy 0 is `plugin` itself. Returns NULL if
 * the plugin cannot be copied: it is large, its file has changed, or it has descriptors other than
 * implementations, which might share static variables with them. */
const loaded_plugin *get_plugin_copy(plugin_loader *loader, loaded_plugin *plugin,
                                     int32_t copy_index);

#endif
