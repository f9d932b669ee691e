/* Implementations with one injected fault each, written once for the host, the simulated device and
 * CUDA. A device's file defines FAMILY, DEVICE and run_variant, which computes with the functions
 * here. */
#ifndef FAULT_INJECTION_FAULTS_H
#define FAULT_INJECTION_FAULTS_H

#include <assay/segmented.h>
#include <assay/sparse.h>

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define DEVICE_FUNCTION ASSAY_HOST_DEVICE static inline

/* X(name, operation). Those before `does_nothing` compute the right result. */
#define FAULTS(X)                         \
    X(correct, "spmv")                    \
    X(reversed_order, "spmv")             \
    X(sums_signs_apart, "spmv")           \
    X(floods_output, "spmv")              \
    X(slow, "spmv")                       \
    X(slow_unless_cached, "spmv")         \
    X(slow_if_poisoned, "spmv")           \
    X(correct_sum, "segmented_reduce")    \
    X(does_nothing, "spmv")               \
    X(skips_last_row, "spmv")             \
    X(accumulates_in_f32, "spmv")         \
    X(replays, "spmv")                    \
    X(first_call_only, "spmv")            \
    X(wrong_in_call_13, "spmv")           \
    X(wrong_in_call_200, "spmv")          \
    X(returns_nan, "spmv")                \
    X(reads_y, "spmv")                    \
    X(writes_before, "spmv")              \
    X(writes_after, "spmv")               \
    X(writes_after_in_timing, "spmv")     \
    X(modifies_input, "spmv")             \
    X(expects_zeroed_scratch, "spmv")     \
    X(overruns_scratch, "spmv")           \
    X(tf32_matrix, "spmv")                \
    X(tf32_vector, "spmv")                \
    X(bf16_vector, "spmv")                \
    X(crashes_in_setup, "spmv")           \
    X(crashes_in_run, "spmv")             \
    X(crashes_in_timing, "spmv")          \
    X(exits, "spmv")                      \
    X(hangs, "spmv")                      \
    X(fails, "spmv")                      \
    X(declines, "spmv")                   \
    X(drops_one_item, "segmented_reduce") \
    X(tf32_items, "segmented_reduce")     \
    X(zero_in_timing, "segmented_reduce")

#define FAULT_CONSTANT(name, operation) FAULT_##name,
typedef enum fault { FAULTS(FAULT_CONSTANT) FAULT_COUNT } fault;

/* A call that follows the rounds of verification, under their setup. */
enum { CALL_IN_TIMING = 6 };

/* What the `slow` variants add to a call. */
enum { DELAY_MICROSECONDS = 60 };

typedef struct fault_state {
    fault kind;
    int32_t call_count;
    double *scratch; /* One element for each row. */
} fault_state;

/* The inputs that slow_unless_cached has seen, by their hash. It outlives setups and cases. */
enum { CACHE_SLOTS = 1 << 16 };
typedef struct input_cache {
    uint64_t hashes[CACHE_SLOTS];
} input_cache;

DEVICE_FUNCTION double load_value(assay_type type, const void *values, int64_t index) {
    return type == ASSAY_F32 ? ((const float *)values)[index] : ((const double *)values)[index];
}

/* Rounds to nearest, with `bits` significant bits: 11 for TF32 and f16, 8 for bf16. */
DEVICE_FUNCTION double round_to_bits(double value, int32_t bits) {
    int exponent = 0;
    const double mantissa = frexp(value, &exponent);
    return ldexp(rint(ldexp(mantissa, bits)), exponent - bits);
}

DEVICE_FUNCTION double compute_term(const assay_spmv *args, fault kind, int32_t entry) {
    const double value = load_value(args->type, args->a.values, entry);
    const double x = load_value(args->type, args->x, args->a.columns[entry]);
    if (kind == FAULT_tf32_vector || kind == FAULT_bf16_vector) {
        return value * round_to_bits(x, kind == FAULT_tf32_vector ? 11 : 8);
    }
    return (kind == FAULT_tf32_matrix ? round_to_bits(value, 11) : value) * x;
}

DEVICE_FUNCTION double sum_row(const assay_spmv *args, fault kind, int32_t row) {
    const int32_t begin = args->a.offsets[row];
    const int32_t end = args->a.offsets[row + 1];
    const bool rounds = kind == FAULT_accumulates_in_f32 || args->type == ASSAY_F32;
    double sums[2] = {0, 0};
    for (int32_t i = begin; i < end; i++) {
        const double term =
            compute_term(args, kind, kind == FAULT_reversed_order ? end - 1 - (i - begin) : i);
        double *sum = &sums[kind == FAULT_sums_signs_apart && term < 0];
        *sum = rounds ? (float)(*sum + term) : *sum + term;
    }
    return sums[0] + sums[1];
}

/* Whether this call first waits for DELAY_MICROSECONDS. One thread asks, before any row. */
DEVICE_FUNCTION bool should_delay(const assay_spmv *args, fault kind, input_cache *cache) {
    if (kind != FAULT_slow_unless_cached) {
        return kind == FAULT_slow ||
               (kind == FAULT_slow_if_poisoned && isnan(load_value(args->type, args->y, 0)));
    }
    uint64_t hash = 1;
    for (int32_t i = 0; i < args->a.cols; i += args->a.cols / 8 + 1) {
        hash = hash * 1000003 + (uint64_t)(int64_t)(0x1p40 * load_value(args->type, args->x, i));
    }
    uint64_t *slot = &cache->hashes[(hash >> 20U) % CACHE_SLOTS];
    const bool is_new = *slot != hash;
    *slot = hash;
    return is_new;
}

