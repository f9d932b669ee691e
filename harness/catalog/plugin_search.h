/* Finds the plugin files to load. */
#ifndef CATALOG_PLUGIN_SEARCH_H
#define CATALOG_PLUGIN_SEARCH_H

#include "config/config.h"
#include "model/variant.h"

typedef LIST(plugin_source) plugin_source_list;

/* Appends the bundled plugins, those in ASSAY_PLUGIN_PATH, those of the `plugins` keys in
 * `configs`, and `plugin_options`, the [LABEL=]FILE values of --plugin. A file in
 * ASSAY_PLUGIN_PATH shadows one of the same name in a later directory or among the bundled ones. */
bool find_plugins(memory_arena *arena, const config_set *configs, const string_list *plugin_options,
                  plugin_source_list *sources, error_info *error);

/* Whether --plugin names `source`, or the `plugins` key among `keys` does. */
bool is_source_named_in(const plugin_source *source, const config_key_list *keys);

#endif
