#include "measure/case_state.h"

/* Timed rounds count up from above those that `assay check` uses. */
enum { FIRST_TIMED_ROUND = 16, TIMED_ROUND_COUNT = 1 << 24 };

bool has_pending_variant(const case_state *state, const device_buffers *operands) {
    for (size_t i = 0; i < state->run_count; i++) {
        if (is_pending(&state->runs[i]) && (!operands || state->runs[i].operands == operands)) {
            return true;
        }
    }
    return false;
}

static void generate_round(case_state *state, int32_t row, round_spec spec) {
    job_reporter *reporter = &state->worker->reporter;
    report_phase(reporter, row, PHASE_GENERATING);
    problem_generate_inputs(&state->problem, spec);
    report_phase(reporter, row, PHASE_REFERENCE);
    problem_compute_reference(&state->problem);
    report_phase(reporter, row, PHASE_TRANSFERRING);
}

void begin_round(case_state *state, int32_t row, round_spec spec) {
    const int thread_count = omp_get_max_threads();
    omp_set_num_threads(state->worker->max_thread_count);
    generate_round(state, row, spec);
    omp_set_num_threads(thread_count);
}

round_spec get_next_timed_round(case_state *state) {
    const uint64_t id = ++state->worker->timed_input_count;
    const int32_t round = FIRST_TIMED_ROUND + (int32_t)(id % TIMED_ROUND_COUNT);
    return (round_spec){state->times_exact_inputs ? ASSAY_ROUND_EXACT : round, id};
}

/* Reporting each phase would cost more than a small round, while a large one must not count against
 * the variant's timeout. */
void generate_timed_inputs(case_state *state, const variant_run *run, round_spec spec) {
    enum { MAX_UNREPORTED_BYTES = 4 << 20 };
    const bool is_small = device_buffers_count_bytes(run->operands) <= MAX_UNREPORTED_BYTES;
    generate_round(state, is_small ? run->row : -1, spec);
}

void renew_timed_inputs(case_state *state, const variant_run *run) {
    generate_timed_inputs(state, run, get_next_timed_round(state));
}
