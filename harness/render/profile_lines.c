#include "render/profile_lines.h"

#include "base/number.h"
#include "base/number_format.h"
#include "base/string_buffer.h"
#include "base/string_util.h"

#include <stdlib.h>

enum { MAX_LISTED_KERNELS = 8 };

/* "void a::b<int>(int)" becomes "b". */
static const char *shorten_kernel_name(memory_arena *arena, const char *name) {
    string_buffer result = {0};
    int32_t depth = 0;
    for (const char *c = name; *c; c++) {
        depth += *c == '<' || *c == '(';
        if (depth == 0 && (*c == ' ' || *c == ':')) {
            result.length = 0;
        } else if (depth == 0) {
            string_buffer_append(&result, c, 1);
        }
        depth -= *c == '>' || *c == ')';
    }
    return string_buffer_finish(&result, arena);
}

static uint64_t get_duration_ns(const assay_kernel_record *kernel) {
    return kernel->end_ns - kernel->start_ns;
}

static const char *format_dimensions(memory_arena *arena, const int32_t *sizes) {
    return sizes[1] * sizes[2] == 1 ? arena_format(arena, "%d", sizes[0])
                                    : arena_format(arena, "%dx%dx%d", sizes[0], sizes[1], sizes[2]);
}

static const char *format_kernel(memory_arena *arena, const assay_kernel_record *kernel) {
    return arena_format(
        arena, "%9s %s: grid=%s block=%s registers=%u local_bytes=%u shared_bytes=%u%s",
        format_seconds(1e-9 * (double)get_duration_ns(kernel)).text,
        shorten_kernel_name(arena, kernel->name), format_dimensions(arena, kernel->grid),
        format_dimensions(arena, kernel->block), kernel->registers, kernel->local_bytes,
        kernel->shared_bytes,
        kernel->occupancy > 0 ? arena_format(arena, " occupancy=%.0f%%", 100 * kernel->occupancy)
                              : "");
}

static bool is_among_longest(const kernel_list *kernels, size_t index) {
    const uint64_t duration = get_duration_ns(&kernels->items[index]);
    size_t longer_count = 0;
    for (size_t i = 0; i < kernels->count && longer_count < MAX_LISTED_KERNELS; i++) {
        const uint64_t other = get_duration_ns(&kernels->items[i]);
        longer_count += other > duration || (other == duration && i < index);
    }
    return longer_count < MAX_LISTED_KERNELS;
}

static const char *format_cell(memory_arena *arena, const result_row *row, named_cell cell) {
    const double value = strtod(cell.text, NULL);
    if (strcmp(cell.column, "dram_bytes") == 0 && row->model_bytes > 0) {
        return arena_format(arena, "dram_bytes=%s (%sx the model's %s)", format_bytes(value).text,
                            format_significant(value / row->model_bytes).text,
                            format_bytes(row->model_bytes).text);
    }
    return arena_format(arena, "%s=%s", cell.column,
                        strchr(cell.text, '.') ? format_significant(value).text : cell.text);
}

static const char *format_summary(memory_arena *arena, const result_row *row) {
    static const char *kernel_columns[] = {"bound", "registers", "local_bytes", "shared_bytes",
                                           "occupancy_pct"};
    const string_list omitted = {kernel_columns, COUNT_OF(kernel_columns)};
    const row_attachments *attachments = row->attachments;
    const char *bound = result_row_get_cell(arena, row, "bound");
    string_list parts = {0};
    if (*bound) {
        APPEND(arena, parts, arena_format(arena, "%s bound", bound));
    }
    for (size_t i = 0; i < attachments->profile_cells.count; i++) {
        if (string_list_find(&omitted, attachments->profile_cells.items[i].column) < 0) {
            APPEND(arena, parts, format_cell(arena, row, attachments->profile_cells.items[i]));
        }
    }
    for (size_t i = 0; i < attachments->reported_cells.count; i++) {
        const char *column = attachments->reported_cells.items[i].column;
        APPEND(arena, parts,
               arena_format(arena, "%s=%s", column, result_row_get_cell(arena, row, column)));
    }
    return join_strings(arena, &parts, ", ");
}

string_list format_profile_lines(memory_arena *arena, const result_row *row) {
    string_list lines = {0};
    if (row->status != ROW_OK || row->attachments->profile_cells.count == 0) {
        return lines;
    }
    const kernel_list *kernels = &row->attachments->kernels;
    APPEND(arena, lines, format_summary(arena, row));
    for (size_t i = 0; i < kernels->count; i++) {
        if (is_among_longest(kernels, i)) {
            APPEND(arena, lines, format_kernel(arena, &kernels->items[i]));
        }
    }
    if (kernels->count > MAX_LISTED_KERNELS) {
        APPEND(arena, lines,
               arena_format(arena, "and %zu shorter kernels", kernels->count - MAX_LISTED_KERNELS));
    }
    return lines;
}
