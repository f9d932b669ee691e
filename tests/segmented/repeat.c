/* repeat.auto runs the reduce in the plugin that $REPEATED_PLUGIN names many times in each call,
 * and fails unless every run gives the same bits. */
#include <assay/cuda.h>
#include <assay/segmented.h>

#include <dlfcn.h>
#include <stdlib.h>

enum { RUN_COUNT = 10 };

typedef struct repeat_state {
    uint64_t inner_state[16]; /* First, so that the repeated implementation finds it. */
    const assay_implementation *inner;
    size_t bytes;
    char *results; /* The first run's, then the latest run's. */
} repeat_state;

static assay_status setup(assay_call *call) {
    const assay_segmented_reduce *args = call->args;
    repeat_state *state = call->state;
    /* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the test sets the variable. */
    void *library = dlopen(getenv("REPEATED_PLUGIN"), RTLD_NOW);
    const assay_plugin *plugin = library == NULL ? NULL : dlsym(library, "assay_plugin_v1");
    if (plugin == NULL) {
        return assay_fail(call->reason, "%s", dlerror());
    }
    state->inner = plugin->implementations;
    state->bytes = args->in.segments * assay_type_size(args->in.type);
    state->results = malloc(2 * state->bytes);
    if (strcmp(state->inner->operation, "segmented_reduce") != 0 ||
        state->inner->state_size > sizeof state->inner_state || state->results == NULL) {
        return assay_fail(call->reason, "cannot repeat %s", state->inner->name);
    }
    return state->inner->setup(call);
}

static assay_status run(assay_call *call) {
    const assay_segmented_reduce *args = call->args;
    const repeat_state *state = call->state;
    for (int32_t i = 0; i < RUN_COUNT; i++) {
        char *result = state->results + (i == 0 ? 0 : state->bytes);
        ASSAY_TRY(state->inner->run(call));
        ASSAY_TRY_CUDA(call, cudaMemcpyAsync(result, args->out, state->bytes,
                                             cudaMemcpyDeviceToHost, assay_stream(call)));
        ASSAY_TRY_CUDA(call, cudaStreamSynchronize(assay_stream(call)));
        if (memcmp(result, state->results, state->bytes) != 0) {
            return assay_fail(call->reason, "run %d differs bitwise from the first", i);
        }
    }
    return ASSAY_OK;
}

static void teardown(assay_call *call) {
    free(((repeat_state *)call->state)->results);
}

static const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "repeat.auto", .operation = "segmented_reduce", .device = "cuda",
                         .state_size = sizeof(repeat_state), .setup = setup, .run = run,
                         .teardown = teardown),
    ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
