/* An operation says what is computed: its parameters, buffers, right answer and work. It knows
 * nothing of devices or timing. For each case the harness calls
 *
 *     prepare, then for each round: [fills the inputs] generate, reference, [checks each
 *     implementation]
 *
 * Implementations receive the operation's own `args` struct, with every declared pointer leading
 * to their device's memory. */
#ifndef ASSAY_OPERATION_H
#define ASSAY_OPERATION_H

#include <assay/element.h>
#include <assay/parameter.h>

/* Rounds of verification, in order. */
enum {
    /* Small non-zero integers, so that a sum is exact in any order and one dropped term shows.
     * It has a setup of its own, and runs if the operation is `exact` and has rounded outputs:
     * once for each f32 input, and perhaps again for timing (see `timed_input_id`). */
    ASSAY_ROUND_EXACT = 0,
    /* Random values. Fixed inputs keep them while they are timed. */
    ASSAY_ROUND_TIMED = 1,
    /* Under the same setup, with other values. Later rounds, timed ones too, lie above it. */
    ASSAY_ROUND_CHANGED = 2
};

/* How a buffer is used: a role, with flags. A flag that does not apply to the buffer is an error.
 */
enum {
    ASSAY_IN = 1,     /* Must come back unchanged. */
    ASSAY_OUT = 2,    /* Poisoned before a call. What the reference leaves must stay untouched. */
    ASSAY_IN_OUT = 3, /* Reset before every call, outside the timed region. */

    ASSAY_FIXED = 4,    /* An input that setup may analyse: not filled in the changed rounds. */
    ASSAY_CONSTANT = 8, /* The same, and filled only in the case's first round. */
    ASSAY_CUSTOM = 16,  /* `generate` fills it. Other inputs get the values of assay_fill. */
    ASSAY_WIDE = 32,    /* In the exact round f64 values need 25 bits, which exposes f32
                         * arithmetic. For at most one floating-point factor of a product. */
    ASSAY_ROUNDED = 64, /* A floating-point output, compared within the bounds that `reference`
                         * gives; an expected NaN matches any NaN. Others must match bit for bit. */

    /* An ASSAY_OUT whose size is known only after the call. The declared count is its capacity, and
     * `reference` gives each round's size with assay_set_output_count. Its pointer is NULL for an
     * implementation, whose `run` computes the size and calls assay_allocate_output. */
    ASSAY_DYNAMIC = 128,

    /* An output that the operation's `compare` checks, instead of the harness. */
    ASSAY_CUSTOM_COMPARISON = 256
};

typedef struct assay_problem assay_problem;

/* The harness's side of a problem. Call it through the functions below. */
typedef struct assay_problem_services {
    uint32_t size;
    const assay_value *(*parameter)(const assay_problem *problem, const char *name);
    void (*declare)(assay_problem *problem, const char *name, const void *field, assay_type type,
                    int64_t count, uint32_t usage);
    void (*fact)(assay_problem *problem, const char *name, double value);
    assay_status (*require)(assay_problem *problem, double bytes);
    void *(*input)(const assay_problem *problem, const char *name);
    void (*fill)(const assay_problem *problem, const char *name, int32_t rank, int64_t first,
                 int64_t count, void *values);
    void (*set_tolerance)(assay_problem *problem, const char *name, double relative,
                          double absolute);
    void (*set_output_count)(const assay_problem *problem, const char *name, int64_t count);
    assay_status (*declare_input)(assay_problem *problem, const char *name, void *field,
                                  assay_type type);
} assay_problem_services;

/* One case of an operation. */
struct assay_problem {
    uint32_t size;
    void *args;    /* `args_size` zeroed bytes. The harness sets the declared pointers. */
    void *state;   /* `state_size` zeroed bytes for the operation's own use. */
    uint64_t seed; /* The config's `seed`. */
    int32_t round; /* ASSAY_ROUND_*, in `generate` and `reference`. */
    const assay_ranks *ranks;
    assay_reason *reason;
    const assay_services *services;
    const assay_problem_services *harness;

    /* The work of one call, set by `prepare` or `report`. Zero leaves the column empty. */
    double bytes;     /* The least traffic, for gb_per_s and peak_pct. */
    double flops;     /* For gflop_per_s. */
    double bus_bytes; /* For a collective's bus_gb_per_s. */

    /* Non-zero where this round's inputs are timed, and different for each such round. They should
     * then differ from all earlier inputs, but keep the case's sizes and statistics. */
    uint64_t timed_input_id;

