/* An operation whose second buffer has any type and usage. It compiles with the headers of 0.4.0.
 */
#include <assay/plugin.h>

typedef struct flags_args {
    int32_t *result;
    void *other;
} flags_args;

static assay_status prepare_case(assay_problem *problem, const void *data) {
    (void)data;
    flags_args *args = problem->args;
    assay_declare(problem, "result", &args->result, ASSAY_I32, 1, ASSAY_OUT);
    assay_declare(problem, "other", &args->other,
                  assay_type_named(assay_parameter_value(problem, "type")->text), 1,
                  (uint32_t)assay_parameter_value(problem, "usage")->integer);
    return ASSAY_OK;
}

static void compute_reference(const assay_problem *problem, const void *bounds) {
    (void)bounds;
    *((const flags_args *)problem->args)->result = 7;
}

static assay_status write_result(assay_call *call) {
    *((const flags_args *)call->args)->result = 7;
    return ASSAY_OK;
}

static const assay_parameter parameters[] = {
    ASSAY_PARAMETER(.name = "type", .kind = ASSAY_CHOICE, .choices = "i32, f32, f16"),
    ASSAY_PARAMETER(.name = "usage"), ASSAY_END};

static const assay_operation operations[] = {
    ASSAY_OPERATION(.name = "flags", .parameters = parameters, .args_size = sizeof(flags_args),
                    .prepare = prepare_case, .reference = compute_reference),
    ASSAY_END};

static const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "flags.basic", .operation = "flags", .run = write_result),
    ASSAY_END};

ASSAY_PLUGIN(.operations = operations, .implementations = implementations);
