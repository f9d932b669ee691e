#include "session/source_plugins.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "measure/random.h"

#include <assert.h>

/* How many combinations are tried for a source's descriptors, and drawn to find those. */
enum { MAX_CATALOG_BUILDS = 32, MAX_CATALOG_DRAWS = 10000 };

/* The keys of the first section that uses `source`, or else those of --set. */
static const config_key_list *find_source_keys(const config_set *configs,
                                               const plugin_source *source) {
    for (size_t i = 0; i < configs->sections.count; i++) {
        if (is_source_named_in(source, &configs->sections.items[i].keys)) {
            return &configs->sections.items[i].keys;
        }
    }
    return &configs->overrides;
}

typedef struct catalog_builds {
    variant_space space; /* Of the defines alone. */
    compile_request_list requests;
    LIST(size_t) combinations; /* One for each request; SIZE_MAX for one without defines. */
} catalog_builds;

static void add_catalog_build(memory_arena *arena, catalog_builds *builds, size_t combination) {
    const variant_space *space = &builds->space;
    for (size_t i = 0; i < builds->combinations.count; i++) {
        if (builds->combinations.items[i] == combination) {
            return;
        }
    }
    APPEND(arena, builds->combinations, combination);
    APPEND(arena, builds->requests,
           (compile_request){space->implementation->source->path, space->settings,
                             combination == SIZE_MAX
                                 ? (job_values){0}
                                 : create_variant(arena, space, combination).defines});
}

/* Random allowed combinations, the first one, and no defines. A run needs the first one anyway, and
 * a search the random ones. */
static void list_catalog_builds(memory_arena *arena, catalog_builds *builds, bool is_search,
                                uint64_t seed) {
    variant_space *space = &builds->space;
    const double product = count_combinations(space->axes.items, space->axes.count);
    const size_t count = product < MAX_COMBINATIONS ? (size_t)product : MAX_COMBINATIONS;
    assert(count > 0);
    bind_constraint_names(arena, space, NULL, 0, &(string_list){0});
    size_t first = 0;
    while (first < count && !is_combination_allowed(space, first, NULL)) {
        first++;
    }
    if (!is_search) {
        add_catalog_build(arena, builds, first % count);
    }
    for (size_t i = 0; i < MAX_CATALOG_DRAWS && builds->requests.count < MAX_CATALOG_BUILDS; i++) {
        const size_t combination = get_random_word(seed, 0, i) % count;
        if (is_combination_allowed(space, combination, NULL)) {
            add_catalog_build(arena, builds, combination);
        }
    }
    add_catalog_build(arena, builds, first % count);
    if (space->axes.count > 0) {
        add_catalog_build(arena, builds, SIZE_MAX);
    }
}

static void adopt_build(memory_arena *arena, plugin_source *source, cached_library library,
                        size_t combination) {
    if (library.path && !source->library_path) {
        source->library_path = library.path;
        source->source_hash = library.source_hash;
    }
    if (library.path && combination != SIZE_MAX) {
        APPEND(arena, source->built_combinations, combination);
    }
}

static bool compile_catalog_source(memory_arena *arena, session *self, plugin_source *source,
                                   error_info *error) {
    const config_key_list *keys = find_source_keys(&self->configs, source);
    compile_settings *settings = arena_allocate(arena, 1, sizeof *settings);
    if (!read_compile_settings(arena, keys, settings, error)) {
        return false;
    }
    const implementation_entry entry = {.source = source};
    catalog_builds builds = {
        {&entry, .settings = settings, .keys = settings->define_keys,
         .axes = {settings->define_values.items, settings->define_values.count}}};
    const config_key *seed = find_setting_key(keys, SETTING_SEED);
    list_catalog_builds(arena, &builds, self->compiles_ahead,
                        seed ? hash_bytes(seed->value, strlen(seed->value)) : 0);
    const compile_request_list requests = builds.requests;
    for (size_t start = 0; start < requests.count && !source->library_path;) {
        const size_t batch_size =
            start == 0 && !self->compiles_ahead ? 1 : (size_t)count_usable_cores();
        const size_t end =
            start + batch_size < requests.count ? start + batch_size : requests.count;
        if (!compile_plugins(&self->compiler, arena,
                             (compile_request_list){requests.items + start, end - start}, error)) {
            return FAIL(error, "%s: %s", source->location, error->message);
        }
        for (; start < end; start++) {
            adopt_build(arena, source, requests.items[start].library,
                        builds.combinations.items[start]);
        }
    }
    return source->library_path || FAIL(error, "%s: cannot compile %s: %s", source->location,
                                        source->path, requests.items[0].failure);
}

