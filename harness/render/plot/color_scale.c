#include "render/plot/color_scale.h"

enum { BAR_WIDTH = 180, BAR_HEIGHT = 6, STEP_COUNT = 45 };

double color_scale_get_brightness(const color_scale *scale, double value) {
    const double fraction = fmin(fmax(axis_get_fraction(&scale->axis, value), 0), 1);
    return scale->is_lower_better ? 1 - fraction : fraction;
}

unsigned get_brightness_color(double brightness) {
    /* Five evenly spaced colors of viridis. */
    static const unsigned stops[] = {0x440154, 0x3B528B, 0x21918C, 0x5EC962, 0xFDE725};
    const double position = brightness * 4;
    const size_t index = (size_t)fmin(position, 3);
    unsigned color = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        const double from = stops[index] >> shift & 0xFFU;
        const double to = stops[index + 1] >> shift & 0xFFU;
        color |= (unsigned)lround(from + (position - (double)index) * (to - from)) << shift;
    }
    return color;
}

void draw_color_bar(plot_canvas *canvas, color_scale *scale) {
    plot_axis *axis = &scale->axis;
    const double left = MARGIN + 12;
    axis_add_ticks(canvas->arena, axis, BAR_WIDTH / 30.0);
    axis_thin_ticks(axis, BAR_WIDTH);
    write_paragraph(canvas, axis->title, FONT_SIZE, "left");
    const double top = canvas->bottom + 1;
    for (int i = 0; i < STEP_COUNT; i++) {
        const double value = axis_get_value(axis, (i + 0.5) / STEP_COUNT);
        string_buffer_printf(&canvas->frame_commands,
                             "set object rectangle from screen X(%.1f), Y(%.1f) to screen X(%.1f), "
                             "Y(%.1f) noclip fc rgb \"#%06X\" fs solid noborder\n",
                             left + (double)BAR_WIDTH * i / STEP_COUNT, top, left + BAR_WIDTH,
                             top + BAR_HEIGHT,
                             get_brightness_color(color_scale_get_brightness(scale, value)));
    }
    for (size_t i = 0; i < axis->ticks.count; i++) {
        const axis_tick *tick = &axis->ticks.items[i];
        const double x = left + BAR_WIDTH * axis_get_fraction(axis, tick->value);
        string_buffer_printf(
            &canvas->frame_commands,
            "set arrow from screen X(%.1f), Y(%.1f) to screen X(%.1f), Y(%.1f) nohead lw 0.6\n", x,
            top + BAR_HEIGHT, x, top + BAR_HEIGHT + 2);
        write_text(canvas, &canvas->frame_commands, x, top + BAR_HEIGHT + 7, tick->label, FONT_SIZE,
                   "center");
    }
    canvas->bottom = top + BAR_HEIGHT + LINE_HEIGHT + 6;
}
