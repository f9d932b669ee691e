/* A plugin as the first release built it, against the frozen headers beside it. Never update
 * either: the test is that they keep working. It uses every kind of table and the services. */
#include <assay/sparse.h>

typedef struct shift_args {
    int64_t count;
    int32_t by;
    const int32_t *in;
    int32_t *out;
} shift_args;

static assay_status prepare(assay_problem *problem, const void *data) {
    shift_args *args = problem->args;
    args->count = (int64_t)assay_parameter_value(problem, "input")->arguments[0];
    args->by = *(const int32_t *)data;
    assay_declare(problem, "in", &args->in, ASSAY_I32, args->count, ASSAY_IN | ASSAY_CUSTOM);
    assay_declare(problem, "out", &args->out, ASSAY_I32, args->count, ASSAY_OUT);
    assay_fact(problem, "elements", (double)args->count);
    problem->bytes = 8 * (double)args->count;
    return assay_require(problem, problem->bytes);
}

static void generate(assay_problem *problem) {
    const shift_args *args = problem->args;
    assay_fill(problem, "in", problem->ranks->rank, 0, args->count, assay_input(problem, "in"));
}

static void reference(const assay_problem *problem, const void *bounds) {
    (void)bounds;
    const shift_args *args = problem->args;
    for (int64_t i = 0; i < args->count; i++) {
        args->out[(i + args->by) % args->count] = args->in[i];
    }
}

static assay_status setup(assay_call *call) {
    const shift_args *args = call->args;
    call->services->note("frozen", assay_tunable(call, "style")->text);
    return assay_allocate(call, call->state, sizeof *args->in * args->count);
}

static assay_status shift(assay_call *call) {
    const shift_args *args = call->args;
    int32_t *copy = *(int32_t **)call->state;
    call->services->copy_bytes(copy, args->in, sizeof *copy * args->count);
    for (int64_t i = 0; i < args->count; i++) {
        args->out[i] = copy[(i + args->count - args->by) % args->count];
    }
    return ASSAY_OK;
}

static assay_status expand_rows(assay_call *call) {
    const assay_csr2coo *args = call->args;
    for (int32_t at = 0, row = 0; at < args->nnz; at++) {
        while (args->offsets[row + 1] <= at) {
            row++;
        }
        args->row_indices[at] = row;
    }
    return ASSAY_OK;
}

static const int32_t places = 3;
static const assay_parameter arguments[] = {ASSAY_PARAMETER(.name = "count", .minimum = 3),
                                            ASSAY_END};
static const assay_generator generators[] = {
    ASSAY_GENERATOR(.name = "noise", .arguments = arguments), ASSAY_END};
static const assay_parameter parameters[] = {
    ASSAY_PARAMETER(.name = "input", .kind = ASSAY_INPUT, .generators = generators), ASSAY_END};
static const assay_parameter tunables[] = {ASSAY_PARAMETER(.name = "style", .kind = ASSAY_CHOICE,
                                                           .preset = "old",
                                                           .choices = "old, older"),
                                           ASSAY_END};

static const assay_operation operations[] = {
    ASSAY_OPERATION(.name = "shift", .parameters = parameters, .facts = "elements",
                    .checks = "[some]\ninput = noise(3), noise(1000)\n",
                    .args_size = sizeof(shift_args), .data = &places, .prepare = prepare,
                    .generate = generate, .reference = reference),
    ASSAY_END};

static const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "frozen.shift", .operation = "shift", .state_size = sizeof(void *),
                         .tunables = tunables, .setup = setup, .run = shift),
    ASSAY_IMPLEMENTATION(.name = "frozen.rows", .operation = "csr2coo", .run = expand_rows),
    ASSAY_END};

ASSAY_PLUGIN(.operations = operations, .implementations = implementations);
