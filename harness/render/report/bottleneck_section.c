#include "analysis/workload.h"
#include "render/report/elements.h"
#include "render/report/sections.h"

#include <math.h>

static const char *get_bound(memory_arena *arena, const data_point *point) {
    return result_row_get_cell(arena, point->row, "bound");
}

static bool is_profiled(memory_arena *arena, const data_point *point) {
    return is_timed(point) &&
           (*get_bound(arena, point) || !isnan(get_point_number(point, "dram_bytes")));
}

static bool has_profiled_point(memory_arena *arena, const point_list *points) {
    for (size_t i = 0; i < points->count; i++) {
        if (is_profiled(arena, points->items[i])) {
            return true;
        }
    }
    return false;
}

static void add_bytes_cell(const report_writer *writer, report_table *table, double bytes) {
    static const char *const units[] = {" B", " kB", " MB", " GB", " TB"};
    size_t index = 0;
    for (; bytes >= 999.5 && index + 1 < COUNT_OF(units); index++) {
        bytes /= 1000;
    }
    add_cell(writer, table, format_quantity(writer->arena, bytes, units[index]));
}

static void add_profile_cells(const report_writer *writer, report_table *table,
                              const data_point *point) {
    memory_arena *arena = writer->arena;
    const double modelled = get_modelled_bytes(point);
    const double measured = get_point_number(point, "dram_bytes");
    add_cell(writer, table, get_bound(arena, point));
    add_cell(writer, table, format_quantity(arena, point->row->median_us.value, ""));
    add_cell(writer, table, format_quantity(arena, get_point_number(point, "kernel_us"), ""));
    add_bytes_cell(writer, table, modelled);
    add_bytes_cell(writer, table, measured);
    add_cell(writer, table, format_quantity(arena, modelled > 0 ? measured / modelled : NAN, "×"));
    add_cell(writer, table, format_quantity(arena, point->row->peak_pct, "%"));
    add_cell(
        writer, table,
        format_quantity(arena, 100 * point->row->gflop_per_s / get_peak_throughput(point), "%"));
    add_cell(writer, table, format_quantity(arena, get_point_number(point, "l2_hit_pct"), "%"));
    add_cell(writer, table, format_quantity(arena, get_point_number(point, "occupancy_pct"), "%"));
    add_cell(writer, table, result_row_get_cell(arena, point->row, "registers"));
}

static void write_group_table(report_writer *writer, const result_group *group) {
    write_group_heading(writer, group);
    const size_t case_count = limit_listed_cases(writer, group);
    report_table table = create_table(
        writer, "Case|Implementation|Bound|>Median (µs)|>Kernels (µs)|>Modelled|>Measured|>Ratio|"
                ">Of peak GB/s|>Of peak GFLOP/s|>L2 hits|>Occupancy|>Registers");
    for (size_t i = 0; i < case_count; i++) {
        const result_case *item = &group->cases.items[i];
        const char *label = format_case_label(writer->arena, group, item);
        for (size_t j = 0; j < item->points.count; j++) {
            const data_point *point = item->points.items[j];
            if (is_profiled(writer->arena, point)) {
                add_cell(writer, &table, label);
                add_cell(writer, &table, group->series.items[point->series].label);
                add_profile_cells(writer, &table, point);
            }
        }
    }
    report_write_table(writer, &table);
}

void write_bottleneck_section(report_writer *writer) {
    bool has_heading = false;
    for (size_t i = 0; i < writer->results->groups.count; i++) {
        const result_group *group = &writer->results->groups.items[i];
        if (!has_profiled_point(writer->arena, &group->points)) {
            continue;
        }
        if (!has_heading) {
            report_write_heading(writer, 1, "Bottlenecks");
            report_write_paragraph(writer,
                                   "Modelled bytes are what the operation must move, and measured "
                                   "bytes are the DRAM traffic of one call.");
            has_heading = true;
        }
        write_group_table(writer, group);
    }
}
