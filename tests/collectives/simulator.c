#include "simulator.h"

#include "collectives/kernels/combine.h"

static bool is_transfer(const action *step) {
    return step->kind == ACTION_SEND || step->kind == ACTION_RECEIVE;
}

static bool ranges_overlap(address a, int64_t a_bytes, address b, int64_t b_bytes) {
    return a < b + b_bytes && b < a + a_bytes;
}

static const char *check_access(const simulated_rank *rank, address start, int64_t bytes,
                                bool writes) {
    if (start % REGION_BYTES + bytes > rank->region_bytes[start / REGION_BYTES]) {
        return "an access is out of bounds";
    }
    if (writes && start < RECEIVE_BUFFER) {
        return "the send buffer is written";
    }
    for (int64_t i = rank->first_posted; i < rank->next; i++) {
        const action *posted = &rank->steps.actions.items[i];
        if ((posted->kind == ACTION_RECEIVE &&
             ranges_overlap(start, bytes, posted->to, posted->bytes)) ||
            (posted->kind == ACTION_SEND && writes &&
             ranges_overlap(start, bytes, posted->from, posted->bytes))) {
            return "memory is used while a transfer is using it";
        }
    }
    return NULL;
}

/* Executes any action except a wait. */
static const char *execute_action(simulated_rank *rank, const action *step) {
    const char *error =
        step->kind == ACTION_SEND ? NULL : check_access(rank, step->to, step->bytes, true);
    if (error == NULL && step->kind != ACTION_RECEIVE) {
        error = check_access(rank, step->from, step->bytes, false);
    }
    if (error == NULL && step->kind == ACTION_COMBINE) {
        error = check_access(rank, step->with, step->bytes, false);
    }
    if (error != NULL || is_transfer(step)) {
        return error;
    }
    if (step->to != step->from && ranges_overlap(step->to, step->bytes, step->from, step->bytes)) {
        return "an input and an output overlap in part";
    }
    void *to = schedule_resolve_address(&rank->steps, step->to);
    const void *from[2] = {schedule_resolve_address(&rank->steps, step->from),
                           schedule_resolve_address(&rank->steps, step->with)};
    if (step->kind == ACTION_COPY) {
        memcpy(to, from[0], (size_t)step->bytes);
    } else {
        select_combiner (&rank->args)(to, from, 2, step->bytes);
    }
    return NULL;
}

/* The oldest pending transfer of that kind with that peer, or -1. */
static int64_t find_oldest_transfer(const simulated_rank *rank, int32_t kind, int32_t peer) {
    for (int64_t i = rank->first_posted; i < rank->next; i++) {
        const action *posted = &rank->steps.actions.items[i];
        if (posted->kind == kind && posted->peer == peer && !rank->finished[i]) {
            return i;
        }
    }
    return -1;
}

static const char *match_transfer(simulated_rank *ranks, int32_t from, int32_t to, bool *progress) {
    const int64_t sent = find_oldest_transfer(&ranks[from], ACTION_SEND, to);
    const int64_t received = sent < 0 ? -1 : find_oldest_transfer(&ranks[to], ACTION_RECEIVE, from);
    if (received < 0) {
        return NULL;
    }
    const action *send = &ranks[from].steps.actions.items[sent];
    const action *receive = &ranks[to].steps.actions.items[received];
    if (send->bytes != receive->bytes) {
        return "a send and its receive differ in size";
    }
    memcpy(schedule_resolve_address(&ranks[to].steps, receive->to),
           schedule_resolve_address(&ranks[from].steps, send->from), (size_t)send->bytes);
    ranks[from].finished[sent] = ranks[to].finished[received] = *progress = true;
    return NULL;
}

/* Runs one rank until it has to wait for another. */
static const char *advance_rank(simulated_rank *ranks, int32_t own_rank, bool *progress) {
    simulated_rank *rank = &ranks[own_rank];
    const action *steps = rank->steps.actions.items;
    for (; rank->next < rank->steps.actions.count; rank->next++, *progress = true) {
        const char *error = NULL;
        bool waiting = false;
        if (steps[rank->next].kind != ACTION_WAIT) {
            error = execute_action(rank, &steps[rank->next]);
        } else {
            for (int64_t i = rank->first_posted; i < rank->next && error == NULL; i++) {
                if (steps[i].kind == ACTION_SEND) {
                    error = match_transfer(ranks, own_rank, steps[i].peer, progress);
                }
                waiting |= is_transfer(&steps[i]) && !rank->finished[i];
            }
            rank->first_posted = waiting ? rank->first_posted : rank->next;
        }
        if (error != NULL || waiting) {
            return error;
        }
    }
    return NULL;
}

const char *simulate_ranks(simulated_rank *ranks, int32_t count) {
    for (bool progress = true; progress;) {
        progress = false;
        for (int32_t own_rank = 0; own_rank < count; own_rank++) {
            const char *error = advance_rank(ranks, own_rank, &progress);
            if (error != NULL) {
                return error;
            }
        }
    }
    for (int32_t own_rank = 0; own_rank < count; own_rank++) {
        if (ranks[own_rank].next < ranks[own_rank].steps.actions.count) {
            return "the ranks deadlock";
        }
    }
    return NULL;
}
