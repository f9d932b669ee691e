/* Throughput against arithmetic intensity, under the measured ceilings of each device. */
#include "analysis/workload.h"
#include "base/number_format.h"
#include "render/plot/annotations.h"
#include "render/plot/figure_kinds.h"
#include "render/plot/heading.h"
#include "render/plot/point_cloud.h"

typedef struct device_ceiling {
    const char *device;
    double bandwidth, throughput; /* NaN if it was not measured. */
} device_ceiling;

typedef LIST(device_ceiling) ceiling_list;

static double get_modelled_intensity(const plot_figure *figure, const data_point *point) {
    (void)figure;
    const double intensity = get_flop_count(point) / get_modelled_bytes(point);
    return intensity > 0 && isfinite(intensity) ? intensity : NAN;
}

static double get_measured_intensity(const plot_figure *figure, const data_point *point) {
    (void)figure;
    const double intensity = get_flop_count(point) / get_point_number(point, "dram_bytes");
    return intensity > 0 && isfinite(intensity) ? intensity : NAN;
}

static bool has_measured_intensities(const plot_figure *figure) {
    for (size_t i = 0; i < figure->points.count; i++) {
        const data_point *point = figure->points.items[i];
        if (get_flop_count(point) > 0 && isnan(get_measured_intensity(figure, point))) {
            return false;
        }
    }
    return true;
}

static ceiling_list find_ceilings(memory_arena *arena, const figure_panel *panel) {
    string_map devices = {0};
    ceiling_list ceilings = {0};
    for (size_t i = 0; i < panel->cases.count; i++) {
        const point_list *points = &panel->cases.items[i]->points;
        for (size_t j = 0; j < points->count; j++) {
            const data_point *point = points->items[j];
            if (!(get_peak_bandwidth(point) > 0 || get_peak_throughput(point) > 0)) {
                continue;
            }
            const size_t index = string_map_add(arena, &devices, point->row->device);
            if (index >= ceilings.count) {
                APPEND(arena, ceilings, (device_ceiling){point->row->device, NAN, NAN});
            }
            device_ceiling *ceiling = &ceilings.items[index];
            ceiling->bandwidth = fmax(ceiling->bandwidth, get_peak_bandwidth(point));
            ceiling->throughput = fmax(ceiling->throughput, get_peak_throughput(point));
        }
    }
    return ceilings;
}

/* fmin ignores the ceiling that was not measured. */
static double get_roof(const device_ceiling *ceiling, double intensity) {
    return fmin(ceiling->bandwidth * intensity, ceiling->throughput);
}

/* The axes cover the points, each ridge point with room on both sides, and each roof. */
static void set_axes(const plot_canvas *canvas, point_cloud *cloud, const ceiling_list *ceilings) {
    const plot_figure *figure = canvas->figure;
    value_range x = measure_cloud_x(figure, cloud);
    x = (value_range){fmin(x.low / 2.5, 1e30), fmax(x.high * 2.5, 1e-30)};
    cloud->y = make_metric_axis(figure, NAN, 0);
    value_range y = {cloud->y.low > 0 ? cloud->y.low : NAN, cloud->y.high};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < figure->panels.count; i++) {
            for (size_t j = 0; j < ceilings[i].count; j++) {
                const device_ceiling *ceiling = &ceilings[i].items[j];
                range_include(&x, ceiling->throughput / ceiling->bandwidth / 8);
                range_include(&x, ceiling->throughput / ceiling->bandwidth * 8);
                range_include(&y, pass == 1 ? get_roof(ceiling, x.low) : NAN);
                range_include(&y, pass == 1 ? get_roof(ceiling, x.high) : NAN);
            }
        }
    }
    cloud->x = (plot_axis){true, x.low, x.high, "Arithmetic intensity (FLOP/byte)"};
    cloud->y = (plot_axis){true, y.low, fmax(y.high, 2 * y.low), cloud->y.title};
    axis_pad(&cloud->y, 0.05, 0.1);
}

static void write_ceiling_label(plot_canvas *canvas, const point_cloud *cloud, size_t panel_index,
                                double x_fraction, double value, double angle, const char *text) {
    const panel_grid *grid = &cloud->grid;
    const double x = get_panel_left(grid, panel_index) + grid->width * x_fraction;
    const double y =
        get_panel_top(grid, panel_index) + grid->height * (1 - axis_get_fraction(&cloud->y, value));
    write_text(canvas, &canvas->panel_commands, x - 6 * sin(angle), y - 6 * cos(angle), text,
               SMALL_FONT_SIZE,
               arena_format(canvas->arena, "%s front rotate by %.0f",
                            angle > 0 ? "center" : "right", angle * 180 / M_PI));
}

