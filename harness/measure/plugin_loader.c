#include "measure/plugin_loader.h"

#include "measure/input_provider.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fenv.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define STRINGIFY(word) #word
#define EXPAND_AND_STRINGIFY(macro) STRINGIFY(macro)

enum { MAX_ABI_VERSION = 99, MAX_COPIED_BYTES = 2 << 20 };

/* Copies a table whose rows may be shorter or longer than `size`, and ends it with a zeroed row. */
static void *copy_table(memory_arena *arena, const void *table, size_t size, size_t *count) {
    const char *rows = table;
    const size_t stride = table ? *(const uint32_t *)table : 0;
    *count = 0;
    while (stride > 0 && *(const uint32_t *)(rows + *count * stride) != 0) {
        ++*count;
    }
    char *copy = arena_allocate(arena, *count + 1, size);
    for (size_t i = 0; i < *count; i++) {
        memcpy(copy + i * size, rows + i * stride, stride < size ? stride : size);
    }
    return copy;
}
#define COPY_TABLE(arena, list, table) \
    ((list).items = copy_table(arena, table, sizeof *(list).items, &(list).count))

static const assay_parameter *copy_parameters(memory_arena *arena, const assay_parameter *table);

static const assay_generator *copy_generators(memory_arena *arena, const assay_generator *table) {
    LIST(assay_generator) generators;
    COPY_TABLE(arena, generators, table);
    for (size_t i = 0; i < generators.count; i++) {
        generators.items[i].arguments = copy_parameters(arena, generators.items[i].arguments);
    }
    return generators.items;
}

static const assay_parameter *copy_parameters(memory_arena *arena, const assay_parameter *table) {
    LIST(assay_parameter) parameters;
    COPY_TABLE(arena, parameters, table);
    for (size_t i = 0; i < parameters.count; i++) {
        parameters.items[i].generators = copy_generators(arena, parameters.items[i].generators);
    }
    return parameters.items;
}

/* Returns an error message if a descriptor lacks a required field, else NULL. */
static const char *copy_descriptors(memory_arena *arena, const assay_plugin *exported,
                                    loaded_plugin *loaded) {
    assay_plugin plugin = {0};
    memcpy(&plugin, exported, exported->size < sizeof plugin ? exported->size : sizeof plugin);
    plugin_manifest *manifest = &loaded->manifest;
    loaded->note_versions = plugin.note_versions;
    COPY_TABLE(arena, manifest->operations, plugin.operations);
    COPY_TABLE(arena, manifest->implementations, plugin.implementations);
    COPY_TABLE(arena, manifest->devices, plugin.devices);
    COPY_TABLE(arena, manifest->groups, plugin.groups);
    COPY_TABLE(arena, loaded->input_providers, plugin.input_providers);
    for (size_t i = 0; i < loaded->input_providers.count; i++) {
        assay_input_provider *provider = &loaded->input_providers.items[i];
        provider->generators = copy_generators(arena, provider->generators);
        if (!provider->name || !provider->prepare || !provider->generate || !provider->release) {
            return "an input provider lacks its name, prepare, generate or release";
        }
    }
    for (size_t i = 0; i < manifest->operations.count; i++) {
        assay_operation *descriptor = &manifest->operations.items[i];
        descriptor->parameters = copy_parameters(arena, descriptor->parameters);
        if (!descriptor->name || !descriptor->args_size || !descriptor->prepare ||
            (!descriptor->reference && !descriptor->compare)) {
            return "an operation lacks its name, args_size, prepare or reference";
        }
    }
    for (size_t i = 0; i < manifest->implementations.count; i++) {
        assay_implementation *descriptor = &manifest->implementations.items[i];
        descriptor->tunables = copy_parameters(arena, descriptor->tunables);
        descriptor->device = descriptor->device ? descriptor->device : "host";
        if (!descriptor->name || !descriptor->operation || !descriptor->run) {
            return "an implementation lacks its name, operation or run";
        }
    }
    return NULL;
}

static const char *explain_missing_symbol(memory_arena *arena, void *library) {
    for (int version = 0; version <= MAX_ABI_VERSION; version++) {
        if (dlsym(library, arena_format(arena, "assay_plugin_v%d", version))) {
            return arena_format(arena,
                                "it was built for ABI version %d, and this assay takes %s; rebuild "
                                "it against this assay's headers",
                                version, EXPAND_AND_STRINGIFY(ASSAY_PLUGIN_SYMBOL));
        }
    }
    return "it is not an assay plugin: it does not export " EXPAND_AND_STRINGIFY(
        ASSAY_PLUGIN_SYMBOL);
}

