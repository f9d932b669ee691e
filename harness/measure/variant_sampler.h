/* Samples one variant. A repeat is a short burst of timed calls, where possible under a new setup
 * and with its code at new addresses, so repeats are independent and their spread includes
 * placement. Every decision uses numbers that the ranks have agreed on. */
#ifndef MEASURE_VARIANT_SAMPLER_H
#define MEASURE_VARIANT_SAMPLER_H

#include "measure/call_batch.h"
#include "measure/case_state.h"
#include "measure/stopping_rule.h"
#include "measure/verified_call.h"

typedef struct variant_sampler {
    case_state *state;
    variant_run *run;
    stopping_rule rule;
    sampling_progress progress;
    sample_options options;
    contention_filter contention;
    call_batch batch; /* Zeroed unless each sample is a batch of calls. */

    bool is_short;      /* An extra call costs little. */
    bool is_relocated;  /* Each repeat has its own setup. */
    bool copies_code;   /* And its own copy of the plugin. */
    bool renews_inputs; /* Each timed call has new inputs. */
    double sample_cost; /* Wall seconds of one sample, with its preparation and comparison. */

    sample_set times;
    sample_set clock_fractions;
    sample_set empty_times;
} variant_sampler;

contention_filter create_contention_filter(const variant_run *run);

void sampler_init(variant_sampler *sampler, case_state *state, variant_run *run);

/* The next four functions return false if the variant has failed. */

/* Makes consecutive checked calls under the verified setup, if they are short, and decides whether
 * repeats are relocated. */
bool sampler_soak(variant_sampler *sampler);

/* Makes the samples batches of calls, unless the variant is faster on repeated inputs. */
bool sampler_start_pipelining(variant_sampler *sampler);

bool sampler_take_repeat(variant_sampler *sampler);

/* Times one call without recording it: on new inputs and after the usual warm-up if
 * `renews_inputs`, and otherwise on the current inputs with no call before it. */
bool sampler_time_first_call(variant_sampler *sampler, bool renews_inputs, double *seconds);

/* Discards the samples so far. */
void sampler_restart(variant_sampler *sampler);

/* Writes the times and flags into the variant's measurement. */
void sampler_summarize(const variant_sampler *sampler);
void sampler_free(variant_sampler *sampler);

#endif
