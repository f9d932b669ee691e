#include "base/files.h"
#include "cli/session_command.h"
#include "render/catalog_listing.h"

/* Opens each device at most once. */
typedef struct device_prober {
    memory_arena *arena;
    const plugin_catalog *catalog;
    worker_pool *workers;
    bool *is_probed; /* This array and the next have one element per device. */
    const char **unavailable_reasons;
} device_prober;

static const char *get_unavailable_reason(void *context,
                                          const implementation_entry *implementation) {
    const device_prober *prober = context;
    const char *missing_backend = catalog_find_missing_backend(prober->catalog, implementation);
    if (missing_backend) {
        return arena_format(prober->arena, MISSING_BACKEND_FORMAT, missing_backend);
    }
    const catalog_entry_list *devices = &prober->catalog->devices;
    const catalog_entry *device = catalog_find(devices, implementation->descriptor->device);
    const ptrdiff_t index = device - devices->items;
    if (!prober->is_probed[index]) {
        prober->is_probed[index] = true;
        prober->unavailable_reasons[index] =
            worker_pool_probe_device(prober->workers, prober->arena, device->reference);
    }
    return prober->unavailable_reasons[index];
}

/* The build records the plugins that it omitted for lack of a toolchain. */
static void print_omitted_plugins(memory_arena *arena) {
    string_buffer contents = {0};
    error_info ignored_error = {0};
    if (read_file(get_installed_path(arena, "lib/assay/left-out.txt"), MAX_INI_FILE_BYTES,
                  &contents, &ignored_error) &&
        contents.length > 0) {
        printf("\nThis build:\n%s", contents.bytes);
    }
    error_clear(&ignored_error);
    string_buffer_free(&contents);
}

static bool print_catalog(const command_arguments *arguments, const plugin_catalog *catalog,
                          worker_pool *workers, error_info *error) {
    memory_arena *arena = arguments->arena;
    device_prober prober = {arena, catalog, workers,
                            arena_allocate(arena, catalog->devices.count, sizeof(bool)),
                            arena_allocate(arena, catalog->devices.count, sizeof(char *))};
    const catalog_listing listing = {arena, catalog, stdout, get_unavailable_reason, &prober};
    if (arguments->operands.count == 0) {
        print_catalog_overview(&listing);
    } else {
        const catalog_entry *operation =
            catalog_find_operation(arena, catalog, arguments->operands.items[0], error);
        if (!operation) {
            return false;
        }
        print_operation_details(&listing, operation->descriptor);
    }
    print_omitted_plugins(arena);
    return true;
}

static enum exit_code list_in_session(session *self, const command_arguments *arguments,
                                      error_info *error) {
    return load_session_plugins(self, arguments, error) &&
                   print_catalog(arguments, &self->catalog, &self->workers, error)
               ? EXIT_OK
               : EXIT_BAD_INPUT;
}

static enum exit_code execute_list(const command_arguments *arguments, error_info *error) {
    return run_with_session(arguments, list_in_session, error);
}

const command list_command = {
    .name = "list",
    .operands = "[OP]",
    .max_operands = 1,
    .summary =
        "Show the operations, their parameters and implementations, and what cannot run here.",
    .options = (const command_option[]){PLUGIN_OPTION, IN_PROCESS_OPTION, {0}},
    .examples = "assay list\nassay list spmv\nassay list --plugin mine.so\n",
    .run = execute_list};
