#include "plan/variant_space.h"

#include <string.h>
#include <strings.h>

bool is_name_of_key(const char *name, const char *key) {
    const char *dot = strrchr(key, '.');
    return strcasecmp(name, key) == 0 || (dot && strcasecmp(name, dot + 1) == 0);
}

static name_binding bind_name(memory_arena *arena, const variant_space *space, const char *name) {
    size_t stride = 1;
    for (size_t a = space->axes.count; a-- > 0; stride *= space->axes.items[a].count) {
        if (!is_name_of_key(name, space->keys.items[a])) {
            continue;
        }
        const value_list *values = &space->axes.items[a];
        const bool is_real = a < space->tunable_count &&
                             space->implementation->descriptor->tunables[a].kind == ASSAY_REAL;
        constraint_term *terms = arena_allocate(arena, values->count, sizeof *terms);
        for (size_t i = 0; i < values->count; i++) {
            terms[i] = make_constraint_term(values->items[i].text, is_real);
        }
        return (name_binding){terms, values->count, stride};
    }
    return (name_binding){0};
}

void bind_constraint_names(memory_arena *arena, variant_space *space, const case_axis *case_axes,
                           size_t case_axis_count, const string_list *text_values) {
    const string_list *names = &space->settings->constraint.names;
    space->bindings = arena_allocate(arena, names->count, sizeof *space->bindings);
    space->scratch_terms = arena_allocate(arena, names->count, sizeof *space->scratch_terms);
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        space->bindings[i] = bind_name(arena, space, name);
        if (string_list_find_ignoring_case(text_values, name) < text_values->count) {
            space->bindings[i].constant = make_constraint_term(name, false);
        }
        for (size_t a = 0; a < case_axis_count; a++) {
            if (strcmp(name, case_axes[a].parameter->name) == 0) {
                space->bindings[i] =
                    (name_binding){.case_parameter = case_axes[a].parameter, .case_axis_index = a};
            }
        }
    }
}

static constraint_term get_case_term(const assay_parameter *parameter, const assay_value *value) {
    if (value->text && parameter->kind == ASSAY_INTEGER) {
        return (constraint_term){TERM_INTEGER, (double)value->integer};
    }
    return make_constraint_term(value->text, parameter->kind == ASSAY_REAL);
}

bool is_combination_allowed(const variant_space *space, size_t combination,
                            const assay_value *case_values) {
    const constraint_expression *constraint = &space->settings->constraint;
    for (size_t i = 0; i < constraint->names.count; i++) {
        const name_binding *binding = &space->bindings[i];
        if (binding->terms) {
            space->scratch_terms[i] =
                binding->terms[combination / binding->stride % binding->term_count];
        } else if (binding->case_parameter && case_values) {
            space->scratch_terms[i] =
                get_case_term(binding->case_parameter, &case_values[binding->case_axis_index]);
        } else {
            space->scratch_terms[i] = binding->constant;
        }
    }
    return evaluate_constraint(constraint, space->scratch_terms);
}

bool depends_on_case(const variant_space *space) {
    for (size_t i = 0; i < space->settings->constraint.names.count; i++) {
        if (space->bindings[i].case_parameter) {
            return true;
        }
    }
    return false;
}

benchmark_variant create_variant(memory_arena *arena, const variant_space *space,
                                 size_t combination) {
    const size_t tunable_count = space->tunable_count;
    assay_value *values = arena_allocate(arena, space->axes.count, sizeof *values);
    get_combination(space->axes.items, space->axes.count, combination, values);
    return (benchmark_variant){
        .implementation = space->implementation,
        .tunables = {values, tunable_count},
        .is_baseline = space->is_baseline,
        .defines = {values + tunable_count, space->axes.count - tunable_count},
        .keys = space->keys.items,
        .space = space,
        .combination = combination,
        .code = space->implementation->reference};
}
