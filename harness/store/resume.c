#include "store/resume.h"

#include "base/files.h"
#include "base/string_util.h"
#include "base/utf8.h"
#include "model/case_identity.h"
#include "model/settings.h"
#include "store/csv_reader.h"
#include "store/resume_checks.h"

#include <errno.h>
#include <string.h>

static bool parse_contents(resume_state *state, const char *path, error_info *error) {
    FILE *stream = fmemopen(state->contents.bytes, state->contents.length, "r");
    if (!stream) {
        return FAIL(error, "%s: %s", path, strerror(errno));
    }
    const bool is_read = read_result_stream(state->arena, path, stream, &state->results, error);
    (void)fclose(stream);
    return is_read;
}

/* A row that was cut inside its last cell parses, but no other row then has its device. */
static bool is_last_row_whole(const result_set *results) {
    const result_row_list *rows = &results->rows;
    const char *device = rows->count > 0 ? rows->items[rows->count - 1]->device : "";
    bool is_whole = rows->count == 0;
    for (size_t i = 0; i + 1 < rows->count; i++) {
        is_whole = is_whole || strcmp(rows->items[i]->device, device) == 0;
    }
    return is_whole;
}

/* A last line without a terminator was saved so by an editor, or truncated by a power failure. */
static bool read_whole_rows(resume_state *state, const char *path, error_info *error) {
    string_buffer *contents = &state->contents;
    if (!read_file(path, SIZE_MAX / 2, contents, error)) {
        return false;
    }
    size_t terminated_length = contents->length;
    while (terminated_length > 0 && contents->bytes[terminated_length - 1] != '\n' &&
           contents->bytes[terminated_length - 1] != '\r') {
        terminated_length--;
    }
    const bool is_parsed = parse_contents(state, path, error);
    if (terminated_length == contents->length) {
        return is_parsed;
    }
    if (terminated_length == 0 || (is_parsed && is_last_row_whole(&state->results))) {
        string_buffer_printf(contents, "\r\n");
        return is_parsed;
    }
    error_clear(error);
    contents->length = terminated_length;
    return parse_contents(state, path, error);
}

/* A cell as the reader returns it. */
static const char *get_comparable_cell(memory_arena *arena, const result_row *row,
                                       const char *name) {
    const char *cell = result_row_get_cell(arena, row, name);
    return normalize_cell(arena,
                          make_printable(arena, trim_string(arena, cell, cell + strlen(cell))));
}

/* The key has the run's identifying columns, if the stored file has them. A pending row has no
 * `threads` unless the config sets it, so a stored row is then indexed without it too. */
static const char *format_row_key(memory_arena *arena, const resume_state *state,
                                  const result_row *row, bool with_threads) {
    const result_file *stored = state->results.files.items[0];
    string_list cells = {0};
    for (size_t i = 0; i < state->layout->header.count; i++) {
        const char *name = state->layout->header.items[i];
        const ptrdiff_t index = result_file_find_column(state->layout, name);
        const result_row in_layout = {
            .file = state->layout, .benchmark = row->benchmark, .op = row->op};
        const column_role role = index < 0 ? schema_find_column(name)->role
                                           : result_row_get_role(&in_layout, (size_t)index);
        if ((role == ROLE_NAME || role == ROLE_TUNABLE || is_case_role(role)) &&
            result_file_has_column(stored, name)) {
            const bool is_omitted =
                !with_threads && strcmp(name, get_setting_name(SETTING_THREADS)) == 0;
            APPEND(arena, cells, is_omitted ? "" : get_comparable_cell(arena, row, name));
        }
    }
    return join_strings(arena, &cells, "\n");
}

static const char *format_reference_key(memory_arena *arena, const result_row *row) {
    return arena_format(arena, "%s\n%s\n%s", row->benchmark, row->impl,
                        result_row_get_cell(arena, row, get_setting_name(SETTING_RANKS)));
}

static const char *format_measured_key(memory_arena *arena, const resume_state *state,
                                       const result_row *row) {
    const bool has_threads = result_row_find_config_value(
        &(result_row){.file = state->layout, .benchmark = row->benchmark},
        get_setting_name(SETTING_THREADS));
    return format_row_key(arena, state, row, has_threads);
}

static void index_row(resume_state *state, size_t row_index) {
    memory_arena scratch = {0};
    result_row *row = state->results.rows.items[row_index];
    const size_t index =
        string_map_add(state->arena, &state->keys, format_measured_key(&scratch, state, row));
    state->rows[row_index].row = row;
    if (index == state->row_by_key.count) {
        APPEND(state->arena, state->row_by_key, row_index);
    } else {
        stored_row *first = &state->rows[state->row_by_key.items[index]];
        state->rows[row_index].next_repeat = first->next_repeat;
        first->next_repeat = row_index;
    }
    if (row->status == ROW_OK &&
        string_map_add(state->arena, &state->references, format_reference_key(&scratch, row)) ==
            state->reference_rows.count) {
        APPEND(state->arena, state->reference_rows, row);
    }
    arena_free(&scratch);
}

