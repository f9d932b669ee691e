#include "catalog/descriptor_validation.h"

#include "base/string_util.h"
#include "config/value_parser.h"
#include "model/measurement.h"
#include "model/profile_columns.h"
#include "model/schema.h"
#include "model/settings.h"

#include <string.h>

/* If `is_column`, the name becomes a config key and a CSV column, so those of the harness are
 * reserved. */
static bool validate_name(memory_arena *arena, const char *name, bool is_column,
                          string_list *used_names, error_info *error) {
    if (!name || !*name || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")]) {
        return FAIL(error, "the name '%s' must consist of lower-case letters, digits and _",
                    name ? name : "");
    }
    if (string_list_find(used_names, name) >= 0 ||
        (is_column && (find_setting(name) || is_reserved_column(name)))) {
        return FAIL(error, "the name '%s' is taken by a setting, a column or another parameter",
                    name);
    }
    APPEND(arena, *used_names, name);
    return true;
}

static bool validate_parameters(memory_arena *arena, const assay_parameter *table, bool are_columns,
                                string_list *used_names, error_info *error) {
    for (const assay_parameter *parameter = table; parameter->size; parameter++) {
        value_list preset = {0};
        if (!validate_name(arena, parameter->name, are_columns, used_names, error)) {
            return false;
        }
        if (parameter->preset &&
            !parse_values(arena, parameter, parameter->preset, ".", &preset, error)) {
            return FAIL(error, "the preset of '%s': %s", parameter->name, error->message);
        }
        for (const assay_generator *generator = parameter->generators; generator->size;
             generator++) {
            string_list arguments = {0};
            if (!validate_name(arena, generator->name, false, &(string_list){0}, error) ||
                !validate_parameters(arena, generator->arguments, false, &arguments, error)) {
                return false;
            }
        }
    }
    return true;
}

bool validate_operation(memory_arena *arena, const assay_operation *operation, error_info *error) {
    string_list used_names = {0};
    const string_list facts = split_string(arena, operation->facts, ",");
    bool is_valid = validate_parameters(arena, operation->parameters, true, &used_names, error);
    for (size_t i = 0; is_valid && i < facts.count; i++) {
        is_valid = validate_name(arena, facts.items[i], true, &used_names, error);
    }
    is_valid =
        is_valid && (facts.count <= MAX_FACTS ||
                     FAIL(error, "it has %zu facts; the limit is %d", facts.count, MAX_FACTS));
    return is_valid || FAIL(error, "operation %s: %s", operation->name, error->message);
}

bool validate_implementation(memory_arena *arena, const assay_implementation *implementation,
                             error_info *error) {
    string_list used_names = {0};
    bool is_valid = validate_parameters(arena, implementation->tunables, false, &used_names, error);
    for (const assay_parameter *parameter = implementation->tunables; is_valid && parameter->size;
         parameter++) {
        is_valid =
            parameter->preset || FAIL(error, "the tunable '%s' has no preset", parameter->name);
    }
    const string_list columns = split_string(arena, implementation->columns, ",");
    used_names = (string_list){0};
    for (size_t i = 0; is_valid && i < columns.count; i++) {
        is_valid =
            validate_name(arena, columns.items[i], true, &used_names, error) &&
            (!find_profile_column(columns.items[i]) ||
             FAIL(error, "the name '%s' is taken by a column of --profile", columns.items[i]));
    }
    return is_valid || FAIL(error, "%s: %s", implementation->name, error->message);
}
