#include "plan/variant_selection.h"

#include "base/string_util.h"
#include "config/list_parser.h"
#include "config/value_parser.h"

#include <fnmatch.h>
#include <strings.h>

typedef struct variant_selector {
    memory_arena *arena;
    const plugin_catalog *catalog;
    plan_options options;
    planned_benchmark *benchmark;
    string_list *warnings;
    error_info *error;
} variant_selector;

/* A pattern without a label also matches the labeled builds. */
static bool matches_implementation(const char *pattern, const implementation_entry *entry) {
    return strcasecmp(pattern, entry->name) == 0 ||
           fnmatch(pattern, entry->name, FNM_CASEFOLD) == 0 ||
           fnmatch(pattern, entry->descriptor->name, FNM_CASEFOLD) == 0;
}

/* Whether `pattern` matches an implementation of `operation`, or of any if that is NULL. */
static bool has_match(const plugin_catalog *catalog, const assay_operation *operation,
                      const char *pattern) {
    for (size_t i = 0; i < catalog->implementations.count; i++) {
        const implementation_entry *entry = &catalog->implementations.items[i];
        if (matches_implementation(pattern, entry) &&
            (!operation || implements_operation(entry, operation))) {
            return true;
        }
    }
    return false;
}

/* "cuda.*" for "cuda.vector". */
static const char *get_family_pattern(memory_arena *arena, const char *name) {
    return strchr(name, '.') ? arena_format(arena, "%.*s.*", (int)strcspn(name, "."), name) : name;
}

static const char *format_unknown_pattern(const variant_selector *selector, const char *pattern) {
    memory_arena *arena = selector->arena;
    const assay_operation *operation = selector->benchmark->operation;
    string_list names = {0};
    for (size_t i = 0; i < selector->catalog->implementations.count; i++) {
        const implementation_entry *entry = &selector->catalog->implementations.items[i];
        if (implements_operation(entry, operation)) {
            APPEND(arena, names,
                   ends_with(pattern, ".*") ? get_family_pattern(arena, entry->name) : entry->name);
        }
    }
    return arena_format(
        arena, "unknown implementation '%s' of %s%s ('assay list %s' shows those in this build)",
        pattern, operation->name, format_suggestion(arena, pattern, &names), operation->name);
}

/* Reports a pattern whose matches all need a platform where there is none, or the reverse. */
static bool validate_simulation_match(const variant_selector *selector, const config_key *key,
                                      const char *pattern) {
    const planned_benchmark *benchmark = selector->benchmark;
    bool has_match_by_kind[2] = {false, false};
    for (size_t i = 0; i < selector->catalog->implementations.count; i++) {
        const implementation_entry *entry = &selector->catalog->implementations.items[i];
        has_match_by_kind[is_simulated(entry)] |=
            implements_operation(entry, benchmark->operation) &&
            matches_implementation(pattern, entry);
    }
    const bool is_simulation = has_platform(benchmark);
    if (has_match_by_kind[is_simulation] || !has_match_by_kind[!is_simulation]) {
        return true;
    }
    const char *message = arena_format(
        selector->arena, "'%s' %s", pattern,
        is_simulation ? "cannot run on a platform: its plugin was not compiled with smpicc"
                      : "needs a platform: its plugin was compiled with smpicc");
    if (key->is_shared) {
        string_list_add(selector->arena, selector->warnings, message);
    }
    return key->is_shared || FAIL(selector->error, "%s", message);
}

/* A shared pattern or an exclusion may be meant for another operation. An exclusion may also be
 * meant for a family that this build lacks, which is only a warning. */
static bool validate_pattern(const variant_selector *selector, const config_key *key,
                             const char *item) {
    memory_arena *arena = selector->arena;
    const char *excluded_pattern = get_excluded_pattern(arena, item);
    const char *pattern = excluded_pattern ? excluded_pattern : item;
    if (!excluded_pattern && !validate_simulation_match(selector, key, pattern)) {
        return false;
    }
    if (has_match(selector->catalog,
                  key->is_shared || excluded_pattern ? NULL : selector->benchmark->operation,
                  pattern)) {
        return true;
    }
    if (excluded_pattern && strchr(pattern, '.') &&
        !has_match(selector->catalog, NULL, get_family_pattern(arena, pattern))) {
        string_list_add(arena, selector->warnings,
                        arena_format(arena, "%s: %s: '%s' matches no implementation in this build",
                                     key->location, key->name, item));
        return true;
    }
    return FAIL(selector->error, "%s", format_unknown_pattern(selector, pattern));
}

/* Leaves `patterns` empty if the setting is absent. A list of only exclusions starts from *. */
static bool read_patterns(const variant_selector *selector, setting_id id, string_list *patterns) {
    const config_key *key = find_setting_key(&selector->benchmark->section->keys, id);
    if (!key) {
        return true;
    }
    string_list items = {0};
    bool is_valid = parse_pattern_list(selector->arena, key->value, &items, selector->error);
    for (size_t i = 0; is_valid && i < items.count; i++) {
        if (i == 0 && get_excluded_pattern(selector->arena, items.items[i])) {
            APPEND(selector->arena, *patterns, "*");
        }
        APPEND(selector->arena, *patterns, items.items[i]);
        is_valid = validate_pattern(selector, key, items.items[i]);
    }
    return is_valid || fail_at_key(key, selector->error);
}

