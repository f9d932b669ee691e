#include "plan/benchmark_plan.h"

#include "base/string_util.h"
#include "config/list_parser.h"
#include "config/value_parser.h"
#include "plan/axis_reader.h"
#include "plan/variant_enumeration.h"
#include "plan/variant_selection.h"

typedef struct plan_builder {
    memory_arena *arena;
    const config_set *configs;
    const plugin_catalog *catalog;
    plan_options options;
    string_list all_keys;   /* Those of any operation. */
    bool *is_override_used; /* For each of configs->overrides: some section accepts it. */
    size_t index_count;     /* Of all sections so far. */
    benchmark_plan *plan;
    error_info *error;
} plan_builder;

/* The keys that a section for `operation` accepts; with NULL, those of any operation. */
static string_list list_valid_keys(memory_arena *arena, const plugin_catalog *catalog,
                                   const assay_operation *operation) {
    string_list names = {0};
    for (const assay_parameter *setting = settings_table; setting->size; setting++) {
        if (!operation || is_applicable_to(setting, operation->collective)) {
            APPEND(arena, names, setting->name);
        }
    }
    for (size_t i = 0; i < catalog->operations.count; i++) {
        const assay_operation *candidate = catalog->operations.items[i].descriptor;
        for (size_t p = 0; (!operation || candidate == operation) && candidate->parameters[p].size;
             p++) {
            APPEND(arena, names, candidate->parameters[p].name);
        }
    }
    for (size_t i = 0; i < catalog->implementations.count; i++) {
        const implementation_entry *entry = &catalog->implementations.items[i];
        const bool is_relevant = !operation || implements_operation(entry, operation);
        for (size_t t = 0; is_relevant && entry->descriptor->tunables[t].size; t++) {
            APPEND(arena, names, format_tunable_key(arena, entry->descriptor, t));
        }
    }
    return names;
}

static bool contains_name(const string_list *names, const char *name) {
    return string_list_find_ignoring_case(names, name) < names->count;
}

/* A shared key may be meant for another operation. benchmark->operation may be NULL. */
static bool validate_keys(const plan_builder *builder, const planned_benchmark *benchmark) {
    const assay_operation *operation = benchmark->operation;
    const string_list valid_keys = list_valid_keys(builder->arena, builder->catalog, operation);
    const config_key_list *overrides = &builder->configs->overrides;
    for (size_t i = 0; i < overrides->count; i++) {
        builder->is_override_used[i] |= contains_name(&valid_keys, overrides->items[i].name);
    }
    for (size_t i = 0; i < benchmark->section->keys.count; i++) {
        const config_key *key = &benchmark->section->keys.items[i];
        if (!get_define_name(key->name) &&
            !contains_name(key->is_shared ? &builder->all_keys : &valid_keys, key->name)) {
            const bool names_operation = operation && !key->is_shared;
            return FAIL(builder->error, "%s: unknown key '%s'%s%s%s", key->location, key->name,
                        names_operation ? " for " : "", names_operation ? operation->name : "",
                        format_suggestion(builder->arena, key->name, &valid_keys));
        }
    }
    return true;
}

static bool read_operation(const plan_builder *builder, planned_benchmark *benchmark) {
    const config_section *section = benchmark->section;
    const config_key *key = find_setting_key(&section->keys, SETTING_OP);
    error_info *error = builder->error;
    if (!key) {
        return validate_keys(builder, benchmark) &&
               FAIL(error, "%s: [%s] has no '%s', so it has no cases", section->location,
                    section->name, get_setting_name(SETTING_OP));
    }
    const catalog_entry *entry = catalog_find_operation(
        builder->arena, builder->catalog, strip_quotes(builder->arena, key->value), error);
    if (!entry) {
        return FAIL(error, "%s: %s%s", key->location, error->message,
                    strchr(key->value, ',') ? " (each operation needs a section of its own)" : "");
    }
    benchmark->operation = entry->descriptor;
    benchmark->operation_reference = entry->reference;
    return true;
}

