/* From a case's parameters to its offsets. */
#include "segmented/input/segments.h"
#include "common/shuffle.h"
#include "segmented/input/lengths.h"

#include <errno.h>
#include <stdlib.h>

enum { PARTITION_COUNT = 64 }; /* Of the parallel prefix sum. */

static assay_status load_lengths(assay_problem *problem, length_list *list) {
    const char *path = assay_parameter_value(problem, "lengths")->path;
    if (path == NULL) {
        return lengths_generate(problem, list);
    }
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        return assay_fail(problem->reason, "cannot open %s: %s", path, strerror(errno));
    }
    const assay_status status = lengths_read(file, path, list, problem->reason);
    fclose(file);
    return status;
}

static assay_status build_offsets(assay_problem *problem, const length_list *list) {
    const int64_t count = list->count;
    int64_t starts[PARTITION_COUNT + 1] = {0};
#pragma omp parallel for if (count > PARALLEL_THRESHOLD)
    for (int32_t partition = 0; partition < PARTITION_COUNT; partition++) {
        int64_t sum = 0;
        for (int64_t i = count * partition / PARTITION_COUNT;
             i < count * (partition + 1) / PARTITION_COUNT; i++) {
            sum += list->lengths[i];
        }
        starts[partition + 1] = sum;
    }
    for (int32_t partition = 0; partition < PARTITION_COUNT; partition++) {
        starts[partition + 1] += starts[partition];
    }
    if (starts[PARTITION_COUNT] > MAX_ITEM_COUNT) {
        return assay_fail(problem->reason, "the lengths sum to %lld: the limit is 2^31 - 1 items",
                          (long long)starts[PARTITION_COUNT]);
    }

    const size_t bytes = (size_t)(count + 1) * sizeof(int32_t);
    ASSAY_TRY(assay_require(problem, (double)bytes));
    int32_t *offsets = malloc(bytes);
    if (offsets == NULL) {
        return assay_skip(problem->reason, "no memory for %zu bytes of offsets", bytes);
    }
    offsets[0] = 0;
#pragma omp parallel for if (count > PARALLEL_THRESHOLD)
    for (int32_t partition = 0; partition < PARTITION_COUNT; partition++) {
        int32_t offset = (int32_t)starts[partition];
        for (int64_t i = count * partition / PARTITION_COUNT;
             i < count * (partition + 1) / PARTITION_COUNT; i++) {
            offset += list->lengths[i];
            offsets[i + 1] = offset;
        }
    }
    *(segments_state *)problem->state =
        (segments_state){offsets, (int32_t)starts[PARTITION_COUNT], (int32_t)count};
    return ASSAY_OK;
}

static assay_status declare_segments(assay_problem *problem, assay_segments *in, assay_type type,
                                     uint32_t values_flags) {
    length_list list = {0};
    assay_status status = load_lengths(problem, &list);
    if (status == ASSAY_OK) {
        status = build_offsets(problem, &list);
    }
    free(list.lengths);
    ASSAY_TRY(status);

    const segments_state *state = problem->state;
    in->type = type;
    in->items = state->items;
    in->segments = state->segments;
    assay_fact(problem, "segments", in->segments);
    assay_declare(problem, "offsets", &in->offsets, ASSAY_I32, in->segments + 1,
                  ASSAY_IN | ASSAY_CUSTOM);
    assay_declare(
        problem, "values", &in->values, in->type, in->items,
        ASSAY_IN | (in->type == ASSAY_I32 ? values_flags & ~(uint32_t)ASSAY_WIDE : values_flags));
    problem->bytes += (in->segments + 1.0) * sizeof(int32_t) +
                      (double)in->items * (double)assay_type_size(in->type);
    return ASSAY_OK;
}

assay_status segments_prepare(assay_problem *problem, assay_segments *in, uint32_t values_flags) {
    const assay_type type = assay_type_named(assay_parameter_value(problem, "dtype")->text);
    return declare_segments(problem, in, type, values_flags);
}

static bool is_symmetric(const segments_state *state) {
    for (int32_t i = 0; i <= state->segments / 2; i++) {
        if (state->offsets[i] != state->items - state->offsets[state->segments - i]) {
            return false;
        }
    }
    return true;
}

/* Writes the offsets of the segments in reverse order, with `shift` added to the inner ones. */
static void reverse_offsets(const segments_state *state, int32_t shift, int32_t *offsets) {
#pragma omp for nowait
    for (int32_t i = 0; i <= state->segments; i++) {
        const bool is_inner = i > 0 && i < state->segments;
        offsets[i] = state->items - state->offsets[state->segments - i] + (is_inner ? shift : 0);
    }
}

const int32_t *segments_generate(assay_problem *problem) {
    const segments_state *state = problem->state;
    int32_t *offsets = assay_input(problem, "offsets");
    if (is_changed_round(problem) && problem->round % 2 == 0) {
        /* Reversal leaves symmetric lengths unchanged. There one item moves from the last segment
         * to the first, if the last has more than one, which shifts every inner boundary. */
        const bool is_shifted = state->segments > 1 && state->offsets[1] > 1 && is_symmetric(state);
        CALL_IN_PARALLEL(state->segments, reverse_offsets(state, is_shifted, offsets));
        return offsets;
    }
    problem->services->copy_bytes(offsets, state->offsets,
                                  sizeof *offsets * (state->segments + 1U));
    if (problem->timed_input_id) {
        shuffle_lengths(offsets, state->segments, get_input_key(problem));
    }
    return offsets;
}

void segments_release(assay_problem *problem) {
    free(((segments_state *)problem->state)->offsets);
}

static assay_status prepare_provided_segments(assay_problem *problem, void *field,
                                              assay_type type) {
    return declare_segments(problem, field, type, 0);
}

static void generate_provided_segments(assay_problem *problem) {
    segments_generate(problem);
}

const assay_input_provider lengths_providers[] = {
    ASSAY_INPUT_PROVIDER(.name = "lengths", .generators = length_generators,
                         .facts = SEGMENTS_FACTS, .state_size = sizeof(segments_state),
                         .prepare = prepare_provided_segments,
                         .generate = generate_provided_segments, .release = segments_release),
    ASSAY_END};
