#include "measure/round_cache.h"

enum { MAX_CACHED_BYTES = 64 << 20 };

static void *copy_to_arena(memory_arena *arena, const void *source, size_t bytes) {
    return memcpy(arena_allocate(arena, bytes + 1, 1), source, bytes);
}

static void restore_round(case_problem *problem, round_spec spec, const cached_round *cache) {
    problem->spec = spec;
    problem->public_view.round = spec.round;
    problem->generation++;
    copy_bytes(problem->slab->start, cache->host_copies, problem->host_bytes);
    memcpy(problem->public_view.state, cache->operation_state, problem->operation->state_size);
    for (size_t i = 0; i < problem->buffer_count; i++) {
        problem->buffers[i] = cache->buffers[i];
        if (cache->buffers[i].generation == cache->generation) {
            problem->buffers[i].generation = problem->generation;
        }
    }
}

void begin_cached_round(case_state *state, int32_t row, round_spec spec, cached_round *cache) {
    case_problem *problem = &state->problem;
    if (cache->host_copies) {
        restore_round(problem, spec, cache);
        return;
    }
    begin_round(state, row, spec);
    /* These functions may keep a round's data anywhere. */
    if (!has_custom_inputs(problem) && !problem->operation->compare &&
        problem->host_bytes <= MAX_CACHED_BYTES) {
        cache->host_copies =
            copy_to_arena(problem->arena, problem->slab->start, problem->host_bytes);
        cache->operation_state = copy_to_arena(problem->arena, problem->public_view.state,
                                               problem->operation->state_size);
        memcpy(cache->buffers, problem->buffers, sizeof cache->buffers);
        cache->generation = problem->generation;
    }
}
