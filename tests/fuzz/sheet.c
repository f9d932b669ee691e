/* libFuzzer target: any bytes as a results file, through to the figures' scripts and the reports.
 */
#include "render/plot/figure_selection.h"
#include "render/plot/gnuplot.h"
#include "render/report/launcher_redaction.h"
#include "render/report/sections.h"
#include "store/csv_reader.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

static void render_results(memory_arena *arena, const result_set *set) {
    grouped_results results;
    group_results(arena, set, &(grouping_options){0}, &results);
    const figure_request request = {.kind_mask = (1U << KIND_COUNT) - 1};
    const figure_list figures = select_figures(arena, &results, &request, 12, &(size_t){0});
    output_file_list scripts = {0};
    generate_scripts(arena, &figures, "svg", &scripts, &(string_list){0});
    output_file_list_free(&scripts);
    const document_format *const formats[] = {&html_format, &markdown_format, &latex_format};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        report_writer writer = {arena, &results, formats[i],
                                .launcher_arguments = collect_launcher_arguments(arena, set)};
        write_summary_section(&writer);
        write_measurement_section(&writer);
        write_failure_section(&writer);
        write_metadata_section(&writer);
        string_buffer_free(&writer.output);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    FILE *stream = fmemopen((void *)bytes, count, "r");
    if (!stream) {
        return 0;
    }
    memory_arena arena = {0};
    error_info error = {0};
    result_set set = {0};
    if (read_result_stream(&arena, "fuzz.csv", stream, &set, &error)) {
        render_results(&arena, &set);
    }
    (void)fclose(stream);
    error_clear(&error);
    arena_free(&arena);
    return 0;
}
