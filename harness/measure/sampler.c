/* In each pass the variants take one repeat each, in a shuffled order, so that drift affects all
 * alike.
 *
 * A time must hold on inputs that the implementation has not seen. Where inputs are cheap, every
 * timed call has new ones. Otherwise calls share inputs, and the time stands only if some first
 * call on new inputs was as fast. */
#include "measure/sampler.h"

#include "base/clock.h"
#include "measure/random.h"
#include "measure/variant_sampler.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_ALWAYS_RENEWED_BYTES = 256 << 10,
    MAX_RELOCATED_OPERAND_BYTES = 8 << 20,
    MAX_FIRST_CALL_ATTEMPTS = 3
};

/* Inputs are cheap if they take less than this, or than this many samples. */
static const double max_cheap_input_seconds = 1e-3;
static const double max_cheap_input_samples = 2;

/* How much slower than the others a first call may be. */
static const double first_call_tolerance = 1.03;

typedef struct case_sampler {
    case_state *state;
    variant_sampler *samplers; /* One for each run. */
    double *first_call_seconds;
    size_t *order;
    uint64_t pass_count;
} case_sampler;

static bool is_sampling(const variant_sampler *sampler) {
    return sampler->run && is_pending(sampler->run);
}

static void finish_if_failed(const variant_sampler *sampler, bool is_ok) {
    if (!is_ok) {
        variant_finish(sampler->run);
    }
}

static void shuffle_order(case_sampler *self) {
    for (size_t i = 0; i < self->state->run_count; i++) {
        const size_t other =
            get_random_word(self->state->job->settings.seed, self->pass_count, i) % (i + 1);
        self->order[i] = self->order[other];
        self->order[other] = i;
    }
    self->pass_count++;
}

/* Moves operands that no setup refers to, and returns the seconds that took. */
static double relocate_operands(const case_sampler *self) {
    const case_state *state = self->state;
    const double start_time = get_monotonic_time();
    for (size_t s = 0; s < state->operand_set_count; s++) {
        device_buffers *operands = &state->operand_sets[s];
        bool can_move = has_pending_variant(state, operands) &&
                        device_buffers_count_bytes(operands) <= MAX_RELOCATED_OPERAND_BYTES;
        for (size_t i = 0; i < state->run_count; i++) {
            can_move &= state->runs[i].operands != operands || !state->runs[i].is_set_up;
        }
        if (can_move) {
            device_buffers_relocate(operands);
            device_buffers_upload(operands);
        }
    }
    return rank_group_get_max(&state->worker->group, get_monotonic_time() - start_time);
}

static size_t count_samplers(const case_sampler *self,
                             bool (*predicate)(const stopping_rule *, const sampling_progress *)) {
    size_t count = 0;
    for (size_t i = 0; i < self->state->run_count; i++) {
        const variant_sampler *sampler = &self->samplers[i];
        count += is_sampling(sampler) && predicate(&sampler->rule, &sampler->progress);
    }
    return count;
}

static void run_passes(case_sampler *self) {
    while (count_samplers(self, needs_repeat) > 0) {
        const double shared_seconds =
            relocate_operands(self) / (double)count_samplers(self, has_budget);
        shuffle_order(self);
        for (size_t i = 0; i < self->state->run_count; i++) {
            variant_sampler *sampler = &self->samplers[self->order[i]];
            if (is_sampling(sampler) && has_budget(&sampler->rule, &sampler->progress)) {
                finish_if_failed(sampler, sampler_take_repeat(sampler));
                sampler->progress.elapsed_seconds += shared_seconds;
            }
        }
    }
}

/* Begins the first timed round, and returns its cost in seconds; 0 if the inputs are small. */
static double begin_timed_inputs(case_state *state) {
    const double start_time = get_monotonic_time();
    double bytes = 0;
    begin_round(state, -1, get_next_timed_round(state));
    for (size_t s = 0; s < state->operand_set_count; s++) {
        if (has_pending_variant(state, &state->operand_sets[s])) {
            device_buffers_upload(&state->operand_sets[s]);
            bytes = fmax(bytes, device_buffers_count_bytes(&state->operand_sets[s]));
        }
    }
    const double seconds = get_monotonic_time() - start_time;
    return rank_group_get_max(&state->worker->group,
                              bytes > MAX_ALWAYS_RENEWED_BYTES ? seconds : 0);
}