bool compile_catalog_sources(memory_arena *arena, session *self, error_info *error) {
    for (size_t i = 0; i < self->sources.count; i++) {
        plugin_source *source = &self->sources.items[i];
        if (is_source_file(source) && !compile_catalog_source(arena, self, source, error)) {
            return false;
        }
    }
    return true;
}

static bool are_strings_equal(const char *first, const char *second) {
    return first && second ? strcmp(first, second) == 0 : first == second;
}

/* Whether a worker can run `built` with the tunables and the launch that `listed` was planned for.
 */
static bool is_same_interface(const assay_implementation *built,
                              const assay_implementation *listed) {
    const size_t tunable_count = count_parameters(listed->tunables);
    bool is_same = strcmp(built->name, listed->name) == 0 &&
                   strcmp(built->operation, listed->operation) == 0 &&
                   strcmp(built->device, listed->device) == 0 &&
                   are_strings_equal(built->group, listed->group) &&
                   are_strings_equal(built->environment, listed->environment) &&
                   count_parameters(built->tunables) == tunable_count;
    for (size_t i = 0; is_same && i < tunable_count; i++) {
        is_same = strcmp(built->tunables[i].name, listed->tunables[i].name) == 0 &&
                  built->tunables[i].kind == listed->tunables[i].kind &&
                  are_strings_equal(built->tunables[i].choices, listed->tunables[i].choices);
    }
    return is_same;
}

/* Defines can change a plugin's table, so the implementation is looked up in each build. The
 * device's plugin is loaded first, since it knows where its runtime library is. */
static bool locate_implementation(memory_arena *arena, session *self, benchmark_variant *variant,
                                  error_info *error) {
    const assay_implementation *listed = variant->implementation->descriptor;
    const catalog_entry *device = catalog_find(&self->catalog.devices, listed->device);
    plugin_manifest manifest;
    if ((device && !worker_pool_describe_plugin(&self->workers, arena, device->reference.path,
                                                &manifest, error)) ||
        !worker_pool_describe_plugin(&self->workers, arena, variant->code.path, &manifest, error)) {
        return false;
    }
    if (manifest.load_error) {
        return FAIL(error, "%s", manifest.load_error);
    }
    for (size_t i = 0; i < manifest.implementations.count; i++) {
        if (is_same_interface(&manifest.implementations.items[i], listed)) {
            variant->code.index = i;
            return true;
        }
    }
    return FAIL(error, "it has no %s with the same operation, device and tunables", listed->name);
}

static void assign_build(memory_arena *arena, session *self, benchmark_variant *variant,
                         const compile_request *request) {
    variant->code.path = request->library.path;
    if (request->failure) {
        variant->failure_reason = REASON_COMPILE_FAILED;
        variant->failure = request->failure;
        return;
    }
    memory_arena scratch = {0};
    error_info error = {0};
    if (variant->code.path && !locate_implementation(&scratch, self, variant, &error)) {
        variant->failure_reason = REASON_PLUGIN_LOAD_FAILED;
        variant->failure = arena_format(arena, "cannot load this build of %s: %s",
                                        request->source_path, error.message);
    }
    error_clear(&error);
    arena_free(&scratch);
}

bool compile_variants(memory_arena *arena, session *self, variant_list variants,
                      error_info *error) {
    compile_request_list requests = {0};
    for (size_t i = 0; i < variants.count; i++) {
        const benchmark_variant *variant = &variants.items[i];
        const plugin_source *source = variant->implementation->source;
        if (is_source_file(source)) {
            APPEND(arena, requests,
                   (compile_request){source->path, variant->space->settings, variant->defines});
        }
    }
    if (!compile_plugins(&self->compiler, arena, requests, error)) {
        return false;
    }
    for (size_t i = 0, next = 0; i < variants.count && next < requests.count; i++) {
        if (is_source_file(variants.items[i].implementation->source)) {
            assign_build(arena, self, &variants.items[i], &requests.items[next++]);
        }
    }
    return !get_interrupt_signal() || FAIL(error, "interrupted");
}
