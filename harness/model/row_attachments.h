/* The variable-length part of what a worker finds out about a row. */
#ifndef MODEL_ROW_ATTACHMENTS_H
#define MODEL_ROW_ATTACHMENTS_H

#include "base/arena.h"

#include <assay/backend.h>

typedef struct named_cell {
    const char *column;
    const char *text;
} named_cell;

typedef LIST(named_cell) cell_list;
typedef LIST(assay_kernel_record) kernel_list;

/* All lists may be empty. */
typedef struct row_attachments {
    LIST(double) samples;     /* In seconds, in acquisition order. */
    cell_list reported_cells; /* From the implementation. */
    cell_list profile_cells;
    kernel_list kernels; /* Of one profiled call, by start time. */
    double busy_seconds; /* How long that call's kernels, copies and fills ran; 0 if unknown. */
    string_list warnings;
} row_attachments;

#endif
