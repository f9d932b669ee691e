/* The variants of one implementation: the product of its tunables and defines, less the
 * combinations that fail the constraint. A combination is a mixed-radix index, so a space needs no
 * memory per combination. */
#ifndef PLAN_VARIANT_SPACE_H
#define PLAN_VARIANT_SPACE_H

#include "config/compile_settings.h"
#include "model/variant.h"

enum { MAX_COMBINATIONS = 10000000 };

/* Where a name of the constraint gets its value. */
typedef struct name_binding {
    const constraint_term *terms; /* One for each value of a tunable or define; else NULL. */
    size_t term_count;
    size_t stride; /* The difference in combination between consecutive values. */
    const assay_parameter *case_parameter; /* A parameter or swept setting; else NULL. */
    size_t case_axis_index;
    constraint_term constant; /* If it is neither. */
} name_binding;

typedef struct variant_space {
    const implementation_entry *implementation;
    bool is_baseline;
    const compile_settings *settings;
    string_list keys;      /* The config key of each axis: its tunables, then any defines. */
    LIST(value_list) axes; /* The last varies fastest. */
    size_t tunable_count;
    size_t combination_count;
    name_binding *bindings; /* One for each name of the constraint. */
    constraint_term *scratch_terms;
} variant_space;

/* Binds the constraint's names. `case_axes` may be empty, and `text_values` holds the words that
 * stand for themselves. Any other name that is not an axis of the space is unknown. */
void bind_constraint_names(memory_arena *arena, variant_space *space, const case_axis *case_axes,
                           size_t case_axis_count, const string_list *text_values);

/* Whether `name` is the config key `key`, or its last component. */
bool is_name_of_key(const char *name, const char *key);

/* With NULL for `case_values`, whether the combination may be allowed in some case. */
bool is_combination_allowed(const variant_space *space, size_t combination,
                            const assay_value *case_values);

/* Whether the constraint names a parameter or a swept setting. */
bool depends_on_case(const variant_space *space);

benchmark_variant create_variant(memory_arena *arena, const variant_space *space,
                                 size_t combination);

#endif
