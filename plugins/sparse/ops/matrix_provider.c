#include "sparse/ops/matrix_provider.h"

#include "sparse/matrix/generators.h"
#include "sparse/ops/operand.h"

typedef struct provider_state {
    matrix_operand operand; /* First, as the operand functions require. */
    assay_type type;
} provider_state;

static assay_status prepare_matrix(assay_problem *problem, void *field, assay_type type) {
    if (type < 0 || type > ASSAY_BF16 || !(ASSAY_TYPE_BIT(type) & ASSAY_FLOAT_TYPES)) {
        return assay_fail(problem->reason, "assay_declare_matrix needs a floating-point type");
    }
    ASSAY_TRY(operand_load(problem));
    ((provider_state *)problem->state)->type = type;
    operand_report_facts(problem);
    ASSAY_TRY(operand_require_range(problem, type, 1, 0));
    if (type == ASSAY_F16) {
        ASSAY_TRY(operand_apply_transpose(problem, false));
        ASSAY_TRY(operand_require_f16_results(problem, 1, 0));
    }
    operand_declare(problem, field, type, true);
    problem->bytes += get_csr_bytes(field, type);
    return ASSAY_OK;
}

static void generate_matrix(assay_problem *problem) {
    operand_generate(problem, ((const provider_state *)problem->state)->type);
}

const assay_input_provider matrix_providers[] = {
    ASSAY_INPUT_PROVIDER(.name = "matrix", .generators = matrix_generators,
                         .facts = "rows, cols, nnz, value_sum",
                         .state_size = sizeof(provider_state), .prepare = prepare_matrix,
                         .generate = generate_matrix, .release = operand_release),
    ASSAY_END};
