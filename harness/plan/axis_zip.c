#include "plan/axis_zip.h"

#include "base/string_buffer.h"
#include "base/string_map.h"
#include "base/string_util.h"
#include "config/list_parser.h"

typedef struct zip_parser {
    memory_arena *arena;
    const string_list *ignored_names;
    string_list axis_names; /* "" for an axis that does not apply. */
    size_t *group_ids;
    error_info *error;
} zip_parser;

static bool parse_group(const zip_parser *parser, const char *list, size_t group_id) {
    string_list names = {0};
    if (!parse_name_list(parser->arena, list, &names, parser->error)) {
        return false;
    }
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const size_t index = string_list_find_ignoring_case(&parser->axis_names, name);
        if (*name && index < parser->axis_names.count) {
            if (parser->group_ids[index] != index) {
                return FAIL(parser->error, "'%s' is listed twice", name);
            }
            parser->group_ids[index] = group_id;
        } else if (string_list_find_ignoring_case(parser->ignored_names, name) ==
                   parser->ignored_names->count) {
            return FAIL(parser->error, "'%s' is not a parameter or a swept setting%s", name,
                        format_suggestion(parser->arena, name, &parser->axis_names));
        }
    }
    return names.count > 1 || FAIL(parser->error, "needs at least two keys (got '%s')", list);
}

/* `list` is either one group, or groups in parentheses. */
static bool parse_groups(const zip_parser *parser, const char *list) {
    const size_t first_group_id = parser->axis_names.count;
    if (list[0] != '(') {
        return parse_group(parser, list, first_group_id);
    }
    string_list groups = {0};
    bool is_parsed = split_list(parser->arena, list, &groups, parser->error);
    for (size_t i = 0; is_parsed && i < groups.count; i++) {
        const char *group = groups.items[i];
        is_parsed = (group[0] == '(' && ends_with(group, ")")) ||
                    FAIL(parser->error, "'%s' is not a group such as (m, n)", group);
        is_parsed =
            is_parsed &&
            parse_group(parser, trim_string(parser->arena, group + 1, group + strlen(group) - 1),
                        first_group_id + i);
    }
    return is_parsed;
}

bool read_zip_groups(memory_arena *arena, const planned_benchmark *benchmark,
                     const string_list *all_keys, size_t *group_ids, error_info *error) {
    static const string_list no_names = {0};
    const config_key *key = find_setting_key(&benchmark->section->keys, SETTING_ZIP);
    zip_parser parser = {arena, key && key->is_shared ? all_keys : &no_names,
                         .group_ids = group_ids, .error = error};
    for (size_t a = 0; a < benchmark->axis_count; a++) {
        const assay_parameter *parameter = benchmark->axes[a].parameter;
        group_ids[a] = a;
        APPEND(arena, parser.axis_names,
               is_applicable_to(parameter, benchmark->operation->collective) ? parameter->name
                                                                             : "");
    }
    return !key || parse_groups(&parser, strip_quotes(arena, key->value)) ||
           fail_at_key(key, error);
}

/* All axes of the group have `tuple_count` values. */
static void remove_repeated_tuples(planned_benchmark *benchmark, const size_t *group_ids,
                                   size_t group_id, size_t tuple_count) {
    memory_arena scratch = {0};
    string_map distinct_tuples = {0};
    for (size_t t = 0; t < tuple_count; t++) {
        const size_t next_index = distinct_tuples.keys.count;
        string_buffer tuple = {0};
        for (size_t a = 0; a < benchmark->axis_count; a++) {
            value_list *values = &benchmark->axes[a].values;
            if (group_ids[a] == group_id) {
                string_buffer_printf(&tuple, "%s\n",
                                     values->items[t].text ? values->items[t].text : "");
                values->items[next_index] = values->items[t];
            }
        }
        string_map_add(&scratch, &distinct_tuples, string_buffer_finish(&tuple, &scratch));
    }
    for (size_t a = 0; a < benchmark->axis_count; a++) {
        if (group_ids[a] == group_id) {
            benchmark->axes[a].values.count = distinct_tuples.keys.count;
        }
    }
    arena_free(&scratch);
}

/* The index of the first axis in the same group as the axis `index`. */
static size_t find_first_in_group(const size_t *group_ids, size_t index) {
    size_t first_index = 0;
    while (group_ids[first_index] != group_ids[index]) {
        first_index++;
    }
    return first_index;
}

bool align_zip_groups(planned_benchmark *benchmark, size_t *group_ids, error_info *error) {
    const config_key_list *keys = &benchmark->section->keys;
    const config_key *zip_key = find_setting_key(keys, SETTING_ZIP);
    for (size_t a = 0; zip_key && a < benchmark->axis_count; a++) {
        const case_axis *axis = &benchmark->axes[a];
        const config_key *key = find_config_key(keys, axis->parameter->name);
        if (axis->values.count == 1 && (!key || is_override_key(key) || zip_key->is_shared)) {
            group_ids[a] = a;
        }
        const case_axis *first = &benchmark->axes[find_first_in_group(group_ids, a)];
        if (first->values.count != axis->values.count) {
            error_set(error, "the lists differ in length in [%s]: %s has %zu values and %s has %zu",
                      benchmark->section->name, first->parameter->name, first->values.count,
                      axis->parameter->name, axis->values.count);
            return fail_at_key(zip_key, error);
        }
    }
    for (size_t a = 0; a < benchmark->axis_count; a++) {
        if (group_ids[a] != a && find_first_in_group(group_ids, a) == a) {
            remove_repeated_tuples(benchmark, group_ids, group_ids[a],
                                   benchmark->axes[a].values.count);
        }
    }
    return true;
}