    /* Set by `prepare` if its bounds on random values are tight enough to verify timed calls.
     * Otherwise the harness times exact inputs where a bound exceeds 0.25; a GPU draws less power
     * on those, which can shorten a compute-bound call. */
    bool needs_random_timed_inputs;
};

/* The value of the parameter with that name in this case. */
static inline const assay_value *assay_parameter_value(const assay_problem *problem,
                                                       const char *name) {
    return problem->harness->parameter(problem, name);
}

/* In `prepare`: declares a buffer of `count` elements. `field` is the address of its pointer inside
 * `problem->args`, and `name` must outlive the case. The harness allocates it, aligned to 256
 * bytes, between guards that begin at its very ends. A case has at most 16 buffers. */
static inline void assay_declare(assay_problem *problem, const char *name, const void *field,
                                 assay_type type, int64_t count, uint32_t usage) {
    problem->harness->declare(problem, name, field, type, count, usage);
}

/* In `prepare`: has the `provider` of the parameter `name` declare its buffers, whose pointers are
 * in the struct at `field` inside `problem->args`. They are filled in each round before `generate`.
 * Usually called through assay_declare_matrix or assay_declare_segments. */
static inline assay_status assay_declare_input(assay_problem *problem, const char *name,
                                               void *field, assay_type type) {
    return problem->harness->declare_input(problem, name, field, type);
}

/* In `prepare`, after declaring the ASSAY_ROUNDED output `name`: allows each element an error of
 * absolute + relative * |expected|, in addition to any bound that `reference` gives. */
static inline void assay_set_tolerance(assay_problem *problem, const char *name, double relative,
                                       double absolute) {
    problem->harness->set_tolerance(problem, name, relative, absolute);
}

/* In every call of `reference`: the number of elements that it writes to the ASSAY_DYNAMIC output
 * `name`. A size that differs between rounds exposes an implementation that caches it. */
static inline void assay_set_output_count(const assay_problem *problem, const char *name,
                                          int64_t count) {
    problem->harness->set_output_count(problem, name, count);
}

/* In `prepare` or `report`: reports one of the operation's `facts` for the CSV. */
static inline void assay_fact(assay_problem *problem, const char *name, double value) {
    problem->harness->fact(problem, name, value);
}

/* Before a large allocation of the operation's own: ASSAY_SKIP, with the size in the reason,
 * unless that much host memory is free. The harness does the same for declared buffers. */
static inline assay_status assay_require(assay_problem *problem, double bytes) {
    return problem->harness->require(problem, bytes);
}

/* In `generate`: the host memory of a declared input, to write to; NULL if this round leaves the
 * buffer as it is (ASSAY_FIXED, ASSAY_CONSTANT). */
static inline void *assay_input(const assay_problem *problem, const char *name) {
    return problem->harness->input(problem, name);
}

/* Writes elements first..first+count-1 of the random values that buffer `name` has on `rank` in
 * this round, so each rank can compute a collective's answer alone. Floating-point values lie in
 * (-1, 1) and are never zero; in the exact round they are -2, -1, 1 or 2, but for ASSAY_WIDE
 * and for one buffer with precision probes: a few large values that expose TF32, f16 and bf16. The
 * other values of a probed 16-bit buffer are divided by 64.
 * Integers use all their bits. Large fills run in parallel; any thread may call it. */
static inline void assay_fill(const assay_problem *problem, const char *name, int32_t rank,
                              int64_t first, int64_t count, void *values) {
    problem->harness->fill(problem, name, rank, first, count, values);
}

/* How far a sum of `terms` rounded terms, added in any order, may lie from a reference that was
 * accumulated in double. `magnitude` is the sum of the terms' absolute values. Each side errs by
 * at most (terms + 2) unit roundoffs of `magnitude`, which leaves room for a product in each term
 * and for scaling the result; the last part allows for underflow.
 *
 * For f16 and bf16 it is the bound of f32 plus a worst-case rounding of the result. The accumulator
 * type's bound with assay_store_result is much tighter. */
static inline double assay_sum_bound(assay_type type, double terms, double magnitude) {
    const bool is_single = assay_accumulator_type(type) == ASSAY_F32;
    const double roundoff = is_single ? 0x1p-24 + 0x1p-53 : 0x1p-52;
    const double bound = (terms + 2) * (roundoff * magnitude + (is_single ? 0x1p-126 : 0x1p-1022));
    if (type == ASSAY_F16) {
        return bound + 0x1p-10 * (magnitude + bound) + 0x1p-24;
    }
    return type == ASSAY_BF16 ? bound + 0x1p-7 * (magnitude + bound) : bound;
}

