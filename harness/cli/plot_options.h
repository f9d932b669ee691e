/* Turns the options of `assay plot` into a figure_request. */
#ifndef CLI_PLOT_OPTIONS_H
#define CLI_PLOT_OPTIONS_H

#include "cli/command.h"
#include "render/plot/figure.h"

bool parse_figure_request(const command_arguments *arguments, figure_request *request,
                          error_info *error);
bool parse_image_formats(const command_arguments *arguments, string_list *formats,
                         error_info *error);

/* Reads and groups the results as the request needs them, and settles the parts of the request that
 * depend on their columns. */
bool load_plot_results(const command_arguments *arguments, figure_request *request,
                       grouped_results *results, error_info *error);

#endif
