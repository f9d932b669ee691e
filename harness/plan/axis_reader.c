#include "plan/axis_reader.h"

#include "config/value_parser.h"
#include "plan/axis_zip.h"
#include "plan/case_iterator.h"

static void create_axes(memory_arena *arena, planned_benchmark *benchmark) {
    const size_t parameter_count = count_parameters(benchmark->operation->parameters);
    benchmark->parameter_count = parameter_count;
    benchmark->axis_count = parameter_count + SWEPT_SETTING_COUNT;
    benchmark->axes = arena_allocate(arena, benchmark->axis_count, sizeof *benchmark->axes);
    for (size_t a = 0; a < benchmark->axis_count; a++) {
        benchmark->axes[a].parameter = a < parameter_count ? &benchmark->operation->parameters[a]
                                                           : &settings_table[a - parameter_count];
    }
}

static bool read_axis(memory_arena *arena, const planned_benchmark *benchmark, case_axis *axis,
                      bool keeps_duplicates, error_info *error) {
    const assay_parameter *parameter = axis->parameter;
    const config_section *section = benchmark->section;
    const config_key *key = find_config_key(&section->keys, parameter->name);
    const bool is_applicable = is_applicable_to(parameter, benchmark->operation->collective);
    if (is_applicable && key) {
        return (keeps_duplicates ? parse_value_sequence : parse_values)(
                   arena, parameter, key->value, key->directory, &axis->values, error) ||
               fail_at_key(key, error);
    }
    if (is_applicable && parameter->preset) {
        return parse_values(arena, parameter, parameter->preset, ".", &axis->values, error);
    }
    APPEND(arena, axis->values, UNSET_VALUE);
    return !is_applicable || parameter->flags & (ASSAY_OPTIONAL | ASSAY_ON_DEMAND) ||
           FAIL(error, "%s: [%s] has no cases: %s needs '%s'%s%s", section->location, section->name,
                benchmark->operation->name, parameter->name, parameter->summary ? ": " : "",
                parameter->summary ? parameter->summary : "");
}

/* Fails if a generator call needs the parameter `name`. */
static bool require_unneeded(const planned_benchmark *benchmark, const char *name,
                             error_info *error) {
    for (size_t a = 0; a < benchmark->parameter_count; a++) {
        const case_axis *axis = &benchmark->axes[a];
        for (size_t v = 0; v < axis->values.count; v++) {
            if (needs_parameter(axis, &axis->values.items[v], name)) {
                return FAIL(error, "%s: [%s] has no cases: %s needs '%s'",
                            benchmark->section->location, benchmark->section->name,
                            axis->values.items[v].text, name);
            }
        }
    }
    return true;
}

static bool has_choice(const case_axis *axis, int32_t choice) {
    bool is_found = false;
    for (size_t i = 0; i < axis->values.count; i++) {
        is_found =
            is_found || (axis->values.items[i].text && axis->values.items[i].choice == choice);
    }
    return is_found;
}

/* Nothing can be evicted between back-to-back calls. */
static bool require_warm_cache(memory_arena *arena, const planned_benchmark *benchmark,
                               error_info *error) {
    case_axis *settings = &benchmark->axes[benchmark->parameter_count];
    case_axis *cache = &settings[SETTING_CACHE];
    const config_key *key = find_setting_key(&benchmark->section->keys, SETTING_CACHE);
    if (has_choice(&settings[SETTING_TIMING], TIMING_PIPELINED) && has_platform(benchmark)) {
        return FAIL(error, "%s: timing = pipelined cannot be simulated on a platform",
                    benchmark->section->location);
    }
    if (!has_choice(&settings[SETTING_TIMING], TIMING_PIPELINED) || has_choice(cache, CACHE_WARM)) {
        return true;
    }
    if (key) {
        return FAIL(error,
                    "%s: timing = pipelined needs cache = warm (got %s), since nothing is evicted "
                    "between back-to-back calls",
                    key->location, key->value);
    }
    cache->values = (value_list){0};
    return parse_values(arena, cache->parameter, "warm", ".", &cache->values, error);
}

bool read_axes(memory_arena *arena, planned_benchmark *benchmark, const string_list *all_keys,
               error_info *error) {
    create_axes(arena, benchmark);
    size_t *group_ids = arena_allocate(arena, benchmark->axis_count, sizeof *group_ids);
    bool is_valid = read_zip_groups(arena, benchmark, all_keys, group_ids, error);
    for (size_t a = 0; is_valid && a < benchmark->axis_count; a++) {
        is_valid = read_axis(arena, benchmark, &benchmark->axes[a], group_ids[a] != a, error);
    }
    for (size_t a = 0; is_valid && a < benchmark->parameter_count; a++) {
        const case_axis *axis = &benchmark->axes[a];
        is_valid =
            axis->values.items[0].text || require_unneeded(benchmark, axis->parameter->name, error);
    }
    return is_valid && require_warm_cache(arena, benchmark, error) &&
           align_zip_groups(benchmark, group_ids, error) &&
           assign_case_indices(arena, benchmark, group_ids, error);
}
