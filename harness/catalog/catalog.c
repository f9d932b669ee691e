#include "catalog/catalog.h"

#include "base/string_util.h"
#include "catalog/descriptor_validation.h"

#include <strings.h>

const catalog_entry *catalog_find(const catalog_entry_list *entries, const char *name) {
    for (size_t i = 0; i < entries->count; i++) {
        if (strcasecmp(entries->items[i].name, name) == 0) {
            return &entries->items[i];
        }
    }
    return NULL;
}

const catalog_entry *catalog_find_operation(memory_arena *arena, const plugin_catalog *catalog,
                                            const char *name, error_info *error) {
    const catalog_entry *entry = catalog_find(&catalog->operations, name);
    if (!entry) {
        string_list names = {0};
        for (size_t i = 0; i < catalog->operations.count; i++) {
            APPEND(arena, names, catalog->operations.items[i].name);
        }
        error_set(error, "unknown operation '%s'%s", name, format_suggestion(arena, name, &names));
    }
    return entry;
}

const char *catalog_find_missing_backend(const plugin_catalog *catalog,
                                         const implementation_entry *implementation) {
    const char *device = implementation->descriptor->device;
    const char *group = implementation->descriptor->group;
    if (!catalog_find(&catalog->devices, device)) {
        return device;
    }
    return group && !catalog_find(&catalog->groups, group) ? group : NULL;
}

/* Two labeled builds of a plugin both define its operations; the first definition is used. */
static bool add_entry(memory_arena *arena, catalog_entry_list *entries, catalog_entry entry,
                      const char *kind, const plugin_source *source, error_info *error) {
    if (!entry.name) {
        return FAIL(error, "a %s has no name", kind);
    }
    const catalog_entry *earlier = catalog_find(entries, entry.name);
    if (!earlier) {
        APPEND(arena, *entries, entry);
    }
    return !earlier || source->label ||
           FAIL(error, "duplicate %s '%s', first defined in %s", kind, entry.name,
                earlier->reference.path);
}

/* A source file replaces an implementation from a plugin directory: it may be an edited copy. */
static bool add_implementation(memory_arena *arena, plugin_catalog *catalog,
                               implementation_entry entry, error_info *error) {
    for (size_t i = 0; i < catalog->implementations.count; i++) {
        implementation_entry *earlier = &catalog->implementations.items[i];
        if (strcasecmp(earlier->name, entry.name) != 0 ||
            is_simulated(earlier) != is_simulated(&entry) ||
            strcmp(earlier->descriptor->operation, entry.descriptor->operation) != 0) {
            continue;
        }
        if (is_source_file(entry.source) && !earlier->source->location) {
            *earlier = entry;
            return validate_implementation(arena, entry.descriptor, error);
        }
        return FAIL(error, "it repeats the name '%s' for %s, first defined in %s%s", entry.name,
                    entry.descriptor->operation, earlier->source->path,
                    earlier->source == entry.source ? ""
                                                    : "; to compare two builds, use LABEL=FILE");
    }
    APPEND(arena, catalog->implementations, entry);
    return validate_implementation(arena, entry.descriptor, error);
}

static const char *get_library_path(const plugin_source *source) {
    return source->library_path ? source->library_path : source->path;
}

static bool add_descriptors(memory_arena *arena, plugin_catalog *catalog,
                            const plugin_manifest *manifest, const plugin_source *source,
                            error_info *error) {
    const char *path = get_library_path(source);
    bool is_added = !manifest->load_error || FAIL(error, "%s", manifest->load_error);
    for (size_t i = 0; is_added && i < manifest->operations.count; i++) {
        const assay_operation *operation = &manifest->operations.items[i];
        const catalog_entry entry = {operation->name, operation, {path, i}};
        is_added = validate_operation(arena, operation, error) &&
                   add_entry(arena, &catalog->operations, entry, "operation", source, error);
    }
    for (size_t i = 0; is_added && i < manifest->devices.count; i++) {
        const assay_device *device = &manifest->devices.items[i];
        const catalog_entry entry = {device->name, device, {path, i}};
        is_added = add_entry(arena, &catalog->devices, entry, "device", source, error);
    }
    for (size_t i = 0; is_added && i < manifest->groups.count; i++) {
        const assay_group *group = &manifest->groups.items[i];
        const catalog_entry entry = {group->name, group, {path, i}};
        is_added = add_entry(arena, &catalog->groups, entry, "group", source, error);
    }
    for (size_t i = 0; is_added && i < manifest->implementations.count; i++) {
        const assay_implementation *descriptor = &manifest->implementations.items[i];
        const char *name = source->label
                               ? arena_format(arena, "%s:%s", source->label, descriptor->name)
                               : descriptor->name;
        const implementation_entry entry = {name, descriptor, {path, i}, source};
        is_added = add_implementation(arena, catalog, entry, error);
    }
    return is_added;
}

