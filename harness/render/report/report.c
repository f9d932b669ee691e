#include "render/report/report.h"

#include "base/redact.h"
#include "base/string_util.h"
#include "base/utf8.h"
#include "render/plot/figure_selection.h"
#include "render/plot/gnuplot.h"
#include "render/report/elements.h"
#include "render/report/launcher_redaction.h"
#include "render/report/sections.h"

#include <string.h>

/* A browser slows down with the markers of all figures together. No figure draws more than about
 * MAX_FIGURE_MARKERS. */
enum { MAX_FIGURES = 80, MAX_MARKERS = 60000, MAX_FIGURE_MARKERS = 12000 };

const document_format *find_document_format(memory_arena *arena, const char *path) {
    static const document_format *const formats[] = {&html_format, &markdown_format, &latex_format};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(formats); i++) {
        const string_list extensions = split_string(arena, formats[i]->extensions, " ");
        if (string_list_find_ignoring_case(&extensions, extension) < extensions.count) {
            return formats[i];
        }
    }
    return NULL;
}

static bool embed_figures(report_writer *writer, const figure_list *figures, error_info *error) {
    const char *format = "svg";
    output_file_list scripts = {0};
    output_file_list images = {0};
    generate_scripts(writer->arena, figures, format, &scripts, &writer->warnings);
    const bool is_rendered =
        render_images(writer->arena, figures, &scripts, &(string_list){&format, 1}, &images,
                      &writer->warnings, error);
    for (size_t i = 0; is_rendered && i < images.count; i++) {
        writer->format->write_image(&writer->output, figures->items[i].title,
                                    &images.items[i].contents);
    }
    output_file_list_free(&scripts);
    output_file_list_free(&images);
    return is_rendered;
}

static figure_list select_affordable_figures(const report_writer *writer,
                                             const figure_request *request, size_t *omitted_count) {
    figure_list figures =
        select_figures(writer->arena, writer->results, request, MAX_FIGURES, omitted_count);
    size_t kept_count = 0;
    for (size_t i = 0, total = 0; i < figures.count; i++) {
        const size_t count = figures.items[i].points.count;
        const size_t marker_count = count < MAX_FIGURE_MARKERS ? count : MAX_FIGURE_MARKERS;
        if (total + marker_count <= MAX_MARKERS) {
            total += marker_count;
            figures.items[kept_count++] = figures.items[i];
        }
    }
    *omitted_count += figures.count - kept_count;
    figures.count = kept_count;
    return figures;
}

static bool write_figure_section(report_writer *writer, error_info *error) {
    memory_arena *arena = writer->arena;
    const figure_request automatic = {.threshold = DEFAULT_CHANGE_THRESHOLD};
    size_t omitted_count = 0;
    const figure_list figures = select_affordable_figures(writer, &automatic, &omitted_count);
    if (figures.count == 0) {
        return true;
    }
    report_write_heading(writer, 1, "Figures");
    if (omitted_count > 0) {
        report_write_paragraph(
            writer,
            arena_format(arena,
                         "These are %zu of %zu figures. Use --only or --where to see the others.",
                         figures.count, figures.count + omitted_count));
    }
    if (!embed_figures(writer, &figures, error)) {
        report_write_paragraph(writer, arena_format(arena, "There are no figures: %s.",
                                                    make_printable(arena, error->message)));
        return FAIL(error, "the report has no figures: %s", error->message);
    }
    return true;
}

bool build_report(report_writer *writer, const char *title, error_info *error) {
    memory_arena *arena = writer->arena;
    if (!title || !*title) {
        title = arena_format(arena, "Benchmark results: %s",
                             join_strings(arena, &writer->results->file_labels, ", "));
    }
    writer->launcher_arguments = collect_launcher_arguments(arena, writer->results->set);
    writer->format->write_header(&writer->output,
                                 redact_home_directories(arena, make_printable(arena, title)));
    write_summary_section(writer);
    const bool is_complete = !writer->format->is_interactive || write_figure_section(writer, error);
    write_measurement_section(writer);
    write_bottleneck_section(writer);
    write_failure_section(writer);
    write_metadata_section(writer);
    string_buffer_printf(&writer->output, "%s", writer->format->footer);
    return is_complete;
}
