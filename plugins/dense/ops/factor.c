#include "factor.h"

#include <stdlib.h>

assay_status factor_prepare(assay_problem *problem, gemm_factor *factor, const void *field,
                            uint32_t flags) {
    const int32_t count = factor->vector_count;
    factor->distinct_count = count < MAX_DISTINCT_VECTORS ? count : MAX_DISTINCT_VECTORS;
    assay_declare(problem, factor->name, field, factor->type, (int64_t)count * factor->k,
                  ASSAY_IN | ASSAY_CUSTOM | flags);
    const size_t bytes = sizeof *factor->sources * count;
    ASSAY_TRY(assay_require(problem, (double)bytes));
    factor->sources = malloc(bytes);
    return factor->sources ? ASSAY_OK
                           : assay_skip(problem->reason, "cannot allocate %zu bytes", bytes);
}

static void draw_sources(const assay_problem *problem, gemm_factor *factor) {
    enum { BATCH_WORDS = 256 };
    const uint64_t stream =
        problem->timed_input_id << 40U ^ (uint64_t)problem->round << 8U ^ (uint8_t)factor->name[0];
    uint32_t words[BATCH_WORDS];
    for (int32_t i = 0; i < factor->distinct_count; i++) {
        factor->sources[i] = (vector_source){(uint8_t)i, 1};
    }
    for (int32_t first = factor->distinct_count; first < factor->vector_count;
         first += BATCH_WORDS) {
        problem->services->random_words(problem->seed, stream, first, BATCH_WORDS, words);
        for (int32_t i = 0; i < BATCH_WORDS && first + i < factor->vector_count; i++) {
            factor->sources[first + i] = (vector_source){(uint8_t)(words[i] % MAX_DISTINCT_VECTORS),
                                                         words[i] >> 31U ? -1 : 1};
        }
    }
}

static void fill_distinct_vectors(const assay_problem *problem, const gemm_factor *factor,
                                  char *elements) {
    const int64_t count = (int64_t)factor->distinct_count * factor->k;
    if (factor->is_contiguous || factor->distinct_count == factor->vector_count) {
        assay_fill(problem, factor->name, 0, 0, count, elements);
        return;
    }
#pragma omp parallel for if (count > PARALLEL_THRESHOLD)
    for (int32_t p = 0; p < factor->k; p++) {
        const int64_t first = factor_get_index(factor, 0, p);
        assay_fill(problem, factor->name, 0, first, factor->distinct_count,
                   elements + first * assay_type_size(factor->type));
    }
}

/* The position of the non-zero elements differs between vectors, so that every `p` is verified. */
static void zero_elements(const gemm_factor *factor, int32_t nonzero_stride, void *elements) {
#pragma omp parallel for
    for (int32_t vector = 0; vector < factor->distinct_count; vector++) {
        for (int32_t p = 0; p < factor->k; p++) {
            if ((p + vector) % nonzero_stride != 0) {
                assay_store(factor->type, elements, factor_get_index(factor, vector, p), 0);
            }
        }
    }
}

/* Writes the other vectors' elements in one row of the buffer, as integers of `bits` bits whose
 * highest bit is the sign. */
#define DEFINE_REPLICATE_ROW(bits)                                                           \
    static void replicate_row_##bits(const gemm_factor *factor, void *buffer, int64_t row) { \
        uint##bits##_t *elements = buffer;                                                   \
        const bool is_vector = factor->is_contiguous;                                        \
        const int64_t length = is_vector ? factor->k : factor->vector_count;                 \
        for (int64_t i = is_vector ? 0 : factor->distinct_count; i < length; i++) {          \
            const vector_source source = factor->sources[is_vector ? row : i];               \
            const int64_t from =                                                             \
                is_vector ? source.index * length + i : row * length + source.index;         \
            const uint64_t sign = (uint64_t)(source.sign < 0) << ((bits)-1U);                \
            elements[row * length + i] = (uint##bits##_t)(elements[from] ^ sign);            \
        }                                                                                    \
    }
DEFINE_REPLICATE_ROW(16)
DEFINE_REPLICATE_ROW(32)
DEFINE_REPLICATE_ROW(64)

static void replicate_vectors(const gemm_factor *factor, void *elements) {
    const size_t size = assay_type_size(factor->type);
    const int64_t first_row = factor->is_contiguous ? factor->distinct_count : 0;
    const int64_t row_count = factor->is_contiguous ? factor->vector_count : factor->k;
#pragma omp parallel for if ((int64_t)factor->vector_count * factor->k > PARALLEL_THRESHOLD)
    for (int64_t row = first_row; row < row_count; row++) {
        if (size == sizeof(uint16_t)) {
            replicate_row_16(factor, elements, row);
        } else if (size == sizeof(uint32_t)) {
            replicate_row_32(factor, elements, row);
        } else {
            replicate_row_64(factor, elements, row);
        }
    }
}

void factor_generate(const assay_problem *problem, gemm_factor *factor, int32_t nonzero_stride) {
    void *elements = assay_input(problem, factor->name);
    draw_sources(problem, factor);
    fill_distinct_vectors(problem, factor, elements);
    if (nonzero_stride > 1) {
        zero_elements(factor, nonzero_stride, elements);
    }
    if (factor->vector_count > factor->distinct_count) {
        replicate_vectors(factor, elements);
    }
}
