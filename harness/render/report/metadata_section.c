#include "analysis/series_summary.h"
#include "base/string_util.h"
#include "base/utf8.h"
#include "render/report/elements.h"
#include "render/report/launcher_redaction.h"
#include "render/report/sections.h"

#include <string.h>

static bool is_primary_section(const char *section) {
    return strcmp(section, "assay") == 0 || strcmp(section, "machine") == 0 ||
           strcmp(section, "libraries") == 0;
}

/* Writes either the primary sections, or the others in a collapsed table. */
static void write_metadata_table(report_writer *writer, const metadata_list *metadata,
                                 bool is_primary) {
    memory_arena *arena = writer->arena;
    report_table table = create_table(writer, "Section|Key|Value");
    table.collapsed_label = is_primary ? NULL : "Plugins, environment and config";
    for (size_t i = 0; i < metadata->count; i++) {
        const metadata_note *note = &metadata->items[i];
        if (is_primary_section(note->section) == is_primary &&
            strcmp(note->section, "columns") != 0) {
            const bool is_first = i == 0 || strcmp(note[-1].section, note->section) != 0;
            const char *value = redact_metadata_value(arena, note, &writer->launcher_arguments);
            add_cell(writer, &table, is_first ? make_printable(arena, note->section) : "");
            add_cell(writer, &table, make_printable(arena, note->key));
            add_cell(writer, &table, make_printable(arena, value));
        }
    }
    report_write_table(writer, &table);
}

void write_metadata_section(report_writer *writer) {
    memory_arena *arena = writer->arena;
    const grouped_results *results = writer->results;
    report_write_heading(writer, 1, "Machine and versions");
    for (size_t i = 0; i < results->set->files.count; i++) {
        const result_file *file = results->set->files.items[i];
        const string_list devices = list_devices(arena, &results->points, file);
        report_write_heading(writer, 2, results->file_labels.items[i]);
        if (devices.count > 0) {
            report_write_paragraph(writer, arena_format(arena, "Measured on %s.",
                                                        join_strings(arena, &devices, " and ")));
        }
        if (file->metadata.count == 0) {
            report_write_paragraph(writer, "These results have no meta file.");
        }
        write_metadata_table(writer, &file->metadata, true);
        if (writer->format->is_interactive) {
            write_metadata_table(writer, &file->metadata, false);
        }
    }
}
