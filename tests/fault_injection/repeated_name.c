#include <assay/plugin.h>

static assay_status run(assay_call *call) {
    return assay_fail(call->reason, "this plugin must never be loaded");
}

static const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "cpu.serial", .operation = "sum", .run = run), ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
