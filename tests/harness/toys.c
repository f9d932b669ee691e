/* Right sums that take as long as a test wants, and tell what happened to them. */
#include <assay/sum.h>

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static assay_status add(assay_call *call) {
    const assay_sum *args = call->args;
    for (int64_t i = 0; i < args->count; i++) {
        *args->total += args->values[i];
    }
    return ASSAY_OK;
}

/* Appends its process number and its name to the file in TOY_LOG. */
static assay_status nap(assay_call *call) {
    const char *path = getenv("TOY_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%d %s\n", (int)getpid(), (const char *)call->data);
        fclose(log);
    }
    const int64_t microseconds = assay_tunable(call, "us")->integer;
    nanosleep(&(struct timespec){microseconds / 1000000, microseconds % 1000000 * 1000}, NULL);
    return add(call);
}

static assay_status take_memory(assay_call *call) {
    void *memory = NULL;
    return assay_allocate(call, &memory, (uint64_t)assay_tunable(call, "bytes")->integer);
}

static const assay_parameter nap_tunables[] = {ASSAY_PARAMETER(.name = "us", .preset = "0"),
                                               ASSAY_END};
static const assay_parameter memory_tunables[] = {
    ASSAY_PARAMETER(.name = "bytes", .preset = "1000"), ASSAY_END};

static const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "toy.a", .operation = "sum", .data = "a", .tunables = nap_tunables,
                         .run = nap),
    ASSAY_IMPLEMENTATION(.name = "toy.b", .operation = "sum", .data = "b", .tunables = nap_tunables,
                         .run = nap),
    ASSAY_IMPLEMENTATION(.name = "toy.hungry", .operation = "sum", .tunables = memory_tunables,
                         .setup = take_memory, .run = add),
    ASSAY_IMPLEMENTATION(.name = "toy.throttled", .operation = "sum", .device = "slow_clock",
                         .run = add),
    ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