/* Adds all the descriptors of `manifest`, or none. */
static bool add_plugin(memory_arena *arena, plugin_catalog *catalog,
                       const plugin_manifest *manifest, const plugin_source *source,
                       error_info *error) {
    plugin_catalog extended = *catalog;
    if (!add_descriptors(arena, &extended, manifest, source, error)) {
        return false;
    }
    *catalog = extended;
    return true;
}

static bool validate_operation_reference(memory_arena *arena, const plugin_catalog *catalog,
                                         const implementation_entry *implementation,
                                         error_info *error) {
    const char *name = implementation->name;
    const catalog_entry *entry =
        catalog_find_operation(arena, catalog, implementation->descriptor->operation, error);
    if (!entry) {
        return FAIL(error, "'%s' implements an %s", name, error->message);
    }
    const assay_operation *operation = entry->descriptor;
    if (!implements_operation(implementation, operation)) {
        return FAIL(error, "'%s' must spell its operation '%s'", name, operation->name);
    }
    return operation->collective == (implementation->descriptor->group != NULL) ||
           FAIL(error, "'%s' must %s, since %s is %s collective", name,
                operation->collective ? "have .group = \"mpi\"" : "have no group", operation->name,
                operation->collective ? "a" : "not a");
}

/* Turns `error` into a warning and returns true, unless the user named the plugin. */
static bool handle_load_error(memory_arena *arena, plugin_catalog *catalog,
                              const plugin_source *source, error_info *error) {
    const char *message = arena_format(arena, "cannot load %s: %s", source->path, error->message);
    if (source->location) {
        return FAIL(error, "%s: %s", source->location, message);
    }
    APPEND(arena, catalog->warnings, message);
    error_clear(error);
    return true;
}

/* Removes the implementations that have no matching operation, which is known only once all
 * plugins are loaded, and moves those for the host to the front. */
static bool resolve_implementations(memory_arena *arena, plugin_catalog *catalog,
                                    error_info *error) {
    const plugin_catalog unresolved = *catalog;
    catalog->implementations.count = 0; /* The next APPEND allocates a new array. */
    for (int32_t is_host_pass = 1; is_host_pass >= 0; is_host_pass--) {
        for (size_t i = 0; i < unresolved.implementations.count; i++) {
            const implementation_entry *entry = &unresolved.implementations.items[i];
            if ((strcmp(entry->descriptor->device, "host") == 0) != is_host_pass) {
                continue;
            }
            if (validate_operation_reference(arena, catalog, entry, error)) {
                APPEND(arena, catalog->implementations, *entry);
            } else if (!handle_load_error(arena, catalog, entry->source, error)) {
                return false;
            }
        }
    }
    return true;
}

bool catalog_load(memory_arena *arena, const plugin_source_list *sources,
                  manifest_reader read_manifest, void *context, plugin_catalog *catalog,
                  error_info *error) {
    *catalog = (plugin_catalog){0};
    for (size_t i = 0; i < sources->count; i++) {
        const plugin_source *source = &sources->items[i];
        plugin_manifest manifest = {0};
        const bool is_added =
            read_manifest(context, arena, get_library_path(source), &manifest, error)
                ? add_plugin(arena, catalog, &manifest, source, error)
                : FAIL(error, "while it was being loaded, %s", error->message);
        if (!is_added && !handle_load_error(arena, catalog, source, error)) {
            return false;
        }
    }
    return resolve_implementations(arena, catalog, error);
}
