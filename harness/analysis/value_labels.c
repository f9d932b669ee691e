#include "analysis/value_labels.h"

#include "base/number_format.h"
#include "base/path.h"
#include "base/redact.h"
#include "base/string_map.h"
#include "base/string_util.h"
#include "model/schema.h"

#include <string.h>

/* A generator call, or any other value without a file extension, stays as it is. */
static const char *strip_directory_and_extension(memory_arena *arena, const char *value) {
    const char *dot = strrchr(value, '.');
    if (!dot || dot[1] < 'a' || dot[1] > 'z' || strpbrk(dot, "/)")) {
        return value;
    }
    const char *stem = get_path_stem(arena, value);
    const bool is_compressed = strcmp(dot, ".gz") == 0 || strcmp(dot, ".xz") == 0;
    return is_compressed ? get_path_stem(arena, stem) : stem;
}

const char *format_value_label(memory_arena *arena, const char *parameter, const char *value) {
    double number = 0;
    if (parse_cell_number(value, &number)) {
        return arena_copy_string(arena, format_parameter(parameter, number).text);
    }
    return *value ? redact_home_directories(arena, strip_directory_and_extension(arena, value))
                  : "(unset)";
}

string_list format_value_labels(memory_arena *arena, const char *parameter,
                                const string_list *values) {
    string_list labels = {0};
    string_map distinct = {0};
    size_t *use_counts = arena_allocate(arena, values->count, sizeof *use_counts);
    for (size_t i = 0; i < values->count; i++) {
        APPEND(arena, labels, format_value_label(arena, parameter, values->items[i]));
        use_counts[string_map_add(arena, &distinct, labels.items[i])]++;
    }
    for (size_t i = 0; i < labels.count; i++) {
        if (use_counts[string_map_find(&distinct, labels.items[i])] > 1) {
            labels.items[i] = redact_home_directories(arena, values->items[i]);
        }
    }
    return labels;
}

const char *format_truncated_list(memory_arena *arena, const string_list *items,
                                  const char *separator, size_t max_count) {
    if (items->count <= max_count) {
        return join_strings(arena, items, separator);
    }
    return arena_format(arena, "%s and %zu more",
                        join_strings(arena, &(string_list){items->items, max_count}, separator),
                        items->count - max_count);
}
