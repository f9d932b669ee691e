/* Correct sums whose delay, skips, failures and notes a test controls. */
#include <assay/sum.h>

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static assay_status compute_sum(assay_call *call) {
    const assay_sum *args = call->args;
    for (int64_t i = 0; i < args->count; i++) {
        *args->total += args->values[i];
    }
    return ASSAY_OK;
}

static bool is_selected_case(const assay_call *call) {
    return ((const assay_sum *)call->args)->count == assay_tunable(call, "count")->integer;
}

/* In the selected case, creates the file "blocked" and waits for the file "released". */
static assay_status wait_for_release(assay_call *call) {
    FILE *marker = is_selected_case(call) ? fopen("blocked", "w") : NULL;
    while (marker && access("released", F_OK) != 0) {
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    }
    if (marker) {
        fclose(marker);
    }
    return ASSAY_OK;
}

static assay_status skip_selected_case(assay_call *call) {
    return is_selected_case(call) ? assay_skip(call->reason, "the selected case") : ASSAY_OK;
}

static assay_status skip_every_case(assay_call *call) {
    return assay_skip(call->reason, "no accelerator");
}

static assay_status fail_with_path(assay_call *call) {
    return assay_fail(call->reason, "cannot open %s/cache", getenv("HOME"));
}

static assay_status note_case(assay_call *call) {
    char count[32];
    snprintf(count, sizeof count, "%lld", (long long)((const assay_sum *)call->args)->count);
    call->services->note("first_count", count);
    return ASSAY_OK;
}

static void note_versions(const assay_services *services) {
    const char *version = getenv("SCRIPTED_VERSION");
    services->note("scripted", version ? version : "1.0");
}

static const assay_parameter tunables[] = {ASSAY_PARAMETER(.name = "count", .preset = "0"),
                                           ASSAY_END};

#define SCRIPTED(implementation, ...)                                                      \
    ASSAY_IMPLEMENTATION(.name = (implementation), .operation = "sum", .run = compute_sum, \
                         __VA_ARGS__)

static const assay_implementation implementations[] = {
    SCRIPTED("scripted.blocking", .tunables = tunables, .setup = wait_for_release),
    SCRIPTED("scripted.partial", .tunables = tunables, .setup = skip_selected_case),
    SCRIPTED("scripted.absent_a", .setup = skip_every_case),
    SCRIPTED("scripted.absent_b", .setup = skip_every_case),
    SCRIPTED("scripted.failing", .setup = fail_with_path),
    SCRIPTED("scripted.noting", .setup = note_case),
    ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations, .note_versions = note_versions);
