/* Operations with a tolerance, a custom comparison and a dynamic output, each with correct and
 * faulty implementations. On the simulated device they wait for the queue and then compute. */
#include "simulated_device.h"

#include <math.h>

enum { VALUE_COUNT = 1000 };

typedef struct vector_args {
    const float *x;
    void *y;
} vector_args;

static void declare_vectors(assay_problem *problem, assay_type type, int64_t count,
                            uint32_t usage) {
    vector_args *args = problem->args;
    assay_declare(problem, "x", &args->x, ASSAY_F32, VALUE_COUNT, ASSAY_IN);
    assay_declare(problem, "y", &args->y, type, count, ASSAY_OUT | usage);
}

/* copy: y = x, within 1% plus 0.001. */
static assay_status prepare_copy(assay_problem *problem, const void *data) {
    (void)data;
    declare_vectors(problem, ASSAY_F32, VALUE_COUNT, ASSAY_ROUNDED);
    assay_set_tolerance(problem, "y", 0.01, 0.001);
    return ASSAY_OK;
}

static void compute_copy(const assay_problem *problem, const void *bounds) {
    (void)bounds;
    const vector_args *args = problem->args;
    memcpy(args->y, args->x, VALUE_COUNT * sizeof *args->x);
}

/* find_positive: y[0] is the index of any positive element. */
static assay_status prepare_search(assay_problem *problem, const void *data) {
    (void)data;
    declare_vectors(problem, ASSAY_I32, 1, ASSAY_CUSTOM_COMPARISON);
    return ASSAY_OK;
}

static assay_status compare_index(const assay_problem *problem, const void *actual) {
    const vector_args *args = actual;
    const int32_t index = *(const int32_t *)args->y;
    return index >= 0 && index < VALUE_COUNT && args->x[index] > 0
               ? ASSAY_OK
               : assay_fail(problem->reason, "x[%d] is not positive", index);
}

/* filter: y has the positive elements. */
static assay_status prepare_filter(assay_problem *problem, const void *data) {
    (void)data;
    declare_vectors(problem, ASSAY_F32, VALUE_COUNT, ASSAY_DYNAMIC);
    return ASSAY_OK;
}

static int32_t copy_positive(const float *x, float *y) {
    int32_t count = 0;
    for (int32_t i = 0; i < VALUE_COUNT; i++) {
        if (x[i] > 0) {
            y[count++] = x[i];
        }
    }
    return count;
}

static void compute_filter(const assay_problem *problem, const void *bounds) {
    (void)bounds;
    const vector_args *args = problem->args;
    *(int32_t *)problem->state = copy_positive(args->x, args->y);
    assay_set_output_count(problem, "y", *(int32_t *)problem->state);
}

static void report_filter(assay_problem *problem) {
    assay_fact(problem, "kept", *(int32_t *)problem->state);
    problem->flops = *(int32_t *)problem->state;
}

/* X(name, operation) */
#define VARIANTS(X)                    \
    X(within_tolerance, "copy")        \
    X(beyond_relative, "copy")         \
    X(beyond_absolute, "copy")         \
    X(first_index, "find_positive")    \
    X(last_index, "find_positive")     \
    X(cached_index, "find_positive")   \
    X(writes_nothing, "find_positive") \
    X(correct, "filter")               \
    X(cached_count, "filter")          \
    X(cached_pointer, "filter")        \
    X(allocates_capacity, "filter")    \
    X(allocates_in_setup, "filter")    \
    X(writes_beyond_count, "filter")   \
    X(overruns_temporary, "filter")

#define VARIANT_CONSTANT(name, operation) VARIANT_##name,
typedef enum variant { VARIANTS(VARIANT_CONSTANT) } variant;

typedef struct variant_data {
    variant kind;
    bool is_simulated;
} variant_data;

typedef struct variant_state {
    int32_t cached; /* An index plus 1, or a count. */
    void *output;
    void *temporary;
} variant_state;

static variant get_variant(const assay_call *call) {
    return ((const variant_data *)call->data)->kind;
}

static void *map_address(const assay_call *call, const void *address) {
    if (!((const variant_data *)call->data)->is_simulated) {
        return (void *)address;
    }
    simulated_synchronize(MAIN_QUEUE);
    return simulated_map(address);
}