/* See assay/mpi.h. `simulator` names both a group and a device. */
static void assign_simulator(const plugin_manifest *manifest, const char *simulator) {
    for (size_t i = 0; simulator && i < manifest->implementations.count; i++) {
        assay_implementation *descriptor = &manifest->implementations.items[i];
        if (descriptor->group && strcmp(descriptor->device, "host") == 0) {
            descriptor->group = simulator;
            descriptor->device = simulator;
            descriptor->flags |= IMPLEMENTATION_FLAG_SIMULATED;
        }
    }
}

static const char *load_library(memory_arena *arena, const char *path, loaded_plugin *loaded) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    /* A library linked with -ffast-math turns on flush-to-zero, for the reference too. */
    fesetenv(FE_DFL_ENV);
    if (!library) {
        return arena_copy_string(arena, dlerror());
    }
    const assay_plugin *exported = dlsym(library, EXPAND_AND_STRINGIFY(ASSAY_PLUGIN_SYMBOL));
    const char *error = exported ? copy_descriptors(arena, exported, loaded)
                                 : explain_missing_symbol(arena, library);
    assign_simulator(&loaded->manifest, error ? NULL : dlsym(library, "assay_simulator"));
    return error;
}

static int64_t get_modified_ns(const struct stat *file) {
    return file->st_mtim.tv_sec * INT64_C(1000000000) + file->st_mtim.tv_nsec;
}

loaded_plugin *get_plugin(plugin_loader *loader, const char *path) {
    for (size_t i = 0; i < loader->plugins.count; i++) {
        if (strcmp(loader->plugins.items[i]->manifest.path, path) == 0) {
            return loader->plugins.items[i];
        }
    }
    loaded_plugin *plugin = arena_allocate(&loader->arena, 1, sizeof *plugin);
    const plugin_manifest *manifest = &plugin->manifest;
    struct stat file = {0};
    const bool is_small = stat(path, &file) == 0 && file.st_size <= MAX_COPIED_BYTES;
    const char *load_error = load_library(&loader->arena, path, plugin);
    if (load_error) {
        *plugin = (loaded_plugin){.manifest.load_error = load_error};
    }
    plugin->manifest.path = arena_copy_string(&loader->arena, path);
    plugin->file_bytes = file.st_size;
    plugin->file_modified_ns = get_modified_ns(&file);
    plugin->can_copy =
        is_small &&
        manifest->operations.count + manifest->devices.count + manifest->groups.count == 0;
    plugin->copies[0] = plugin;
    APPEND(&loader->arena, loader->plugins, plugin);
    load_error = link_input_providers(loader, plugin);
    if (load_error) {
        plugin->manifest = (plugin_manifest){.path = manifest->path, .load_error = load_error};
    }
    return plugin;
}

/* Returns an anonymous file with the bytes that were loaded as `plugin`, or -1. */
static int copy_plugin_file(const loaded_plugin *plugin) {
    const int source = open(plugin->manifest.path, O_RDONLY | O_CLOEXEC);
    if (source < 0) {
        return -1;
    }
    int copy = memfd_create("assay-plugin", MFD_CLOEXEC);
    struct stat file;
    if (copy >= 0 &&
        (sendfile(copy, source, NULL, MAX_COPIED_BYTES) != plugin->file_bytes ||
         fstat(source, &file) != 0 || get_modified_ns(&file) != plugin->file_modified_ns)) {
        close(copy);
        copy = -1;
    }
    close(source);
    return copy;
}

static loaded_plugin *load_plugin_copy(plugin_loader *loader, const loaded_plugin *plugin) {
    const int file = copy_plugin_file(plugin);
    if (file < 0) {
        return NULL;
    }
    /* dlopen() identifies libraries by name, and descriptor numbers repeat. So the name spells the
     * copy's serial number in binary, with path components that have no effect. */
    const char *path = arena_format(&loader->arena, "/proc/%d/fd/", (int)getpid());
    for (size_t serial = ++loader->copy_count; serial > 0; serial /= 2) {
        path = arena_format(&loader->arena, "%s%s", path, serial % 2 ? "./" : "/");
    }
    loaded_plugin *copy = arena_allocate(&loader->arena, 1, sizeof *copy);
    const char *load_error =
        load_library(&loader->arena, arena_format(&loader->arena, "%s%d", path, file), copy);
    close(file);
    const size_t expected_count = plugin->manifest.implementations.count;
    return !load_error && copy->manifest.implementations.count == expected_count ? copy : NULL;
}

const loaded_plugin *get_plugin_copy(plugin_loader *loader, loaded_plugin *plugin,
                                     int32_t copy_index) {
    if (plugin->can_copy && !plugin->copies[copy_index]) {
        plugin->copies[copy_index] = load_plugin_copy(loader, plugin);
        plugin->can_copy = plugin->copies[copy_index];
    }
    return plugin->can_copy ? plugin->copies[copy_index] : NULL;
}
