/* The operation's side of a case: its buffers, and each round's inputs and expected outputs, all in
 * host memory. */
#ifndef MEASURE_CASE_PROBLEM_H
#define MEASURE_CASE_PROBLEM_H

#include "measure/host_memory.h"
#include "measure/input_provider.h"
#include "measure/job_reporter.h"

enum { MAX_BUFFERS = 16 };

typedef struct case_buffer {
    const char *name;
    size_t pointer_offset; /* In the args struct. */
    assay_type type;
    int64_t count;
    size_t bytes;
    uint32_t usage;
    uint64_t generation;    /* The problem's generation in which `input` was last written. */
    int64_t probe_extent;   /* The maximum `count` of any rank, if it can hold precision probes. */
    void *input;            /* The contents of an input or in-out before a call. */
    void *expected;         /* The contents of an output or in-out after it. */
    void *bounds;           /* For a rounded output. */
    void *downloaded;       /* Space for an implementation's result. */
    int64_t expected_count; /* Of an ASSAY_DYNAMIC output in this round; `count` is its capacity. */
    double relative_tolerance;
    double absolute_tolerance;
} case_buffer;

/* Which inputs to generate. */
typedef struct round_spec {
    int32_t round;           /* ASSAY_ROUND_*, or above. */
    uint64_t timed_input_id; /* See assay_problem. */
    uint32_t probed_buffers; /* A bit for each buffer that gets precision probes. */
    int32_t probe_scale;     /* See insert_precision_probes. */
} round_spec;

typedef struct case_problem {
    assay_problem public_view; /* First, so that the operation's pointer converts to this struct. */
    const assay_operation *operation;
    const job *job;
    memory_arena *arena;
    host_slab *slab;
    job_reporter *reporter;
    provided_inputs provided;
    assay_reason reason;
    bool has_api_error; /* The operation has misused the API, as `reason` describes. */
    case_buffer buffers[MAX_BUFFERS];
    size_t buffer_count;
    size_t host_bytes; /* Of the slab, in use. */
    int32_t first_round;
    round_spec spec;
    uint64_t generation; /* How many rounds have been generated. */
    void *scratch_args;  /* For the bounds, and for a result to be normalized. */
    case_facts facts;
} case_problem;

static inline bool is_input(const case_buffer *buffer) {
    return buffer->usage & ASSAY_IN;
}

static inline bool is_output(const case_buffer *buffer) {
    return buffer->usage & ASSAY_OUT;
}

/* Whether anything but the harness's random fill writes inputs. */
static inline bool has_custom_inputs(const case_problem *problem) {
    return problem->operation->generate || problem->provided.inputs.count > 0;
}

/* Sets the buffer's pointer in an args struct. */
static inline void set_buffer_pointer(void *args, const case_buffer *buffer, const void *address) {
    memcpy((char *)args + buffer->pointer_offset, &address, sizeof address);
}

/* The error bounds of an output in this round; NULL where no error is allowed. */
static inline const void *get_error_bounds(const case_problem *problem, const case_buffer *buffer) {
    return problem->spec.round == ASSAY_ROUND_EXACT ? NULL : buffer->bounds;
}

/* Calls the operation's `prepare`. `problem` must be zeroed but for operation, job, arena, slab,
 * reporter and provided.loader. */
assay_status problem_prepare(case_problem *problem, const assay_ranks *ranks);

/* Allocates the host copies. Returns ASSAY_SKIP unless they and `extra_bytes` fit. */
assay_status problem_allocate(case_problem *problem, double extra_bytes, bool needs_downloads);

/* A round begins with these two. */
void problem_generate_inputs(case_problem *problem, round_spec spec);
void problem_compute_reference(case_problem *problem);

/* The types that an implementation must support, as a mask of ASSAY_TYPE_BIT. */
uint32_t problem_get_required_types(const case_problem *problem);

/* The byte that fills this output before a call in this round. */
uint8_t problem_get_poison(const case_problem *problem, const case_buffer *buffer);

void problem_release(case_problem *problem);

/* The value called `name` among `values`, which are in the order of `table`; else an unset value.
 */
const assay_value *find_named_value(const assay_parameter *table, const job_values *values,
                                    const char *name);

#endif
