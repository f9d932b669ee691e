#include "plan/variant_enumeration.h"

#include "base/string_util.h"

enum { MAX_VARIANTS = 1000 };

static void add_choices(memory_arena *arena, const assay_parameter *table, string_list *words) {
    for (const assay_parameter *parameter = table; parameter->size; parameter++) {
        const string_list choices = split_string(arena, parameter->choices, ",");
        for (size_t i = 0; i < choices.count; i++) {
            APPEND(arena, *words, choices.items[i]);
        }
    }
}

/* The words that a constraint may use without quotes, as in dtype == f32. */
static string_list list_text_values(memory_arena *arena, const planned_benchmark *benchmark) {
    string_list words = {0};
    add_choices(arena, settings_table, &words);
    add_choices(arena, benchmark->operation->parameters, &words);
    for (size_t s = 0; s < benchmark->spaces.count; s++) {
        add_choices(arena, benchmark->spaces.items[s].implementation->descriptor->tunables, &words);
    }
    for (size_t d = 0; d < benchmark->compile->define_values.count; d++) {
        const value_list *values = &benchmark->compile->define_values.items[d];
        for (size_t i = 0; i < values->count; i++) {
            APPEND(arena, words, values->items[i].text);
        }
    }
    return words;
}

static bool validate_names(memory_arena *arena, const constraint_expression *constraint,
                           const string_list *valid_keys, const string_list *text_values,
                           error_info *error) {
    string_list valid_names = {0};
    for (size_t i = 0; i < valid_keys->count; i++) {
        const char *key = valid_keys->items[i];
        const assay_parameter *setting = find_setting(key);
        if (!setting || setting - settings_table < SWEPT_SETTING_COUNT) {
            APPEND(arena, valid_names, key);
            APPEND(arena, valid_names, strchr(key, '.') ? strrchr(key, '.') + 1 : key);
        }
    }
    for (size_t i = 0; i < constraint->names.count; i++) {
        const char *name = constraint->names.items[i];
        if (string_list_find_ignoring_case(&valid_names, name) == valid_names.count &&
            string_list_find_ignoring_case(text_values, name) == text_values->count) {
            return FAIL(error, "unknown name '%s'%s", name,
                        format_suggestion(arena, name, &valid_names));
        }
    }
    return true;
}

/* Returns whether a case of any shard allows the combination. Counts its rows in this shard, and
 * marks their cases in `has_rows`. */
static bool add_rows(planned_benchmark *benchmark, const variant_space *space, size_t combination,
                     assay_value *values, bool *has_rows) {
    if (!is_combination_allowed(space, combination, NULL)) {
        return false;
    }
    if (!depends_on_case(space)) {
        benchmark->row_count += benchmark->case_count;
        return true;
    }
    planned_benchmark unsharded = *benchmark;
    unsharded.shard = (run_shard){0};
    bool is_allowed = false;
    for (size_t case_index = 0; case_index < benchmark->index_count; case_index++) {
        if (get_case_values(&unsharded, case_index, values) &&
            is_combination_allowed(space, combination, values)) {
            is_allowed = true;
            has_rows[case_index] =
                shard_contains(benchmark->shard, benchmark->first_index + case_index);
            benchmark->row_count += has_rows[case_index];
        }
    }
    return is_allowed;
}

static bool append_variants(memory_arena *arena, planned_benchmark *benchmark,
                            const variant_space *space, plan_options options, bool *has_rows,
                            error_info *error) {
    assay_value *values = arena_allocate(arena, benchmark->axis_count, sizeof *values);
    const size_t first_index = benchmark->variants.count;
    for (size_t combination = 0; combination < space->combination_count; combination++) {
        if (!add_rows(benchmark, space, combination, values, has_rows)) {
            continue;
        }
        if (benchmark->variants.count == MAX_VARIANTS) {
            return FAIL(error,
                        "%s: [%s] has more rows per case than the limit of %d; 'assay tune' "
                        "searches larger spaces",
                        benchmark->section->location, benchmark->section->name, MAX_VARIANTS);
        }
        benchmark_variant variant = create_variant(arena, space, combination);
        variant.index = benchmark->variants.count;
        APPEND(arena, benchmark->variants, variant);
        if (options.is_search) {
            break;
        }
    }
    const config_key *key = find_setting_key(&benchmark->section->keys, SETTING_CONSTRAINT);
    return benchmark->variants.count > first_index ||
           FAIL(error, "%s: %s: no combination of %s satisfies it in [%s]", key->location,
                key->name, space->implementation->name, benchmark->section->name);
}

bool enumerate_variants(memory_arena *arena, planned_benchmark *benchmark, plan_options options,
                        const string_list *valid_keys, error_info *error) {
    const string_list text_values = list_text_values(arena, benchmark);
    if (!validate_names(arena, &benchmark->compile->constraint, valid_keys, &text_values, error)) {
        return fail_at_key(find_setting_key(&benchmark->section->keys, SETTING_CONSTRAINT), error);
    }
    bool *has_rows = arena_allocate(arena, benchmark->index_count, sizeof *has_rows);
    for (size_t s = 0; s < benchmark->spaces.count; s++) {
        variant_space *space = &benchmark->spaces.items[s];
        bind_constraint_names(arena, space, benchmark->axes, benchmark->axis_count, &text_values);
        if (!append_variants(arena, benchmark, space, options, has_rows, error)) {
            return false;
        }
    }
    if (!options.is_search && benchmark->spaces.count > 0 &&
        depends_on_case(&benchmark->spaces.items[0])) {
        benchmark->case_count = 0;
        for (size_t i = 0; i < benchmark->index_count; i++) {
            benchmark->case_count += has_rows[i];
        }
    }
    return true;
}

planned_benchmark *copy_without_variants(memory_arena *arena, const planned_benchmark *benchmark) {
    planned_benchmark *copy = arena_allocate(arena, 1, sizeof *copy);
    *copy = *benchmark;
    copy->original = get_original_benchmark(benchmark);
    copy->variants = (variant_list){0};
    return copy;
}

const planned_benchmark *restrict_to_case(memory_arena *arena, const planned_benchmark *benchmark,
                                          const assay_value *values) {
    if (benchmark->spaces.count == 0 || !depends_on_case(&benchmark->spaces.items[0])) {
        return benchmark;
    }
    planned_benchmark *copy = copy_without_variants(arena, benchmark);
    for (size_t i = 0; i < benchmark->variants.count; i++) {
        const benchmark_variant *variant = &benchmark->variants.items[i];
        if (is_combination_allowed(variant->space, variant->combination, values)) {
            APPEND(arena, copy->variants, *variant);
        }
    }
    return copy;
}
