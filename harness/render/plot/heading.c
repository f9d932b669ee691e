#include "render/plot/heading.h"

#include "base/string_util.h"

#include <math.h>

enum { SAMPLE_WIDTH = 18, SAMPLE_GAP = 4, ENTRY_GAP = 12 };

void add_series_legend_entries(plot_canvas *canvas, bool has_lines) {
    for (size_t i = 0; i < canvas->figure->series.count; i++) {
        series_style style = figure_get_style(canvas->figure, i);
        style.fill_density = 0;
        style.dash_type = has_lines ? style.dash_type : 0;
        APPEND(canvas->arena, canvas->legend,
               (legend_entry){figure_get_label(canvas->figure, i), style});
    }
}

/* "H100", or "old: H100; new: H200" where the files' devices differ. */
static const char *format_devices(const plot_canvas *canvas) {
    memory_arena *arena = canvas->arena;
    const point_list *points = &canvas->figure->points;
    const string_list all_devices = list_devices(arena, points, NULL);
    string_list parts = {0};
    bool differ = false;
    const grouped_results *results = canvas->figure->group->results;
    for (size_t i = 0; i < results->set->files.count; i++) {
        const string_list devices = list_devices(arena, points, results->set->files.items[i]);
        if (devices.count > 0) {
            differ = differ || devices.count < all_devices.count;
            APPEND(arena, parts,
                   arena_format(arena, "%s: %s", results->file_labels.items[i],
                                join_strings(arena, &devices, " and ")));
        }
    }
    return differ ? join_strings(arena, &parts, "; ") : join_strings(arena, &all_devices, " and ");
}

static void draw_legend_sample(plot_canvas *canvas, double x, double y, const series_style *style) {
    string_buffer *script = &canvas->frame_commands;
    if (style->fill_density > 0) {
        string_buffer_printf(
            script,
            "set object rectangle from screen X(%.1f), Y(%.1f) to screen X(%.1f), Y(%.1f) "
            "noclip fc rgb \"%s\" fs solid %g border rgb \"%s\" lw 0.5\n",
            x, y - 3.5, x + SAMPLE_WIDTH, y + 3.5, style->color, style->fill_density, style->color);
    }
    if (style->dash_type > 0) {
        string_buffer_printf(
            script,
            "set arrow from screen X(%.1f), Y(%.1f) to screen X(%.1f), Y(%.1f) nohead "
            "lc rgb \"%s\" dt %d\n",
            x, y, x + SAMPLE_WIDTH, y, style->color, style->dash_type);
    }
    if (style->marker > 0) {
        write_text(canvas, script, x + SAMPLE_WIDTH / 2.0, y, "", FONT_SIZE,
                   arena_format(canvas->arena, "front point pt %d lc rgb \"%s\"", style->marker,
                                style->color));
    }
}

static double measure_legend_entry(const legend_entry *entry) {
    return SAMPLE_WIDTH + SAMPLE_GAP + measure_text(entry->label, FONT_SIZE) + ENTRY_GAP;
}

/* The width of the legend's column that starts at `first`. */
static double measure_legend_column(const plot_canvas *canvas, size_t first, size_t row_count) {
    double max_width = 0;
    for (size_t i = first; i < first + row_count && i < canvas->legend.count; i++) {
        max_width = fmax(max_width, measure_legend_entry(&canvas->legend.items[i]));
    }
    return max_width;
}

static size_t count_legend_rows(const plot_canvas *canvas) {
    size_t row_count = 1;
    for (; row_count < canvas->legend.count; row_count++) {
        double width = -ENTRY_GAP;
        for (size_t first = 0; first < canvas->legend.count; first += row_count) {
            width += measure_legend_column(canvas, first, row_count);
        }
        if (width <= canvas->width - 2 * MARGIN) {
            break;
        }
    }
    return row_count;
}

static void write_legend(plot_canvas *canvas) {
    for (size_t i = 0; i < canvas->legend.count; i++) {
        legend_entry *entry = &canvas->legend.items[i];
        entry->label = truncate_text(canvas->arena, entry->label, FONT_SIZE,
                                     canvas->width - 2 * MARGIN - SAMPLE_WIDTH - SAMPLE_GAP);
    }
    const size_t row_count = count_legend_rows(canvas);
    double x = MARGIN;
    for (size_t i = 0; i < canvas->legend.count; i++) {
        x += i > 0 && i % row_count == 0 ? measure_legend_column(canvas, i - row_count, row_count)
                                         : 0;
        const double y = canvas->bottom + LINE_HEIGHT * ((double)(i % row_count) + 0.5);
        draw_legend_sample(canvas, x, y, &canvas->legend.items[i].style);
        write_text(canvas, &canvas->frame_commands, x + SAMPLE_WIDTH + SAMPLE_GAP, y,
                   canvas->legend.items[i].label, FONT_SIZE, "left");
    }
    canvas->bottom += canvas->legend.count > 0 ? LINE_HEIGHT * (double)row_count + 4 : 0;
}

void write_heading(plot_canvas *canvas) {
    const char *devices = format_devices(canvas);
    const char *constants = join_strings(canvas->arena, &canvas->figure->group->constants, ", ");
    canvas->bottom = MARGIN;
    write_paragraph(canvas, canvas->figure->title, TITLE_FONT_SIZE, "left");
    if (!canvas->figure->request->omits_subtitle) {
        write_paragraph(canvas,
                        arena_format(canvas->arena, "%s%s%s", devices,
                                     *devices && *constants ? " · " : "", constants),
                        FONT_SIZE, "left tc rgb \"" GRAY "\"");
    }
    canvas->bottom += canvas->bottom > MARGIN ? 4 : 0;
    write_legend(canvas);
}
