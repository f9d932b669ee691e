/* The lines that --profile adds below a row of the terminal table. */
#ifndef RENDER_PROFILE_LINES_H
#define RENDER_PROFILE_LINES_H

#include "model/result_row.h"

/* A summary, then the longest kernels in launch order. Empty if the row has no profile. */
string_list format_profile_lines(memory_arena *arena, const result_row *row);

#endif
