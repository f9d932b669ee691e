/* The text that `assay compare` prints. */
#ifndef RENDER_COMPARISON_TABLE_H
#define RENDER_COMPARISON_TABLE_H

#include "analysis/comparison.h"

#include <stdio.h>

/* Prints the rows, then the count of each verdict and the mean change. Skipped rows with one
 * verdict and one cause take one line. */
void print_comparison(FILE *stream, const run_comparison *comparison,
                      const comparison_options *options, bool omits_unchanged);

#endif