bool resume_load(memory_arena *arena, resume_state *state, const char *path,
                 const result_file *layout, error_info *error) {
    *state = (resume_state){.arena = arena, .layout = layout};
    if (!read_whole_rows(state, path, error)) {
        return false;
    }
    state->rows = arena_allocate(arena, state->results.rows.count, sizeof *state->rows);
    for (size_t i = 0; i < state->results.rows.count; i++) {
        index_row(state, i);
    }
    return true;
}

static stored_row *find_stored_row(const resume_state *state, const result_row *planned) {
    if (state->keys.keys.count == 0) {
        return NULL;
    }
    memory_arena scratch = {0};
    const ptrdiff_t index =
        string_map_find(&state->keys, format_row_key(&scratch, state, planned, true));
    arena_free(&scratch);
    return index < 0 ? NULL : &state->rows[state->row_by_key.items[index]];
}

const result_row *resume_find_row(const resume_state *state, const result_row *planned) {
    const stored_row *stored = find_stored_row(state, planned);
    return stored && !stored->is_discarded ? stored->row : NULL;
}

bool resume_keeps_row(const resume_state *state, const result_row *row) {
    memory_arena scratch = {0};
    const ptrdiff_t index =
        string_map_find(&state->keys, format_measured_key(&scratch, state, row));
    arena_free(&scratch);
    return index >= 0 && !state->rows[state->row_by_key.items[index]].is_discarded;
}

bool resume_match_row(resume_state *state, const result_row *planned, error_info *error) {
    stored_row *stored = find_stored_row(state, planned);
    if (stored && stored->is_planned && !stored->next_repeat) {
        return FAIL(error, "line %u matches several rows of the run; restore its deleted columns",
                    stored->row->line);
    }
    for (; stored; stored = stored->next_repeat ? &state->rows[stored->next_repeat] : NULL) {
        memory_arena scratch = {0};
        const char *difference = describe_identity_difference(&scratch, stored->row, planned, NULL);
        if (difference) {
            error_set(error, "line %u differs from this run in %s", stored->row->line, difference);
        }
        arena_free(&scratch);
        if (difference) {
            return false;
        }
        stored->is_planned = true;
        stored->is_discarded =
            stored->row->status == ROW_TIMEOUT && is_timeout_raised(stored->row, planned);
    }
    return true;
}

bool resume_check_all_matched(const resume_state *state, error_info *error) {
    for (size_t i = 0; i < state->results.rows.count; i++) {
        const result_row *row = state->rows[i].row;
        if (!state->rows[i].is_planned) {
            const string_list parts =
                split_string(state->arena, format_row_key(state->arena, state, row, true), "\n");
            return FAIL(error,
                        "line %u (%s) is not a row of this run: its input, its config or the line "
                        "itself has changed",
                        row->line, join_strings(state->arena, &parts, ", "));
        }
    }
    return true;
}

bool resume_check_measured_row(const resume_state *state, const result_row *row,
                               error_info *error) {
    const char *threads = get_setting_name(SETTING_THREADS);
    const char *const columns[] = {"device",
                                   result_row_find_config_value(row, threads) ? "" : threads};
    memory_arena scratch = {0};
    const ptrdiff_t index =
        string_map_find(&state->references, format_reference_key(&scratch, row));
    bool is_consistent = true;
    for (size_t i = 0; index >= 0 && row->status == ROW_OK && i < COUNT_OF(columns); i++) {
        const result_row *stored = state->reference_rows.items[index];
        const char *old_value = get_comparable_cell(&scratch, stored, columns[i]);
        const char *new_value = get_comparable_cell(&scratch, row, columns[i]);
        if (*old_value && *new_value && strcmp(old_value, new_value) != 0) {
            is_consistent = FAIL(error, "%s was '%s' on line %u and is now '%s'", columns[i],
                                 old_value, stored->line, new_value);
        }
    }
    arena_free(&scratch);
    return is_consistent;
}

void resume_format_contents(const resume_state *state, string_buffer *contents) {
    const char *end = state->contents.bytes + state->contents.length;
    bool is_discarded = false;
    size_t next_row = 0;
    size_t line = 1;
    for (const char *start = state->contents.bytes; start < end; line++) {
        size_t length = strcspn(start, "\r\n");
        length += start[length] == '\r' && start[length + 1] == '\n' ? 2 : 1;
        if (next_row < state->results.rows.count && state->rows[next_row].row->line == line) {
            is_discarded = state->rows[next_row++].is_discarded;
        }
        string_buffer_append(contents, start, is_discarded ? 0 : length);
        start += length;
    }
}
