#include "config/value_parser.h"

#include "base/number.h"
#include "config/input_parser.h"
#include "config/list_parser.h"
#include "config/scalar_parser.h"
#include "model/settings.h"

bool parse_value_sequence(memory_arena *arena, const assay_parameter *parameter, const char *list,
                          const char *directory, value_list *values, error_info *error) {
    if (parameter->kind == ASSAY_INPUT) {
        return parse_inputs(arena, parameter, list, directory, values, error);
    }
    string_list items = {0};
    bool is_parsed = (!is_numeric_parameter(parameter) ||
                      reject_ambiguous_commas(list, parameter->kind == ASSAY_REAL, error)) &&
                     parse_name_list(arena, list, &items, error);
    for (size_t i = 0; is_parsed && i < items.count; i++) {
        is_parsed = parse_scalar_or_range(arena, parameter, items.items[i], values, error);
    }
    return is_parsed;
}

bool parse_values(memory_arena *arena, const assay_parameter *parameter, const char *list,
                  const char *directory, value_list *values, error_info *error) {
    if (!parse_value_sequence(arena, parameter, list, directory, values, error)) {
        return false;
    }
    remove_duplicate_values(values);
    return true;
}

bool parse_setting_value(memory_arena *arena, const assay_parameter *setting, const char *text,
                         assay_value *value, error_info *error) {
    text = strip_quotes(arena, text);
    *value = (assay_value){.size = sizeof *value, .text = text};
    switch (setting->kind) {
    case SETTING_KIND_TEXT:
        return true;
    case SETTING_KIND_DURATION:
    case SETTING_KIND_PERCENTAGE:
        return reject_ambiguous_commas(text, true, error) &&
               (setting->kind == SETTING_KIND_DURATION
                    ? parse_seconds(text, &value->real, error)
                    : parse_percentage(text, &value->real, error)) &&
               (value->real > 0 || FAIL(error, "must be above zero (got %s)", text));
    default:
        return parse_scalar(arena, setting, text, value, error);
    }
}