/* The section's key for the setting, or else one whose value is the preset, which may be NULL. */
static config_key get_key_or_preset(const config_section *section, setting_id id) {
    const config_key *key = find_setting_key(&section->keys, id);
    return key ? *key
               : (config_key){get_setting_name(id), settings_table[id].preset, "default", "."};
}

static bool read_fixed_settings(memory_arena *arena, planned_benchmark *benchmark,
                                error_info *error) {
    assay_value *values = benchmark->fixed_settings;
    for (setting_id id = (setting_id)SWEPT_SETTING_COUNT; id < SETTING_COUNT; id++) {
        const config_key key = get_key_or_preset(benchmark->section, id);
        if (key.value &&
            !parse_setting_value(arena, &settings_table[id], key.value, &values[id], error)) {
            return fail_at_key(&key, error);
        }
    }
    benchmark->timeout = values[SETTING_TIMEOUT].real;
    benchmark->settings.gpu = (int32_t)values[SETTING_GPU].integer;
    benchmark->settings.oversubscribe = values[SETTING_OVERSUBSCRIBE].integer;
    benchmark->settings.max_time = values[SETTING_MAX_TIME].real;
    benchmark->settings.interval = values[SETTING_INTERVAL].real;
    const config_key launcher_key = get_key_or_preset(benchmark->section, SETTING_LAUNCHER);
    return launcher_parse(arena, values[SETTING_LAUNCHER].text, launcher_key.directory,
                          &benchmark->launcher, error) ||
           fail_at_key(&launcher_key, error);
}

static bool require_simulator(const plan_builder *builder, const planned_benchmark *benchmark) {
    bool has_simulator = !has_platform(benchmark);
    for (size_t i = 0; i < builder->catalog->implementations.count; i++) {
        has_simulator |= is_simulated(&builder->catalog->implementations.items[i]);
    }
    return has_simulator ||
           FAIL(builder->error,
                "%s: platform needs the simulator's plugins, which this build lacks ('assay list' "
                "gives the reason)",
                find_setting_key(&benchmark->section->keys, SETTING_PLATFORM)->location);
}

/* A section without variants is an error only if its own file selected the implementations. */
static bool handle_empty_selection(const plan_builder *builder,
                                   const planned_benchmark *benchmark) {
    const config_key *key = find_setting_key(&benchmark->section->keys, SETTING_IMPL);
    const char *section_name = benchmark->section->name;
    if (builder->options.is_check) {
        return true;
    }
    if (key && !is_override_key(key)) {
        return FAIL(builder->error, "%s: [%s] has no cases: no implementation of %s matches '%s'",
                    key->location, section_name, benchmark->operation->name, key->value);
    }
    APPEND(builder->arena, builder->plan->warnings,
           arena_format(builder->arena, "[%s] is left out: %s has no %s", section_name,
                        benchmark->operation->name,
                        key ? "such implementation" : "implementation in this build"));
    return true;
}

/* A shared define may be meant for another section. */
static bool validate_defines(const plan_builder *builder, const planned_benchmark *benchmark) {
    bool has_source_file = false;
    for (size_t i = 0; i < benchmark->spaces.count; i++) {
        has_source_file |= is_source_file(benchmark->spaces.items[i].implementation->source);
    }
    const config_key_list *overrides = &builder->configs->overrides;
    for (size_t i = 0; i < overrides->count; i++) {
        builder->is_override_used[i] |=
            has_source_file && get_define_name(overrides->items[i].name);
    }
    const config_key_list *keys = &benchmark->section->keys;
    const config_key *impl_key = find_setting_key(keys, SETTING_IMPL);
    const bool is_accepted = has_source_file || (impl_key && is_override_key(impl_key));
    for (size_t i = 0; !is_accepted && i < keys->count; i++) {
        if (!keys->items[i].is_shared && get_define_name(keys->items[i].name)) {
            error_set(builder->error, "[%s] selects no implementation from a .c or .cu file",
                      benchmark->section->name);
            return fail_at_key(&keys->items[i], builder->error);
        }
    }
    return true;
}