/* Variants of one implementation may share a cache of results. */
static bool is_first_of_implementation(const case_state *state, size_t index) {
    const descriptor_reference own = state->runs[index].variant->implementation;
    for (size_t i = 0; i < index; i++) {
        if (state->runs[i].plugin == state->runs[index].plugin &&
            state->runs[i].variant->implementation.index == own.index) {
            return false;
        }
    }
    return true;
}

static void choose_input_policy(case_sampler *self) {
    const double input_seconds = begin_timed_inputs(self->state);
    for (size_t i = 0; i < self->state->run_count; i++) {
        variant_sampler *sampler = &self->samplers[i];
        self->first_call_seconds[i] = INFINITY;
        if (!is_sampling(sampler)) {
            continue;
        }
        const double samples = sampler->options.is_cold ? max_cheap_input_samples : 0;
        sampler->renews_inputs = input_seconds < fmax(max_cheap_input_seconds,
                                                      samples * sampler->options.typical_seconds);
        if (!sampler->renews_inputs && is_first_of_implementation(self->state, i)) {
            finish_if_failed(sampler,
                             sampler_time_first_call(sampler, false, &self->first_call_seconds[i]));
        }
    }
}

static bool has_time(const variant_sampler *sampler) {
    return is_sampling(sampler) && sampler->progress.repeat_times.count >= MIN_SAMPLES;
}

/* Noise only lengthens a call, so one fast first call is proof enough. */
static bool does_time_hold_on_new_inputs(variant_sampler *sampler, double first_call_seconds) {
    const double limit =
        first_call_tolerance * estimate_time(&sampler->rule, &sampler->progress).value +
        2 * sampler->rule.clock_step;
    for (int32_t attempt = 0;
         attempt < MAX_FIRST_CALL_ATTEMPTS && first_call_seconds > limit && is_sampling(sampler);
         attempt++) {
        finish_if_failed(sampler, sampler_time_first_call(sampler, true, &first_call_seconds));
    }
    return first_call_seconds <= limit;
}

static void resample_on_new_inputs(case_sampler *self, variant_sampler *sampler) {
    const estimate reused = estimate_time(&sampler->rule, &sampler->progress);
    sampler->renews_inputs = true;
    sampler_restart(sampler);
    run_passes(self);
    if (has_time(sampler) && estimate_time(&sampler->rule, &sampler->progress).low >
                                 first_call_tolerance * reused.high) {
        sampler->run->measurement.flags |= FLAG_INPUT_REUSE;
    }
}

static void set_quarantines(const case_state *state, bool is_enabled) {
    for (size_t s = 0; s < state->operand_set_count; s++) {
        device_set_quarantine(state->operand_sets[s].device, is_enabled);
    }
}

static void sample_until_converged(case_sampler *self) {
    choose_input_policy(self);
    for (size_t i = 0; i < self->state->run_count; i++) {
        if (is_sampling(&self->samplers[i])) {
            finish_if_failed(&self->samplers[i], sampler_soak(&self->samplers[i]));
        }
        if (is_sampling(&self->samplers[i]) && self->state->job->settings.is_pipelined) {
            finish_if_failed(&self->samplers[i], sampler_start_pipelining(&self->samplers[i]));
        }
    }
    run_passes(self);
    for (size_t i = 0; i < self->state->run_count; i++) {
        variant_sampler *sampler = &self->samplers[i];
        if (has_time(sampler) && !sampler->renews_inputs && !sampler->batch.run &&
            !does_time_hold_on_new_inputs(sampler, self->first_call_seconds[i]) &&
            is_sampling(sampler)) {
            resample_on_new_inputs(self, sampler);
        }
    }
}

void sample_variants(case_state *state) {
    const size_t count = state->run_count;
    case_sampler self = {state, allocate_zeroed(count, sizeof *self.samplers),
                         allocate_zeroed(count, sizeof *self.first_call_seconds),
                         allocate_zeroed(count, sizeof *self.order)};
    state->worker->reporter.is_sampling = true;
    set_quarantines(state, true);
    for (size_t i = 0; i < count; i++) {
        if (is_pending(&state->runs[i])) {
            sampler_init(&self.samplers[i], state, &state->runs[i]);
        }
    }
    sample_until_converged(&self);
    for (size_t i = 0; i < count; i++) {
        if (is_sampling(&self.samplers[i])) {
            sampler_summarize(&self.samplers[i]);
        }
        sampler_free(&self.samplers[i]);
    }
    set_quarantines(state, false);
    state->worker->reporter.is_sampling = false;
    free(self.order);
    free(self.first_call_seconds);
    free(self.samplers);
}