/* The index of the first pattern that selects `entry` with no later exclusion of it, or -1. */
static ptrdiff_t find_selecting_pattern(memory_arena *arena, const string_list *patterns,
                                        const implementation_entry *entry) {
    ptrdiff_t index = -1;
    for (size_t i = 0; i < patterns->count; i++) {
        const char *excluded_pattern = get_excluded_pattern(arena, patterns->items[i]);
        if (excluded_pattern) {
            index = matches_implementation(excluded_pattern, entry) ? -1 : index;
        } else if (index < 0 && matches_implementation(patterns->items[i], entry)) {
            index = (ptrdiff_t)i;
        }
    }
    return index;
}

static bool read_tunable(const variant_selector *selector,
                         const assay_implementation *implementation, size_t index,
                         value_list *values) {
    memory_arena *arena = selector->arena;
    const assay_parameter *tunable = &implementation->tunables[index];
    const config_key *key = find_config_key(&selector->benchmark->section->keys,
                                            format_tunable_key(arena, implementation, index));
    if (key) {
        return parse_values(arena, tunable, key->value, key->directory, values, selector->error) ||
               fail_at_key(key, selector->error);
    }
    const char *choices = tunable->kind == ASSAY_BOOLEAN ? "false, true" : tunable->choices;
    return parse_values(arena, tunable,
                        selector->options.is_check && choices ? choices : tunable->preset, ".",
                        values, selector->error);
}

static bool append_space(const variant_selector *selector, const implementation_entry *entry,
                         bool is_baseline) {
    memory_arena *arena = selector->arena;
    planned_benchmark *benchmark = selector->benchmark;
    const compile_settings *settings = benchmark->compile;
    variant_space space = {entry, is_baseline, settings,
                           .tunable_count = count_parameters(entry->descriptor->tunables)};
    for (size_t t = 0; t < space.tunable_count; t++) {
        APPEND(arena, space.keys, format_tunable_key(arena, entry->descriptor, t));
        APPEND(arena, space.axes, (value_list){0});
        if (!read_tunable(selector, entry->descriptor, t, &space.axes.items[t])) {
            return false;
        }
    }
    for (size_t d = 0; is_source_file(entry->source) && d < settings->define_keys.count; d++) {
        APPEND(arena, space.keys, settings->define_keys.items[d]);
        APPEND(arena, space.axes, settings->define_values.items[d]);
    }
    const double count = count_combinations(space.axes.items, space.axes.count);
    if (count > MAX_COMBINATIONS) {
        return FAIL(selector->error, "%s: [%s] has %.0f combinations for %s; the limit is %d",
                    benchmark->section->location, benchmark->section->name, count, entry->name,
                    MAX_COMBINATIONS);
    }
    space.combination_count = (size_t)count;
    APPEND(arena, benchmark->spaces, space);
    return true;
}

/* A source file may need its own section's defines and flags, so another section's * omits it. */
static ptrdiff_t find_eligible_pattern(const variant_selector *selector,
                                       const string_list *patterns,
                                       const implementation_entry *entry) {
    const planned_benchmark *benchmark = selector->benchmark;
    if (!implements_operation(entry, benchmark->operation) ||
        is_simulated(entry) != has_platform(benchmark) ||
        (selector->options.only_named_plugins && !entry->source->location)) {
        return -1;
    }
    const ptrdiff_t index = find_selecting_pattern(selector->arena, patterns, entry);
    const bool is_foreign_source = is_source_file(entry->source) &&
                                   !is_source_named_in(entry->source, &benchmark->section->keys);
    return index >= 0 && is_foreign_source && strcmp(patterns->items[index], "*") == 0 ? -1 : index;
}

bool select_variants(memory_arena *arena, const plugin_catalog *catalog, plan_options options,
                     planned_benchmark *benchmark, string_list *warnings, error_info *error) {
    const variant_selector selector = {arena, catalog, options, benchmark, warnings, error};
    string_list patterns = {0};
    string_list baseline_patterns = {0};
    if (!read_patterns(&selector, SETTING_IMPL, &patterns) ||
        !read_patterns(&selector, SETTING_BASELINE, &baseline_patterns)) {
        return false;
    }
    if (patterns.count == 0) {
        APPEND(arena, patterns, settings_table[SETTING_IMPL].preset);
    }
    benchmark->has_baseline = baseline_patterns.count > 0;
    const size_t entry_count = catalog->implementations.count;
    const implementation_entry *entries = catalog->implementations.items;
    ptrdiff_t *pattern_indices = arena_allocate(arena, entry_count, sizeof *pattern_indices);
    for (size_t i = 0; i < entry_count; i++) {
        pattern_indices[i] = find_eligible_pattern(&selector, &patterns, &entries[i]);
    }
    for (ptrdiff_t p = 0; p < (ptrdiff_t)patterns.count; p++) {
        for (size_t i = 0; i < entry_count; i++) {
            if (pattern_indices[i] == p &&
                !append_space(&selector, &entries[i],
                              find_selecting_pattern(arena, &baseline_patterns, &entries[i]) >=
                                  0)) {
                return false;
            }
        }
    }
    return true;
}
