/* Skipped rows on the terminal, as one line for each cause. */
#ifndef RENDER_SKIP_LINES_H
#define RENDER_SKIP_LINES_H

#include "analysis/skip_summary.h"

#include <stdio.h>

/* Prints "PREFIX 33 rows of cuda.* (3), vendor.* (8): CAUSE" for each cause. It names the case if
 * there is only one. */
void print_skip_lines(const skip_summary *summary, const char *prefix, FILE *stream);

#endif
