/* An operation whose parameter and fact have the names of columns that 0.4.0 did not have. */
#include <assay/plugin.h>

static assay_status prepare_case(assay_problem *problem, const void *data) {
    (void)data;
    assay_declare(problem, "out", problem->args, ASSAY_I32, 1, ASSAY_OUT);
    assay_fact(problem, "model_bytes", -7);
    return ASSAY_OK;
}

static void compute_reference(const assay_problem *problem, const void *bounds) {
    (void)bounds;
    **(int32_t **)problem->args = 1;
}

static assay_status write_one(assay_call *call) {
    **(int32_t *const *)call->args = 1;
    return ASSAY_OK;
}

static const assay_parameter parameters[] = {ASSAY_PARAMETER(.name = "flags"), ASSAY_END};
static const assay_operation operations[] = {
    ASSAY_OPERATION(.name = "one", .parameters = parameters, .facts = "model_bytes",
                    .args_size = sizeof(int32_t *), .prepare = prepare_case,
                    .reference = compute_reference),
    ASSAY_END};
static const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "cpu.one", .operation = "one", .run = write_one), ASSAY_END};

ASSAY_PLUGIN(.operations = operations, .implementations = implementations);
