/* cuda.auto for spsv. docs/kernels/spsv.md explains the design. */
#include "sparse/cuda/common/analysis.h"
#include "sparse/cuda/spsv/graph.cuh"

namespace {

assay_status analyse(assay_call *call, assay_type type, const Triangle &triangle) {
    Graph graph{};
    Schedule schedule{};
    int32_t capacity = 0;
    /* Long packs only where their padding keeps the plan within twice the matrix's bytes. */
    const int32_t pack = triangle.a.nnz / triangle.a.rows >= long_pack ? long_pack : short_pack;
    ASSAY_TRY(prepare_solver(call, type, pack, &capacity));
    ASSAY_TRY(build_graph(call, triangle, pack, &graph));
    ASSAY_TRY(build_schedule(call, graph, capacity, &schedule));
    ASSAY_TRY(build_plan(call, type, graph, schedule, static_cast<Plan *>(call->state)));
    assay_release(call, schedule.cuts);
    assay_release(call, schedule.nodes);
    assay_release(call, graph.first_node);
    return ASSAY_OK;
}

assay_status setup(assay_call *call) {
    const auto &args = *static_cast<const assay_spsv *>(call->args);
    if (args.a.rows == 0) {
        return ASSAY_OK;
    }
    if (!args.transpose) {
        return analyse(call, args.type, {args.a, args.lower});
    }
    assay_csr transposed;
    ASSAY_TRY(device_transpose(call, args.type, &args.a, &transposed));
    ASSAY_TRY(analyse(call, args.type, {transposed, !args.lower}));
    device_release_csr(call, &transposed);
    return ASSAY_OK;
}

assay_status run(assay_call *call) {
    const auto &args = *static_cast<const assay_spsv *>(call->args);
    return args.a.rows == 0 ? ASSAY_OK : solve(call, args, *static_cast<const Plan *>(call->state));
}

const assay_parameter tunables[] = {
    ASSAY_PARAMETER(.name = "order",
                    .summary = "Solve in bands of rows, level by level, or as an estimate says",
                    .kind = ASSAY_CHOICE, .preset = "auto", .choices = "auto, band, level"),
    ASSAY_END};

const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "cuda.auto", .operation = "spsv",
                         .summary = "Rows in level order poll their unknowns, in shared memory "
                                    "where they can",
                         .device = "cuda", .state_size = sizeof(Plan), .tunables = tunables,
                         .setup = setup, .run = run),
    ASSAY_END};

} // namespace

ASSAY_PLUGIN(.implementations = implementations);
