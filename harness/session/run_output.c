#include "session/run_output.h"

#include "base/files.h"
#include "session/resume_plan.h"
#include "store/backup.h"
#include "store/metadata.h"
#include "store/resume_checks.h"

#include <errno.h>
#include <unistd.h>

static bool write_metadata(run_output *self, error_info *error) {
    string_buffer text = {0};
    metadata_format(&self->metadata, &text);
    const bool is_written = write_file(self->context->layout.metadata_path, &text, error);
    string_buffer_free(&text);
    return is_written;
}

/* A companion file that the new run does not write would describe the replaced rows. */
static bool start_companions(run_output *self, error_info *error) {
    bool is_started = true;
    for (companion_kind kind = 0; is_started && kind < COMPANION_COUNT; kind++) {
        const char *path = get_companion_path(self->arena, self->path, kind);
        if (self->companions[kind].path) {
            is_started = companion_start(self->arena, &self->companions[kind],
                                         self->stored.rows ? &self->stored : NULL, error);
        } else if (is_companion_file(path, kind)) {
            is_started =
                unlink(path) == 0 || FAIL(error, "cannot remove %s: %s", path, strerror(errno));
        }
    }
    return is_started;
}

static bool start_files(run_output *self, error_info *error) {
    string_buffer contents = {0};
    if (self->stored.rows) {
        resume_format_contents(&self->stored, &contents);
    } else {
        format_csv_line(&contents, self->header);
    }
    self->is_started = start_companions(self, error) && write_metadata(self, error) &&
                       csv_writer_start(&self->writer, &contents, error);
    string_buffer_free(&contents);
    return self->is_started;
}

static bool refuse_to_resume(run_output *self, error_info *error) {
    self->is_refused = true;
    return FAIL(error, "cannot resume %s: %s", self->path, error->message);
}

static const metadata_list *get_stored_metadata(const run_output *self) {
    return &self->stored.results.files.items[0]->metadata;
}

/* The file keeps its date and commit, and the notes from the cases that do not run again. */
static void merge_stored_metadata(run_output *self) {
    const metadata_list *stored = get_stored_metadata(self);
    const metadata_list current = self->metadata;
    self->metadata = (metadata_list){0};
    for (size_t i = 0; i < current.count; i++) {
        metadata_note note = current.items[i];
        const bool is_kept = strcmp(note.section, "assay") == 0 &&
                             (strcmp(note.key, "date") == 0 || strcmp(note.key, "commit") == 0);
        const char *stored_value =
            is_kept ? metadata_find_value(stored, note.section, note.key) : NULL;
        note.value = stored_value ? stored_value : note.value;
        APPEND(self->arena, self->metadata, note);
    }
    for (size_t i = 0; i < stored->count; i++) {
        if (strcmp(stored->items[i].section, "environment") != 0) {
            metadata_add_note(self->arena, &self->metadata, stored->items[i]);
        }
    }
}

static bool load_stored_rows(run_output *self, error_info *error) {
    const result_file *layout = &self->context->layout;
    if (!resume_load(self->arena, &self->stored, self->path, layout, error)) {
        return false;
    }
    self->header = &self->stored.results.files.items[0]->header;
    self->warnings = self->stored.results.warnings;
    if (get_stored_metadata(self)->count > 0) {
        if (!check_resumed_metadata(self->arena, get_stored_metadata(self), &layout->metadata,
                                    error)) {
            return false;
        }
    } else if (is_file(layout->metadata_path)) {
        return FAIL(error, "%s is not a valid meta file", layout->metadata_path);
    } else {
        APPEND(self->arena, self->warnings,
               arena_format(self->arena,
                            "%s was missing, so the plugins and library versions were not checked",
                            layout->metadata_path));
    }
    if (result_file_has_column(layout, "bound") &&
        !result_file_has_column(self->stored.results.files.items[0], "bound")) {
        APPEND(self->arena, self->warnings,
               arena_format(self->arena,
                            "%s lacks the column 'bound', so --resume cannot store profiles in it",
                            self->path));
    }
    merge_stored_metadata(self);
    return match_stored_rows(&self->stored, &self->session->plan, self->context, error);
}

static bool back_up_replaced_files(run_output *self, error_info *error) {
    self->replaced_row_count = count_replaced_rows(self->arena, self->path);
    for (companion_kind kind = 0; kind < COMPANION_COUNT; kind++) {
        const char *path = self->companions[kind].path;
        if (path && is_file(path) && !is_companion_file(path, kind)) {
            self->replaced_row_count = SIZE_MAX;
        }
    }
    if (self->replaced_row_count == 0) {
        return true;
    }
    self->backup_path = create_backup(self->arena, self->path, error);
    return self->backup_path != NULL;
}

