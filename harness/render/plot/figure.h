/* The contents of a figure, and their division into panels and pages. */
#ifndef RENDER_PLOT_FIGURE_H
#define RENDER_PLOT_FIGURE_H

#include "analysis/series_summary.h"
#include "render/plot/series_style.h"

enum { POINTS_PER_INCH = 72 };
enum { MAX_BAR_GROUPS = 36 }; /* In one figure. */

typedef enum figure_kind {
    KIND_LINES,
    KIND_BARS,
    KIND_PROFILE,
    KIND_WINNERS,
    KIND_SCATTER,
    KIND_ROOFLINE,
    KIND_SCALING,
    KIND_DISTRIBUTION,
    KIND_HEATMAP,
    KIND_HISTORY,
    KIND_COUNT
} figure_kind;
typedef enum axis_scale { SCALE_AUTOMATIC, SCALE_LINEAR, SCALE_LOG } axis_scale;

/* The user's options. A zero leaves that choice to the data, except in `threshold`. */
typedef struct figure_request {
    unsigned kind_mask;   /* A bit for each figure_kind. */
    unsigned metric_mask; /* A bit for each metric. */
    bool is_kind_implied; /* kind_mask follows from x_column or y_column. */
    const char *x_column;
    const char *y_column; /* Of a map. */
    const char *run_key; /* What labels the runs of a history: a tag, "commit", "date" or "file". */
    double threshold;    /* The smallest change that a history marks, as a fraction. */
    size_t max_series;
    bool omits_subtitle, omits_footnote;
    const char *title;
    axis_scale scale;
    double width, height; /* In points. */
} figure_request;

#define DEFAULT_CHANGE_THRESHOLD 0.05

/* One set of axes: the cases that agree in every parameter that is not on an axis. */
typedef struct figure_panel {
    const char *title;
    LIST(const result_case *) cases; /* In the order of the x parameter's values. */
    size_t implementation;           /* In a heatmap, an index into group->implementations. */
} figure_panel;

typedef LIST(figure_panel) panel_list;

typedef struct plot_figure {
    const char *name; /* A unique file name without an extension. */
    const char *title;
    figure_kind kind;
    metric metric;
    const figure_request *request;
    const result_group *group;
    const palette_entry *palette;
    const case_parameter *x, *y;     /* Either may be NULL. */
    const char *x_column, *y_column; /* For the kinds whose axes need not be parameters. */
    bool is_relative; /* A heatmap shows times relative to the best setting of their case. */
    parameter_mask merged_parameters; /* Those whose values share a panel. */
    panel_list panels;
    point_list points;   /* Of all its cases, whether drawn or not. */
    LIST(size_t) series; /* Those that are drawn, as indices into group->series. */
    size_t omitted_series_count;
} plot_figure;

typedef LIST(plot_figure) figure_list;

/* Whether `point` has a value to draw. The baseline's own speed-up is the reference line. */
bool has_plottable_value(const data_point *point, metric which);

/* Appends as many copies of `prototype` as its cases need pages, with their panels, points and
 * series filled in. `ranking` decides the order of the series, and which are omitted. */
void paginate_figure(memory_arena *arena, plot_figure prototype, const group_ranking *ranking,
                     figure_list *figures);

/* Whether the point has a cell in both the figure's x_column and its y_column. */
bool has_axis_cells(const plot_figure *figure, const data_point *point);

/* In these two, `index` is into group->series. A history joins each variant's series from all
 * files, and the first one represents them; in other figures each series represents itself. */
size_t get_representative_series(const plot_figure *figure, size_t index);
const char *get_series_label(const plot_figure *figure, size_t index);

/* For each of group->series, its index in figure->series, or SIZE_MAX if it is not drawn. */
const size_t *index_figure_series(memory_arena *arena, const plot_figure *figure);

/* In these, `index` is into figure->series. */
series_style figure_get_style(const plot_figure *figure, size_t index);
const char *figure_get_label(const plot_figure *figure, size_t index);
const data_point *figure_find_point(const plot_figure *figure, const result_case *item,
                                    size_t index);

#endif
