/* What one call has executed on a device. These functions do no I/O. */
#ifndef MEASURE_KERNEL_TRACE_H
#define MEASURE_KERNEL_TRACE_H

#include "model/row_attachments.h"

/* Both times count an interval once, however many records overlap in it. */
typedef struct kernel_trace {
    kernel_list kernels;                /* By start time, without copies and fills. */
    double kernel_seconds;              /* While a kernel ran. */
    double busy_seconds;                /* While anything ran. */
    const assay_kernel_record *longest; /* NULL if there is no kernel. */
} kernel_trace;

/* Copies the records and their names into `arena`. */
kernel_trace create_kernel_trace(memory_arena *arena, const assay_kernel_record *records,
                                 size_t count);

#endif
