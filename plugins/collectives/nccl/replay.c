/* Replays a schedule on the stream. The transfers up to a wait form one NCCL group, which is queued
 * when it ends; the stream then keeps everything after it in order. */
#include "collectives/common/schedule_setup.h"
#include "combine.h"
#include "family.h"

assay_status replay_setup(assay_call *call) {
    replay_state *state = call->state;
    ASSAY_TRY(get_nccl_communicator(call, &state->communicator));
    ASSAY_TRY(preload_reduction_kernel(call));
    return record_schedule(call, NULL, &state->steps);
}

assay_status replay_run(assay_call *call) {
    const replay_state *state = call->state;
    const schedule *steps = &state->steps;
    cudaStream_t stream = assay_stream(call);
    bool is_group_open = false;
    for (int64_t i = 0; i < steps->actions.count; i++) {
        const action *next = &steps->actions.items[i];
        void *to = schedule_resolve_address(steps, next->to);
        const void *from = schedule_resolve_address(steps, next->from);
        if (!is_group_open && (next->kind == ACTION_SEND || next->kind == ACTION_RECEIVE)) {
            TRY_NCCL(call, ncclGroupStart());
            is_group_open = true;
        }
        switch (next->kind) {
        case ACTION_SEND:
            TRY_NCCL(call, ncclSend(from, (size_t)next->bytes, ncclUint8, next->peer,
                                    state->communicator, stream));
            break;
        case ACTION_RECEIVE:
            TRY_NCCL(call, ncclRecv(to, (size_t)next->bytes, ncclUint8, next->peer,
                                    state->communicator, stream));
            break;
        case ACTION_WAIT:
            TRY_NCCL(call, ncclGroupEnd());
            is_group_open = false;
            break;
        case ACTION_COPY:
            ASSAY_TRY(enqueue_copy(call, to, from, next->bytes));
            break;
        default:
            enqueue_reduction(call, to, from, schedule_resolve_address(steps, next->with),
                              next->bytes);
        }
    }
    return ASSAY_OK;
}

void replay_teardown(assay_call *call) {
    replay_state *state = call->state;
    schedule_free(&state->steps);
}
