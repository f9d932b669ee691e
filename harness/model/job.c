#include "model/job.h"

const char *get_phase_description(job_phase phase) {
    static const char *const descriptions[PHASE_COUNT] = {
        [PHASE_STARTING] = "while starting",
        [PHASE_PREPARING] = "while preparing the case",
        [PHASE_GENERATING] = "while generating inputs",
        [PHASE_REFERENCE] = "in the reference",
        [PHASE_TRANSFERRING] = "while transferring operands",
        [PHASE_COMPARING] = "while comparing",
        [PHASE_SETUP] = "in setup",
        [PHASE_CALL] = "in run",
        [PHASE_SAMPLING] = "in run, during timing",
        [PHASE_TEARDOWN] = "in teardown"};
    return phase < PHASE_COUNT ? descriptions[phase] : "";
}
