#include "render/skip_lines.h"

#include "base/string_util.h"

#include <string.h>

enum { MAX_LISTED_NAMES = 4 };

/* A long list is shortened to the count in each family, which is the name up to its first dot. */
static const char *format_names(memory_arena *arena, const string_list *names) {
    if (names->count <= MAX_LISTED_NAMES) {
        return join_strings(arena, names, ", ");
    }
    string_map families = {0};
    size_t *counts = arena_allocate(arena, names->count, sizeof *counts);
    string_list labels = {arena_allocate(arena, names->count, sizeof *labels.items), 0};
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        const char *family = arena_copy_substring(arena, name, strcspn(name, "."));
        const size_t index = string_map_add(arena, &families, family);
        counts[index]++;
        labels.items[index] =
            counts[index] > 1 ? arena_format(arena, "%s.* (%zu)", family, counts[index]) : name;
    }
    labels.count = families.keys.count;
    return join_strings(arena, &labels, ", ");
}

void print_skip_lines(const skip_summary *summary, const char *prefix, FILE *stream) {
    memory_arena scratch = {0};
    for (size_t i = 0; i < summary->causes.count; i++) {
        const skip_cause *cause = &summary->causes.items[i];
        const bool has_one_case = cause->cases.keys.count == 1;
        fprintf(stream, "%s %zu row%s of %s%s%s: %s\n", prefix, cause->row_count,
                cause->row_count > 1 ? "s" : "",
                format_names(&scratch, &cause->implementations.keys), has_one_case ? " at " : "",
                has_one_case ? cause->cases.keys.items[0] : "", cause->detail);
    }
    arena_free(&scratch);
}
