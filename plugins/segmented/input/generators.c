/* Generators of lengths. Each length is a function of its index and of that index's random words,
 * so blocks of them are drawn in parallel. */
#include "segmented/input/lengths.h"

#include <math.h>
#include <stdlib.h>

enum {
    BLOCK_SIZE = 2048,    /* Lengths generated per block; their random words stay in L1. */
    WORDS_PER_LENGTH = 2, /* Random words for each length. */
    MAX_GROWTH = 16       /* The maximum growth factor of the list per extension. */
};

/* A stream id distinct from that of any buffer. */
static const uint64_t LENGTHS_STREAM = 0x6c656e67746873;

typedef struct generator_spec {
    assay_problem *problem;
    int32_t generator;
    const double *arguments;
    int64_t items;
} generator_spec;

/* In (0, 1). */
static double word_to_unit(uint32_t word) {
    return (word + 0.5) * 0x1p-32;
}

static double compute_length(const generator_spec *spec, int64_t index, const uint32_t *words) {
    const double *arguments = spec->arguments;
    switch (spec->generator) {
    case LENGTHS_FIXED:
        return arguments[0];
    case LENGTHS_EQUAL: {
        const int64_t segments = (int64_t)arguments[0];
        const int64_t length =
            spec->items * (index + 1) / segments - spec->items * index / segments;
        return (double)length;
    }
    case LENGTHS_PARETO:
        return fmin(arguments[1] * pow(word_to_unit(words[0]), -1 / arguments[0]), arguments[2]);
    case LENGTHS_LOGNORMAL: {
        const double normal =
            sqrt(-2 * log(word_to_unit(words[0]))) * cos(2 * M_PI * word_to_unit(words[1]));
        return ceil(exp(arguments[0] + arguments[1] * normal));
    }
    case LENGTHS_LIST:
        return arguments[index];
    case LENGTHS_RAMP:
        return arguments[0] + (double)index * arguments[2];
    case LENGTHS_POWERS:
        return (double)((INT64_C(1) << (index / 3)) + index % 3 - 1);
    default:
        return 1 + word_to_unit(words[0]) * (2 * arguments[0] - 1);
    }
}

static assay_status resize_list(assay_problem *problem, length_list *list, int64_t count) {
    if (count > MAX_SEGMENT_COUNT) {
        return assay_fail(problem->reason, "%lld segments: the limit is %d, below 2^31",
                          (long long)count, MAX_SEGMENT_COUNT);
    }
    const size_t bytes = (size_t)(count + 1) * sizeof(int32_t);
    ASSAY_TRY(assay_require(problem, (double)bytes));
    int32_t *lengths = realloc(list->lengths, bytes);
    if (lengths == NULL) {
        return assay_skip(problem->reason, "no memory for %zu bytes of lengths", bytes);
    }
    *list = (length_list){lengths, count};
    return ASSAY_OK;
}

/* Generates lengths until the list has `count`, and adds the new ones to `total`. */
static assay_status extend_list(const generator_spec *spec, length_list *list, int64_t count,
                                int64_t *total) {
    const int64_t old_count = list->count;
    ASSAY_TRY(resize_list(spec->problem, list, count));
    int64_t sum = 0;
#pragma omp parallel for reduction(+ : sum) if (count - old_count > 4L * BLOCK_SIZE)
    for (int64_t first = old_count; first < count; first += BLOCK_SIZE) {
        const int64_t size = count - first < BLOCK_SIZE ? count - first : BLOCK_SIZE;
        uint32_t words[WORDS_PER_LENGTH * BLOCK_SIZE];
        spec->problem->services->random_words(spec->problem->seed, LENGTHS_STREAM,
                                              first * WORDS_PER_LENGTH, size * WORDS_PER_LENGTH,
                                              words);
        for (int64_t i = 0; i < size; i++) {
            const double length = compute_length(spec, first + i, &words[i * WORDS_PER_LENGTH]);
            list->lengths[first + i] = length < MAX_ITEM_COUNT ? (int32_t)length : MAX_ITEM_COUNT;
            sum += list->lengths[first + i];
        }
    }
    *total += sum;
    return ASSAY_OK;
}

static assay_status generate_by_count(const generator_spec *spec, length_list *list,
                                      int64_t count) {
    int64_t total = 0;
    return extend_list(spec, list, count, &total);
}

/* Generates positive lengths until their sum reaches `items`, and truncates the last one. */
static assay_status generate_by_items(const generator_spec *spec, length_list *list) {
    int64_t total = 0;
    while (total < spec->items) {
        const double missing = (double)(spec->items - total);
        const double growth = total == 0 ? 0 : fmin(missing / (double)total, MAX_GROWTH);
        const double extra_count = fmin(growth * (double)list->count + BLOCK_SIZE, missing);
        ASSAY_TRY(extend_list(spec, list, list->count + (int64_t)extra_count, &total));
    }
    while (list->count > 0 && total - list->lengths[list->count - 1] >= spec->items) {
        total -= list->lengths[--list->count];
    }
    if (list->count > 0) {
        list->lengths[list->count - 1] -= (int32_t)(total - spec->items);
    }
    return ASSAY_OK;
}

static assay_status insert_empty_run(const generator_spec *spec, length_list *list) {
    const int64_t nonempty_count = list->count;
    const int64_t empty_count = (int64_t)spec->arguments[1];
    const int64_t position = llround(spec->arguments[2] * (double)nonempty_count);
    ASSAY_TRY(resize_list(spec->problem, list, nonempty_count + empty_count));
    memmove(list->lengths + position + empty_count, list->lengths + position,
            (nonempty_count - position) * sizeof(int32_t));
    memset(list->lengths + position, 0, empty_count * sizeof(int32_t));
    return ASSAY_OK;
}

assay_status lengths_generate(assay_problem *problem, length_list *list) {
    const assay_value *lengths = assay_parameter_value(problem, "lengths");
    const double *arguments = lengths->arguments;
    const generator_spec spec = {problem, lengths->choice, arguments,
                                 assay_parameter_value(problem, "items")->integer};
    switch (spec.generator) {
    case LENGTHS_EQUAL:
        return generate_by_count(&spec, list, (int64_t)arguments[0]);
    case LENGTHS_LIST:
        return generate_by_count(&spec, list, lengths->argument_count);
    case LENGTHS_POWERS:
        return generate_by_count(&spec, list, 3L * (ilogb(arguments[0]) + 1));
    case LENGTHS_RAMP:
        if (arguments[0] > arguments[1]) {
            return assay_fail(problem->reason, "%s: from is greater than to", lengths->text);
        }
        return generate_by_count(&spec, list,
                                 (int64_t)((arguments[1] - arguments[0]) / arguments[2]) + 1);
    case LENGTHS_HOLLOW:
        ASSAY_TRY(generate_by_items(&spec, list));
        return insert_empty_run(&spec, list);
    case LENGTHS_PARETO:
        if (arguments[1] > arguments[2]) {
            return assay_fail(problem->reason, "%s: min is greater than max", lengths->text);
        }
        return generate_by_items(&spec, list);
    default:
        return generate_by_items(&spec, list);
    }
}
