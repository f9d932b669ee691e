#include "render/plot/figure_kinds.h"

const figure_kind_info figure_kinds[KIND_COUNT] = {
    [KIND_LINES] = {"lines", draw_lines,
                    "values of the metric, and a swept numeric parameter (see --x)"},
    [KIND_BARS] = {"bars", draw_bars, "values of the metric"},
    [KIND_PROFILE] = {"profile", draw_profile, "timed rows"},
    [KIND_WINNERS] = {"winners", draw_winners, "two swept parameters, of which x is numeric"},
    [KIND_SCATTER] = {"scatter", draw_scatter,
                      "values of the metric, and a numeric column that varies (see --x)"},
    [KIND_ROOFLINE] = {"roofline", draw_roofline,
                       "rows with gflop_per_s, gb_per_s and a measured peak"},
    [KIND_SCALING] = {"scaling", draw_scaling, "timed rows, with threads or ranks swept"},
    [KIND_DISTRIBUTION] = {"distribution", draw_distribution,
                           "NAME.samples.csv, which 'assay run --samples' writes"},
    [KIND_HEATMAP] = {"heatmap", draw_heatmap,
                      "two swept parameters or tunables (see --x and --y)"},
    [KIND_HISTORY] = {"history", draw_history, "two or more result files"}};