/* Returns the paths of all files that the run may change. */
static string_list select_files(run_output *self) {
    memory_arena *arena = self->arena;
    result_file *layout = &self->context->layout;
    layout->path = self->path;
    layout->metadata_path = get_metadata_path(arena, self->path);
    string_list paths = {0};
    APPEND(arena, paths, layout->path);
    APPEND(arena, paths, layout->metadata_path);
    for (companion_kind kind = 0; kind < COMPANION_COUNT; kind++) {
        const char *path = get_companion_path(arena, self->path, kind);
        const bool exists = is_companion_file(path, kind);
        if (self->is_requested[kind] || (exists && self->mode == OUTPUT_RESUME)) {
            self->companions[kind] = create_companion(arena, layout, kind);
        }
        if (self->is_requested[kind] || exists) {
            APPEND(arena, paths, path);
        }
    }
    return paths;
}

bool run_output_open(run_output *self, const run_description *description, error_info *error) {
    memory_arena *arena = self->arena;
    result_file *layout = &self->context->layout;
    self->writer.descriptor = -1;
    const string_list paths = select_files(self);
    if (!check_output_paths(arena, self->session, &paths, self->mode, error) ||
        !make_directories(get_path_directory(arena, self->path), error) ||
        !csv_writer_open(arena, &self->writer, self->path, self->mode == OUTPUT_NEW, error)) {
        return false;
    }
    describe_run(arena, self->session, description, layout);
    self->header = &layout->header;
    for (size_t i = 0; i < layout->metadata.count; i++) {
        APPEND(arena, self->metadata, layout->metadata.items[i]);
    }
    if (self->mode == OUTPUT_RESUME && self->writer.status.st_size > 0) {
        return load_stored_rows(self, error) || refuse_to_resume(self, error);
    }
    return (self->mode == OUTPUT_NEW || back_up_replaced_files(self, error)) &&
           start_files(self, error);
}

static bool check_new_rows(const run_output *self, const result_row_list *rows, error_info *error) {
    const metadata_notes *notes = &self->session->workers.notes;
    const metadata_list current = {notes->notes.items, notes->notes.count};
    for (size_t i = 0; i < rows->count; i++) {
        if (!resume_check_measured_row(&self->stored, rows->items[i], error) ||
            !check_resumed_notes(get_stored_metadata(self), &current, rows->items[i], error)) {
            return false;
        }
    }
    return true;
}

static bool record_new_notes(run_output *self, error_info *error) {
    const metadata_notes *notes = &self->session->workers.notes;
    const size_t old_count = self->metadata.count;
    for (; self->note_count < notes->notes.count; self->note_count++) {
        metadata_add_note(self->arena, &self->metadata, notes->notes.items[self->note_count]);
    }
    return self->metadata.count == old_count || write_metadata(self, error);
}

static bool append_to_companions(run_output *self, const result_row_list *rows, error_info *error) {
    bool is_appended = true;
    for (companion_kind kind = 0; is_appended && kind < COMPANION_COUNT; kind++) {
        is_appended =
            !self->companions[kind].path || companion_append(&self->companions[kind], rows, error);
    }
    return is_appended;
}

/* The CSV is written last, so that a stored row has all its lines in the companion files. */
bool run_output_append(run_output *self, const result_row_list *rows, error_info *error) {
    if (self->stored.rows && !check_new_rows(self, rows, error)) {
        return refuse_to_resume(self, error);
    }
    string_buffer lines = {0};
    for (size_t i = 0; i < rows->count; i++) {
        format_csv_row(&lines, self->header, rows->items[i]);
    }
    const bool is_appended =
        (self->is_started || start_files(self, error)) && append_to_companions(self, rows, error) &&
        csv_writer_append(&self->writer, &lines, error) && record_new_notes(self, error);
    string_buffer_free(&lines);
    return is_appended;
}

/* Replacing results is no loss if the new run completed with only ok rows, or with as many. */
static bool is_backup_needed(const run_output *self, const run_summary *summary) {
    const size_t ok_count = summary->row_counts[ROW_OK];
    return !summary->is_complete || self->replaced_row_count == SIZE_MAX ||
           run_summary_has_failures(summary) ||
           (ok_count < self->replaced_row_count && summary->row_counts[ROW_SKIPPED] > 0);
}

static bool close_writer(run_output *self, csv_writer *writer, error_info *error) {
    const bool is_closed = csv_writer_close(writer, error);
    for (size_t i = 0; i < writer->warnings.count; i++) {
        string_list_add(self->arena, &self->warnings, writer->warnings.items[i]);
    }
    return is_closed;
}

bool run_output_close(run_output *self, const run_summary *summary, error_info *error) {
    memory_arena *arena = self->arena;
    bool is_closed = close_writer(self, &self->writer, error);
    for (companion_kind kind = 0; kind < COMPANION_COUNT; kind++) {
        if (self->companions[kind].path) {
            is_closed = close_writer(self, &self->companions[kind].writer, error) && is_closed;
        }
    }
    if (is_closed && self->is_started && !is_file(self->context->layout.metadata_path)) {
        is_closed = write_metadata(self, error);
    }
    if (self->backup_path && is_closed && !is_backup_needed(self, summary)) {
        remove_backup(arena, self->backup_path);
    } else if (self->backup_path) {
        APPEND(arena, self->warnings,
               arena_format(arena, "the replaced %s is kept as %s", self->path, self->backup_path));
    }
    string_buffer_free(&self->stored.contents);
    return is_closed;
}