/* In `reference`: stores `value` as element `index` of `outputs`, and its bound in `bounds` unless
 * that is NULL. `error` is the error allowed in the accumulator type. An f16 or bf16 result must be
 * the rounding to nearest of such a value, so its bound is usually zero or one ulp. */
static inline void assay_store_result(assay_type type, void *outputs, void *bounds, int64_t index,
                                      double value, double error) {
    assay_store(type, outputs, index, value);
    if (!bounds) {
        return;
    }
    if (assay_accumulator_type(type) == type) {
        assay_store(type, bounds, index, error);
        return;
    }
    const double expected = assay_load(type, outputs, index);
    const double below = expected - assay_round(type, value - error);
    const double above = assay_round(type, value + error) - expected;
    const double bound = below > above ? below : above;
    assay_store(type, bounds, index, bound);
    if (assay_load(type, bounds, index) < bound) {
        ((uint16_t *)bounds)[index]++; /* Rounds it up. */
    }
}

/* The descriptor of an operation. Write it with ASSAY_OPERATION. */
typedef struct assay_operation {
    uint32_t size;
    const char *name;
    const char *summary;
    const assay_parameter *parameters; /* In a sweep the first varies slowest. */
    const char *facts;                 /* Names for assay_fact: "rows, cols, nnz". */
    const char *checks; /* The edge cases of `assay check`: config sections, without `op`. */
    uint32_t args_size;
    uint32_t state_size;
    bool exact;       /* Small integer inputs give the same result in any order of evaluation. */
    bool collective;  /* Runs on `ranks` processes, and its inputs are rewritten between calls. */
    const void *data; /* For the operation's own use, when several share their functions. */

    /* Sets the scalars in `args` and the work, and declares the buffers. May skip the case. */
    assay_status (*prepare)(assay_problem *problem, const void *data);

    /* Optional. Fills the ASSAY_CUSTOM inputs for `problem->round`, after the harness has filled
     * the others. In the exact and timed rounds it may also change scalars in `args`. */
    void (*generate)(assay_problem *problem);

    /* Computes the answer on the host into the outputs of `problem->args`, like an implementation.
     * `bounds` is a second args struct: into each of its ASSAY_ROUNDED outputs goes the error
     * allowed in each element. In the exact round no error is allowed and `bounds` is NULL. */
    void (*reference)(const assay_problem *problem, const void *bounds);

    /* Optional, where several answers are right: brings a host copy of an implementation's outputs
     * in `args` into the form that `reference` gives. The outputs may hold anything. */
    void (*normalise)(const assay_problem *problem, const void *args);

    /* Optional. Frees what `prepare` kept in `state`; called even if `prepare` failed. */
    void (*release)(assay_problem *problem);

    /* Checks the ASSAY_CUSTOM_COMPARISON outputs after every call, and returns ASSAY_OK or, for a
     * wrong result, assay_fail(problem->reason, ...). `actual` is an args struct with host copies
     * of the implementation's outputs, which may hold anything, NaN included. `problem->args` has
     * the outputs of `reference`, which may be omitted if all outputs are checked here. */
    assay_status (*compare)(const assay_problem *problem, const void *actual);

    /* Optional. Reports the facts and the work that depend on the output. It is called once, after
     * the `reference` of ASSAY_ROUND_TIMED, whose outputs are in `problem->args`. */
    void (*report)(assay_problem *problem);

    /* For a collective in which no rank may return before all have entered. The harness checks that
     * with untimed calls in which one rank is delayed, at random between the timed ones. */
    bool is_barrier;
} assay_operation;

/* A row of an operation table. */
#define ASSAY_OPERATION(...) \
    { .size = sizeof(assay_operation), __VA_ARGS__ }

/* An input that a plugin offers to the operations of other plugins. The functions are those of an
 * operation, with the provider's own `problem->state`, and all are required. Write it with
 * ASSAY_INPUT_PROVIDER. */
typedef struct assay_input_provider {
    uint32_t size;
    const char *name; /* Of the parameter. */
    const assay_generator *generators;
    const char *facts; /* Added to those of the operation. */
    uint32_t state_size;
    assay_status (*prepare)(assay_problem *problem, void *field, assay_type type);
    void (*generate)(assay_problem *problem);
    void (*release)(assay_problem *problem);
} assay_input_provider;

/* A row of a provider table. */
#define ASSAY_INPUT_PROVIDER(...) \
    { .size = sizeof(assay_input_provider), __VA_ARGS__ }

#endif