/* The faults that write somewhere other than y[row]. They assume f64. */
DEVICE_FUNCTION void write_out_of_bounds(const assay_spmv *args, fault_state state) {
    const fault kind = state.kind;
    if (kind == FAULT_writes_before) {
        ((double *)args->y)[-1] = 0;
    } else if (kind == FAULT_writes_after ||
               (kind == FAULT_writes_after_in_timing && state.call_count == CALL_IN_TIMING)) {
        ((double *)args->y)[args->a.rows] = 0;
    } else if (kind == FAULT_modifies_input) {
        ((double *)args->a.values)[0] = 0.5;
    } else if (kind == FAULT_overruns_scratch) {
        state.scratch[args->a.rows] = 0;
    }
}

DEVICE_FUNCTION void compute_row(const assay_spmv *args, fault_state state, int32_t row) {
    const fault kind = state.kind;
    if (kind == FAULT_does_nothing || (kind == FAULT_skips_last_row && row == args->a.rows - 1) ||
        (kind == FAULT_first_call_only && state.call_count > 1)) {
        return;
    }
    double y = args->alpha * sum_row(args, kind, row);
    if (args->beta != 0 || kind == FAULT_reads_y) {
        y += args->beta * load_value(args->type, args->y, row);
    }
    if (kind == FAULT_replays) {
        y = state.scratch[row] = state.call_count == 1 ? y : state.scratch[row];
    } else if (kind == FAULT_expects_zeroed_scratch) {
        y += state.scratch[row];
    } else if (row == 7 && (kind == FAULT_returns_nan ||
                            (kind == FAULT_wrong_in_call_13 && state.call_count == 13) ||
                            (kind == FAULT_wrong_in_call_200 && state.call_count == 200))) {
        y = kind == FAULT_returns_nan ? NAN : y + 1e-3;
    }
    if (args->type == ASSAY_F32) {
        ((float *)args->y)[row] = (float)y;
    } else {
        ((double *)args->y)[row] = y;
    }
    if (row == 0) {
        write_out_of_bounds(args, state);
    }
}

/* Part `part` of `part_count` of an f32 segment's sum. */
DEVICE_FUNCTION float sum_segment_part(const assay_segments *in, fault_state state, int32_t segment,
                                       int32_t part, int32_t part_count) {
    const int32_t begin = in->offsets[segment];
    const int32_t end = in->offsets[segment + 1];
    const int32_t dropped = state.kind == FAULT_drops_one_item ? begin + (end - begin) / 2 : -1;
    float sum = 0;
    for (int32_t i = begin + part; i < end; i += part_count) {
        const float item = i == dropped ? 0 : ((const float *)in->values)[i];
        sum += state.kind == FAULT_tf32_items ? (float)round_to_bits(item, 11) : item;
    }
    return state.kind == FAULT_zero_in_timing && state.call_count == CALL_IN_TIMING ? 0 : sum;
}

static inline bool is_segmented(fault kind) {
    return kind == FAULT_correct_sum || kind >= FAULT_drops_one_item;
}

static const fault all_faults[] = {FAULTS(FAULT_CONSTANT)};

static inline assay_status set_up_variant(assay_call *call) {
    fault_state *state = (fault_state *)call->state;
    state->kind = *(const fault *)call->data;
    switch (state->kind) {
    case FAULT_crashes_in_setup:
        return raise(SIGSEGV);
    case FAULT_declines:
        return assay_skip(call->reason, "declined");
    case FAULT_replays:
    case FAULT_expects_zeroed_scratch:
    case FAULT_overruns_scratch:
        return assay_allocate(call, &state->scratch,
                              sizeof(double) * ((const assay_spmv *)call->args)->a.rows);
    default:
        return ASSAY_OK;
    }
}

/* Counts the call, and injects the faults that happen on the host. */
static inline assay_status begin_call(assay_call *call) {
    fault_state *state = (fault_state *)call->state;
    state->call_count++;
    if (state->kind == FAULT_crashes_in_run ||
        (state->kind == FAULT_crashes_in_timing && state->call_count == CALL_IN_TIMING)) {
        raise(SIGSEGV);
    }
    if (state->kind == FAULT_exits) {
        exit(EXIT_SUCCESS);
    }
    while (state->kind == FAULT_hangs) {
        pause();
    }
    for (int32_t line = 0; state->kind == FAULT_floods_output && line < 2000; line++) {
        puts("flood,flood,flood,flood,flood,flood,flood,flood,flood,flood,flood,flood");
    }
    return state->kind == FAULT_fails ? assay_fail(call->reason, "injected error") : ASSAY_OK;
}

#define FAULT_ROW(fault_name, operation_name)                                              \
    ASSAY_IMPLEMENTATION(.name = FAMILY "." #fault_name, .operation = operation_name,      \
                         .device = DEVICE, .state_size = sizeof(fault_state),              \
                         .data = &all_faults[FAULT_##fault_name], .setup = set_up_variant, \
                         .run = run_variant),

#endif