/* `name` prefixes the labels, and is empty for a single device. */
static void draw_ceiling(plot_canvas *canvas, const point_cloud *cloud, size_t panel_index,
                         const device_ceiling *ceiling, const char *name, int dash_type) {
    const double ridge = fmin(ceiling->throughput / ceiling->bandwidth, cloud->x.high);
    const double corners[] = {cloud->x.low, ridge, cloud->x.high};
    string_buffer rows = {0};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        string_buffer_printf(&rows, "%g\t%g\n", corners[i], get_roof(ceiling, corners[i]));
    }
    const char *comment = arena_format(canvas->arena, "ceiling of %s", ceiling->device);
    add_plot_clause(canvas, "%s with lines dt %d lc rgb \"#222222\"",
                    add_data_block(canvas, comment, &rows), dash_type);
    if (ceiling->bandwidth > 0) {
        const double slope = cloud->grid.height / log(cloud->y.high / cloud->y.low) /
                             (cloud->grid.width / log(cloud->x.high / cloud->x.low));
        const double fraction =
            (ceiling->throughput > 0 ? 0.6 : 0.87) * axis_get_fraction(&cloud->x, ridge);
        write_ceiling_label(canvas, cloud, panel_index, fraction,
                            get_roof(ceiling, axis_get_value(&cloud->x, fraction)), atan(slope),
                            arena_format(canvas->arena, "%s%s GB/s", name,
                                         format_significant(ceiling->bandwidth).text));
    }
    if (ceiling->throughput > 0) {
        write_ceiling_label(canvas, cloud, panel_index, 1, ceiling->throughput, 0,
                            arena_format(canvas->arena, "%s%s GFLOP/s", name,
                                         format_significant(ceiling->throughput).text));
    }
}

static bool has_point_above_roof(const plot_figure *figure, const point_cloud *cloud) {
    for (size_t i = 0; i < figure->points.count; i++) {
        const data_point *point = figure->points.items[i];
        if (point->row->gflop_per_s >
            1.02 * get_peak_bandwidth(point) * cloud->get_x(figure, point)) {
            return true;
        }
    }
    return false;
}

void draw_roofline(plot_canvas *canvas) {
    const plot_figure *figure = canvas->figure;
    memory_arena *arena = canvas->arena;
    ceiling_list *ceilings = arena_allocate(arena, figure->panels.count, sizeof *ceilings);
    for (size_t i = 0; i < figure->panels.count; i++) {
        ceilings[i] = find_ceilings(arena, &figure->panels.items[i]);
    }
    add_series_legend_entries(canvas, false);
    write_heading(canvas);
    const bool is_measured = has_measured_intensities(figure);
    point_cloud cloud = {is_measured ? get_measured_intensity : get_modelled_intensity,
                         .grid = plan_xy_grid(canvas), .failure_y = NAN};
    set_axes(canvas, &cloud, ceilings);
    axis_add_ticks(arena, &cloud.y, cloud.grid.height / 24);
    cloud.grid = lay_out_xy_panels(canvas, cloud.grid, axis_get_max_tick_width(&cloud.y));
    axis_add_ticks(arena, &cloud.x, cloud.grid.width / 44);
    axis_thin_ticks(&cloud.x, cloud.grid.width);
    string_buffer_printf(&canvas->data, "# FLOP/byte\tgflop_per_s\tlow\thigh");
    bool has_compute_ceiling = false;
    for (size_t i = 0; i < figure->panels.count; i++) {
        begin_xy_panel(canvas, &cloud.grid, i, &cloud.x, &cloud.y);
        for (size_t j = 0; j < ceilings[i].count; j++) {
            const device_ceiling *ceiling = &ceilings[i].items[j];
            const char *name =
                truncate_text(arena, ceiling->device, SMALL_FONT_SIZE, cloud.grid.width / 3);
            draw_ceiling(canvas, &cloud, i, ceiling,
                         ceilings[i].count > 1 ? arena_format(arena, "%s: ", name) : "",
                         1 + (int)j % 5);
            has_compute_ceiling = has_compute_ceiling || ceiling->throughput > 0;
        }
        draw_point_cloud(canvas, &cloud, &figure->panels.items[i]);
        end_panel(canvas);
    }
    APPEND(arena, canvas->footnotes,
           arena_format(arena, "Intensity counts %s. Ceilings are measured%s.",
                        is_measured ? "measured DRAM bytes" : "the operation's modelled bytes",
                        has_compute_ceiling ? "" : "; these results have none for compute"));
    if (has_point_above_roof(figure, &cloud)) {
        APPEND(
            arena, canvas->footnotes,
            "A point above the roof moves fewer bytes than are counted, or finds them in a cache.");
    }
    add_footnotes(canvas, has_cloud_error_bars(figure));
}