/* A shared constraint may name the keys of any section. */
static string_list list_constraint_keys(const plan_builder *builder,
                                        const planned_benchmark *benchmark) {
    const config_key *key = find_setting_key(&benchmark->section->keys, SETTING_CONSTRAINT);
    if (!key) {
        return (string_list){0};
    }
    string_list names = list_valid_keys(builder->arena, builder->catalog,
                                        key->is_shared ? NULL : benchmark->operation);
    for (size_t s = 0; s < builder->configs->sections.count; s++) {
        const config_section *section = &builder->configs->sections.items[s];
        const bool is_relevant = key->is_shared || section == benchmark->section;
        for (size_t i = 0; is_relevant && i < section->keys.count; i++) {
            if (get_define_name(section->keys.items[i].name)) {
                string_list_add(builder->arena, &names, section->keys.items[i].name);
            }
        }
    }
    return names;
}

static void select_default_launcher(const plan_builder *builder, planned_benchmark *benchmark) {
    const char *name = benchmark->variants.items[0].implementation->descriptor->group;
    const catalog_entry *group = name ? catalog_find(&builder->catalog->groups, name) : NULL;
    if (group && !find_setting_key(&benchmark->section->keys, SETTING_LAUNCHER)) {
        launcher_select_default(builder->arena, group->descriptor, &benchmark->launcher);
    }
}

static bool add_benchmark(plan_builder *builder, const config_section *section) {
    memory_arena *arena = builder->arena;
    benchmark_plan *plan = builder->plan;
    error_info *error = builder->error;
    compile_settings *compile = arena_allocate(arena, 1, sizeof *compile);
    planned_benchmark benchmark = {.compile = compile,
                                   .section = section,
                                   .shard = builder->options.shard,
                                   .first_index = builder->index_count};
    if (!read_operation(builder, &benchmark) || !validate_keys(builder, &benchmark) ||
        !read_fixed_settings(arena, &benchmark, error) || !require_simulator(builder, &benchmark) ||
        !read_compile_settings(arena, &section->keys, compile, error) ||
        !select_variants(arena, builder->catalog, builder->options, &benchmark, &plan->warnings,
                         error) ||
        (benchmark.spaces.count == 0 && !handle_empty_selection(builder, &benchmark)) ||
        !validate_defines(builder, &benchmark) ||
        !read_axes(arena, &benchmark, &builder->all_keys, error)) {
        return false;
    }
    builder->index_count += benchmark.index_count;
    if (builder->index_count > MAX_CASES) {
        return FAIL(error, "%s: the run has %zu cases or more; the limit is %d", section->location,
                    builder->index_count, MAX_CASES);
    }
    const string_list constraint_keys = list_constraint_keys(builder, &benchmark);
    if (!enumerate_variants(arena, &benchmark, builder->options, &constraint_keys, error)) {
        return false;
    }
    if (benchmark.variants.count > 0) {
        select_default_launcher(builder, &benchmark);
        APPEND(arena, plan->benchmarks, benchmark);
        plan->case_count += benchmark.case_count;
        plan->row_count += benchmark.row_count;
    }
    return true;
}

bool benchmark_plan_build(memory_arena *arena, const config_set *configs,
                          const plugin_catalog *catalog, plan_options options, benchmark_plan *plan,
                          error_info *error) {
    const config_key_list *overrides = &configs->overrides;
    plan_builder builder = {.arena = arena,
                            .configs = configs,
                            .catalog = catalog,
                            .options = options,
                            .all_keys = list_valid_keys(arena, catalog, NULL),
                            .is_override_used =
                                arena_allocate(arena, overrides->count, sizeof(bool)),
                            .plan = plan,
                            .error = error};
    *plan = (benchmark_plan){0};
    bool is_valid = true;
    for (size_t i = 0; is_valid && i < configs->sections.count; i++) {
        is_valid = add_benchmark(&builder, &configs->sections.items[i]);
    }
    for (size_t i = 0; is_valid && i < overrides->count; i++) {
        is_valid = builder.is_override_used[i] ||
                   FAIL(error, "--set: no section can have the key '%s'", overrides->items[i].name);
    }
    return is_valid;
}
