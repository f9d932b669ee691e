/* The one header that every plugin includes. A plugin is a shared library that exports a single
 * constant, written with ASSAY_PLUGIN. It compiles as C11 and as C++20, where designated fields
 * must come in the order of their declaration. */
#ifndef ASSAY_PLUGIN_H
#define ASSAY_PLUGIN_H

#include <assay/backend.h>
#include <assay/implementation.h>
#include <assay/operation.h>

/* What a plugin provides. Each table is optional and ends with ASSAY_END. */
typedef struct assay_plugin {
    uint32_t size;
    const assay_operation *operations;
    const assay_implementation *implementations;
    const assay_device *devices;
    const assay_group *groups;

    /* Optional. Notes the versions of its libraries for the meta file, without opening a device. */
    void (*note_versions)(const assay_services *services);

    const assay_input_provider *input_providers;
} assay_plugin;

/* The exported symbol. Its number is the ABI's major version. */
#define ASSAY_PLUGIN_SYMBOL assay_plugin_v1

#ifdef __cplusplus
extern "C" {
#endif
extern __attribute__((visibility("default"))) const assay_plugin ASSAY_PLUGIN_SYMBOL;
#ifdef __cplusplus
}
#endif

/* Defines the plugin: `ASSAY_PLUGIN(.implementations = table);` */
#define ASSAY_PLUGIN(...) \
    const assay_plugin ASSAY_PLUGIN_SYMBOL = {.size = sizeof(assay_plugin), __VA_ARGS__}

#endif
