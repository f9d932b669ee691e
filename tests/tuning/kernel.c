/* A source plugin for `sum`. MODE or the tunable `mode` selects a fault, and EXTRA is added to the
 * sum. A correct variant repeats its work, so that every faulty one is faster. */
#include <assay/sum.h>

#include <signal.h>
#include <unistd.h>

#ifndef MODE
#define MODE 0
#endif
#ifndef EXTRA
#define EXTRA 0
#endif

enum { WRONG = 1, CRASH = 2, HANG = 3, WRONG_LATER = 4, FIRST_CORRECT_MODE = 5 };

#if MODE == 9
#error mode 9 is not supported
#endif

static assay_status run(assay_call *call) {
    const assay_sum *args = call->args;
    const int64_t mode = MODE + assay_tunable(call, "mode")->integer;
    int64_t *call_count = call->state;
    if (mode == CRASH) {
        (void)raise(SIGKILL);
    } else if (mode == HANG) {
        pause();
    }
    const int64_t repeat_count = mode == 0 || mode >= FIRST_CORRECT_MODE ? 100 : 1;
    volatile float total = 0;
    for (int64_t repeat = 0; repeat < repeat_count; repeat++) {
        total = EXTRA || mode == WRONG || (mode == WRONG_LATER && ++*call_count > 10) ? 1 : 0;
        for (int64_t i = 0; i < args->count; i++) {
            total += args->values[i];
        }
    }
    *args->total += total;
    return ASSAY_OK;
}

static const assay_parameter tunables[] = {ASSAY_PARAMETER(.name = "mode", .preset = "0"),
                                           ASSAY_PARAMETER(.name = "width", .preset = "1"),
                                           ASSAY_END};
static const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "mine.sum", .operation = "sum", .state_size = sizeof(int64_t),
                         .tunables = tunables, .run = run),
    ASSAY_END};
ASSAY_PLUGIN(.implementations = implementations);
