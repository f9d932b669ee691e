/* Back-to-back calls of one variant, for `timing = pipelined`. The outputs are poisoned before a
 * batch and compared after it, and in-outs are restored between its calls. All ranks call each
 * function together, inside variant_enter. */
#ifndef MEASURE_CALL_BATCH_H
#define MEASURE_CALL_BATCH_H

#include "measure/verified_call.h"

/* A zeroed batch stands for isolated calls. */
typedef struct call_batch {
    variant_run *run;
    int32_t call_count;
    bool uses_graph; /* Until a capture fails. */
} call_batch;

/* `options` are those of the variant's isolated calls. */
call_batch create_call_batch(variant_run *run, const sample_options *options, double max_time);

/* Returns the time of one call in a batch, like make_timed_call. */
double time_call_batch(call_batch *batch, sample_options options);

/* An untimed batch whose outputs are poisoned again before its last call, which therefore cannot
 * rely on the work of the others. Its length varies with `audit_index`. */
void audit_call_batch(call_batch *batch, sample_options options, uint64_t audit_index);

/* Like make_warming_call. */
void make_warming_batch(const call_batch *batch);

/* The row flags that qualify its times. */
uint32_t get_batch_flags(const call_batch *batch);

#endif
