/* Sums with known page faults or reported columns. */
#include <assay/sum.h>

#include <sys/mman.h>
#include <unistd.h>

enum { PAGES_PER_THREAD = 20 };

static assay_status run_sum(assay_call *call) {
    const assay_sum *args = call->args;
    for (int64_t i = 0; i < args->count; i++) {
        *args->total += args->values[i];
    }
    return ASSAY_OK;
}

static assay_status touch_new_pages(assay_call *call) {
#pragma omp parallel
    for (int32_t page = 0; page < PAGES_PER_THREAD; page++) {
        volatile char *memory =
            mmap(NULL, getpagesize(), PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (memory != MAP_FAILED) {
            *memory = 1;
            munmap((void *)memory, getpagesize());
        }
    }
    return run_sum(call);
}

static assay_status report_plan(assay_call *call) {
    assay_report(call, "plan", "replaced");
    assay_report(call, "plan", "=tiles, \"wide\"\n");
    assay_report(call, "bin_count", "%d", 12);
    return ASSAY_OK;
}

#define SUM_ROW(row_name, ...) \
    ASSAY_IMPLEMENTATION(.name = row_name, .operation = "sum", __VA_ARGS__)

static const assay_implementation implementations[] = {
    SUM_ROW("pages.touched", .run = touch_new_pages),
    SUM_ROW("columns.declared", .setup = report_plan, .run = run_sum, .columns = "plan, bin_count"),
    SUM_ROW("columns.undeclared", .setup = report_plan, .run = run_sum, .columns = "plan"),
    ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