static void run_copy(const assay_call *call, const float *x, float *y) {
    const float relative = get_variant(call) == VARIANT_beyond_relative ? 0.0105F : 0.0099F;
    const float absolute = get_variant(call) == VARIANT_beyond_absolute ? 0.0011F : 0.00099F;
    for (int32_t i = 0; i < VALUE_COUNT; i++) {
        y[i] = x[i] + relative * fabsf(x[i]) + absolute;
    }
}

static void run_search(const assay_call *call, const float *x, int32_t *y) {
    variant_state *state = call->state;
    const int32_t step = get_variant(call) == VARIANT_last_index ? -1 : 1;
    int32_t index = step > 0 ? 0 : VALUE_COUNT - 1;
    while (x[index] < 0) {
        index += step;
    }
    if (get_variant(call) == VARIANT_cached_index) {
        state->cached = state->cached ? state->cached : index + 1;
        *y = state->cached - 1;
    } else if (get_variant(call) != VARIANT_writes_nothing) {
        *y = index;
    }
}

static assay_status run_filter(assay_call *call, const float *x) {
    variant_state *state = call->state;
    const variant kind = get_variant(call);
    const void *previous_temporary = state->temporary;
    ASSAY_TRY(assay_allocate_temporary(call, &state->temporary, VALUE_COUNT * sizeof *x));
    if (previous_temporary && previous_temporary != state->temporary) {
        return assay_fail(call->reason, "the temporary memory was not reused");
    }
    float *kept = map_address(call, state->temporary);
    int32_t count = copy_positive(x, kept);
    if (kind == VARIANT_cached_count) {
        count = state->cached = state->cached ? state->cached : count;
    }
    if (kind != VARIANT_cached_pointer || !state->output) {
        ASSAY_TRY(assay_allocate_output(call, &state->output, "y",
                                        kind == VARIANT_allocates_capacity ? VALUE_COUNT : count));
    }
    float *y = map_address(call, state->output);
    memcpy(y, kept, count * sizeof *y);
    if (kind == VARIANT_writes_beyond_count) {
        y[count] = 1;
    } else if (kind == VARIANT_overruns_temporary) {
        kept[VALUE_COUNT] = 1;
    }
    return ASSAY_OK;
}

static assay_status set_up_variant(assay_call *call) {
    variant_state *state = call->state;
    return get_variant(call) == VARIANT_allocates_in_setup
               ? assay_allocate_output(call, &state->output, "y", 0)
               : ASSAY_OK;
}

static assay_status run_variant(assay_call *call) {
    const vector_args *args = call->args;
    const float *x = map_address(call, args->x);
    if (get_variant(call) >= VARIANT_correct) {
        return args->y ? assay_fail(call->reason, "y is not NULL") : run_filter(call, x);
    }
    if (get_variant(call) >= VARIANT_first_index) {
        run_search(call, x, map_address(call, args->y));
    } else {
        run_copy(call, x, map_address(call, args->y));
    }
    return ASSAY_OK;
}

#define VARIANT_ROW(device_name, is_simulated, variant_name, operation_name)                  \
    ASSAY_IMPLEMENTATION(.name = device_name "." #variant_name, .operation = operation_name,  \
                         .device = device_name, .state_size = sizeof(variant_state),          \
                         .data = &(const variant_data){VARIANT_##variant_name, is_simulated}, \
                         .setup = set_up_variant, .run = run_variant),
#define VARIANT_ROWS(name, operation) \
    VARIANT_ROW("host", false, name, operation) VARIANT_ROW("simulated", true, name, operation)

static const assay_implementation implementations[] = {VARIANTS(VARIANT_ROWS) ASSAY_END};

static const assay_operation operations[] = {
    ASSAY_OPERATION(.name = "copy", .args_size = sizeof(vector_args), .prepare = prepare_copy,
                    .reference = compute_copy),
    ASSAY_OPERATION(.name = "find_positive", .args_size = sizeof(vector_args),
                    .prepare = prepare_search, .compare = compare_index),
    ASSAY_OPERATION(.name = "filter", .facts = "kept", .args_size = sizeof(vector_args),
                    .state_size = sizeof(int32_t), .prepare = prepare_filter,
                    .reference = compute_filter, .report = report_filter),
    ASSAY_END};

ASSAY_PLUGIN(.operations = operations, .implementations = implementations,
             .devices = simulated_devices);
