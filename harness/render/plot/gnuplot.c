#include "render/plot/gnuplot.h"

#include "base/files.h"
#include "base/string_util.h"
#include "base/subprocess.h"
#include "render/plot/figure_kinds.h"

#include <errno.h>
#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The text width of a two-column paper, in points. */
enum { DEFAULT_WIDTH = 7 * POINTS_PER_INCH };

/* The first pass finds the natural height, and a second one adapts the panels to the request. */
static double draw_figure(memory_arena *arena, const plot_figure *figure, plot_canvas *canvas) {
    const figure_request *request = figure->request;
    for (double height_change = 0;;) {
        *canvas = (plot_canvas){arena, figure, request->width > 0 ? request->width : DEFAULT_WIDTH,
                                height_change};
        figure_kinds[figure->kind].draw(canvas);
        const double height = finish_layout(canvas);
        if (request->height == 0 || height_change != 0 || height == request->height) {
            return height;
        }
        height_change = request->height - height;
        string_buffer_free(&canvas->frame_commands);
        string_buffer_free(&canvas->panel_commands);
        string_buffer_free(&canvas->data);
    }
}

void generate_scripts(memory_arena *arena, const figure_list *figures, const char *format,
                      output_file_list *scripts, string_list *warnings) {
    for (size_t i = 0; i < figures->count; i++) {
        const plot_figure *figure = &figures->items[i];
        memory_arena scratch = {0};
        plot_canvas canvas;
        const double height = draw_figure(&scratch, figure, &canvas);
        if (figure->request->height > 0 && height > figure->request->height + 0.5) {
            APPEND(arena, *warnings,
                   arena_format(arena, "%s needs a height of %.1f inches; select fewer rows to fit",
                                figure->name, ceil(10 * height / POINTS_PER_INCH) / 10));
        }
        const string_buffer script = finish_script(&canvas, format);
        APPEND(arena, *scripts, (output_file){arena_format(arena, "%s.gp", figure->name), script});
        APPEND(arena, *scripts,
               (output_file){arena_format(arena, "%s.dat", figure->name), canvas.data});
        arena_free(&scratch);
    }
}

/* One process runs all the scripts, since loading fonts takes longer than drawing a figure. */
static bool run_gnuplot(memory_arena *arena, const figure_list *figures, const char *directory,
                        const char *format, string_list *messages, error_info *error) {
    subprocess_options options = {split_string(arena, "gnuplot --default-settings -e", " "),
                                  .directory = directory};
    /* The scripts are UTF-8. */
    APPEND(arena, options.environment, "LC_ALL=C.UTF-8");
    APPEND(arena, options.arguments, arena_format(arena, "format=\"%s\"", format));
    for (size_t i = 0; i < figures->count; i++) {
        APPEND(arena, options.arguments, arena_format(arena, "./%s.gp", figures->items[i].name));
    }
    subprocess child = {0};
    string_buffer output = {0};
    const bool has_started = subprocess_run(&child, options, &output, error);
    const string_list lines = split_string(arena, string_buffer_finish(&output, arena), "\n");
    for (size_t i = 0; has_started && i < lines.count; i++) {
        APPEND(arena, *messages, arena_format(arena, "gnuplot: %s", lines.items[i]));
    }
    if (!has_started) {
        return child.start_error == ENOENT &&
               FAIL(error, "gnuplot was not found; install it (Debian and Ubuntu: apt install "
                           "gnuplot-nox)");
    }
    return child.status == 0 || FAIL(error, "gnuplot %s while drawing the %s figures",
                                     describe_exit_status(arena, child.status, false), format);
}

static bool read_images(memory_arena *arena, const figure_list *figures, const char *directory,
                        const char *format, output_file_list *images, error_info *error) {
    for (size_t i = 0; i < figures->count; i++) {
        output_file image = {arena_format(arena, "%s.%s", figures->items[i].name, format)};
        if (!read_file(resolve_path(arena, directory, image.name), MAX_OUTPUT_FILE_BYTES,
                       &image.contents, error)) {
            string_buffer_free(&image.contents);
            return false;
        }
        APPEND(arena, *images, image);
    }
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

bool render_images(memory_arena *arena, const figure_list *figures, const output_file_list *scripts,
                   const string_list *formats, output_file_list *images, string_list *messages,
                   error_info *error) {
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    char *directory = arena_format(arena, "%s/assay-XXXXXX", parent);
    if (!mkdtemp(directory)) {
        return FAIL(error, "cannot create a temporary directory in %s: %s", parent,
                    strerror(errno));
    }
    bool is_ok = true;
    for (size_t i = 0; is_ok && i < scripts->count; i++) {
        const output_file *script = &scripts->items[i];
        is_ok = write_file(resolve_path(arena, directory, script->name), &script->contents, error);
    }
    for (size_t i = 0; is_ok && i < formats->count; i++) {
        is_ok = run_gnuplot(arena, figures, directory, formats->items[i], messages, error) &&
                read_images(arena, figures, directory, formats->items[i], images, error);
    }
    (void)nftw(directory, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    return is_ok;
}
