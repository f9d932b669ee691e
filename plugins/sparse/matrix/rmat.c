/* R-MAT, drawn row by row instead of edge by edge, so that no edge has to be moved to its row.
 *
 * With quadrant probabilities .57 .19 .19 .05, each bit of an edge's row is 1 with probability .24.
 * That fixes the mean of a row's Poisson-distributed number of edges. Given the row, each bit of
 * the column is 1 with probability .19/.76 = 1/4 under a 0 and .05/.24 = 1/4 x 5/6 under a 1. */
#include "sparse/matrix/generators.h"
#include "sparse/matrix/random.h"
#include "sparse/matrix/sort.h"

#include <math.h>

enum { MAX_SCALE = 30 };

/* From this mean, the Poisson distribution is approximated by a rounded normal one. */
enum { MIN_NORMAL_MEAN = 64 };

/* Multiplicative inverses modulo 2^32, for the label permutation and its inverse. */
static const uint32_t MULTIPLIER = 0x9e3779b1U;
static const uint32_t INVERSE_MULTIPLIER = 0x0e8b2f51U;

typedef struct graph {
    uint64_t seed;
    uint32_t mask;
    int32_t shift; /* At least half of the bits, so that `xorshift_label` is its own inverse. */
    uint32_t key;  /* Makes the scrambling depend on the seed. */
    double mean[MAX_SCALE + 1];             /* Edges of a row whose label has that many bits set. */
    double zero_probability[MAX_SCALE + 1]; /* The probability that such a row has no edges. */
} graph;

static uint32_t xorshift_label(const graph *shape, uint32_t label) {
    label &= shape->mask;
    return label ^ label >> shape->shift;
}

static uint32_t permute_label(const graph *shape, uint32_t label, uint32_t factor) {
    return xorshift_label(shape, xorshift_label(shape, label * factor) * factor) * factor &
           shape->mask;
}

static int32_t scramble_label(const graph *shape, uint32_t label) {
    return (int32_t)permute_label(shape, label ^ shape->key, MULTIPLIER);
}

static uint32_t unscramble_index(const graph *shape, int32_t index) {
    return permute_label(shape, (uint32_t)index, INVERSE_MULTIPLIER) ^ shape->key;
}

static double draw_poisson(random_stream random, double mean, double zero_probability) {
    double remainder = word_to_unit(random_next_word(&random));
    if (mean >= MIN_NORMAL_MEAN) {
        const double angle = 2 * M_PI * word_to_unit(random_next_word(&random));
        return fmax(0, round(mean + sqrt(-2 * mean * log(remainder)) * cos(angle)));
    }
    double count = 0;
    double probability = zero_probability;
    while (remainder > probability && probability > 0) {
        remainder -= probability;
        count++;
        probability *= mean / count;
    }
    return count;
}

static int32_t get_row_length(const void *context, int32_t row) {
    const graph *shape = context;
    const int32_t ones = __builtin_popcount(unscramble_index(shape, row));
    const random_stream random = random_create_stream(shape->seed, STREAM_LENGTHS, row);
    return (int32_t)fmin(1 + draw_poisson(random, shape->mean[ones], shape->zero_probability[ones]),
                         INT32_MAX);
}

/* The labels of two columns, one in each half of the word, all bits at once. AND with a random word
 * halves a bit's probability and OR halves its complement, which builds 5/6 = 0.1101010101... */
static uint64_t draw_two_labels(random_stream *random, uint32_t row_label) {
    uint64_t five_sixths = random_next_word(random);
    for (int32_t digits = 0; digits < 4; digits++) {
        five_sixths &= random_next_word(random);
        five_sixths |= random_next_word(random);
    }
    five_sixths |= random_next_word(random);
    uint64_t quarter = random_next_word(random);
    quarter &= random_next_word(random);
    return quarter & (five_sixths | ~((uint64_t)row_label << 32 | row_label));
}

static bool write_row(const void *context, int32_t row, int32_t length, int32_t *columns) {
    const graph *shape = context;
    const uint32_t row_label = unscramble_index(shape, row);
    random_stream random = random_create_stream(shape->seed, STREAM_COLUMNS, row);
    uint64_t labels = 0;
    columns[0] = row;
    for (int32_t i = 1; i < length; i++) {
        labels = i % 2 ? draw_two_labels(&random, row_label) : labels >> 32;
        columns[i] = scramble_label(shape, (uint32_t)labels);
    }
    return true;
}

static graph describe_graph(uint64_t seed, int32_t scale, double edges) {
    random_stream random = random_create_stream(seed, STREAM_LABELS, 0);
    graph shape = {.seed = seed, .mask = (1U << scale) - 1, .shift = (scale + 1) / 2};
    shape.key = (uint32_t)random_next_word(&random) & shape.mask;
    for (int32_t ones = 0; ones <= scale; ones++) {
        shape.mean[ones] = edges * pow(0.24, ones) * pow(0.76, scale - ones);
        shape.zero_probability[ones] = exp(-shape.mean[ones]);
    }
    return shape;
}

assay_status generate_rmat(assay_problem *problem, const double *arguments, matrix *result) {
    const double rows = exp2(arguments[0]);
    const double edges = rows * arguments[1];
    ASSAY_TRY(require_shape(problem, rows, rows, edges + rows));
    const graph shape = describe_graph(problem->seed, (int32_t)arguments[0], edges);
    const row_source source = {rows, rows, edges + rows, &shape, get_row_length, write_row};
    ASSAY_TRY(matrix_build(problem, &source, result));
    return matrix_canonicalize(problem, result);
}
