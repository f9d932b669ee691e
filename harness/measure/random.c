#include "measure/random.h"

#include <Random123/philox.h>

/* Seven rounds are the minimum with which Philox passes the Crush suites. A batch stays in L1. */
enum { PHILOX_ROUNDS = 7, BLOCK_WORDS = 4, BATCH_BYTES = 4096, PARALLEL_BYTES = 256 << 10 };

static inline philox4x32_ctr_t generate_block(uint64_t seed, uint64_t stream, uint64_t block) {
    const philox4x32_ctr_t counter = {
        {(uint32_t)block, (uint32_t)(block >> 32U), (uint32_t)stream, (uint32_t)(stream >> 32U)}};
    const philox4x32_key_t key = {{(uint32_t)seed, (uint32_t)(seed >> 32U)}};
    return philox4x32_R(PHILOX_ROUNDS, counter, key);
}

void generate_random_words(uint64_t seed, uint64_t stream, uint64_t first, size_t count,
                           uint32_t *words) {
    for (size_t done = 0; done < count;) {
        const philox4x32_ctr_t block = generate_block(seed, stream, (first + done) / BLOCK_WORDS);
        size_t word = (first + done) % BLOCK_WORDS;
        if (word == 0 && count - done >= BLOCK_WORDS) {
            memcpy(words + done, block.v, sizeof block.v);
            done += BLOCK_WORDS;
            continue;
        }
        while (word < BLOCK_WORDS && done < count) {
            words[done++] = block.v[word++];
        }
    }
}

uint32_t get_random_word(uint64_t seed, uint64_t stream, uint64_t index) {
    return generate_block(seed, stream, index / BLOCK_WORDS).v[index % BLOCK_WORDS];
}

static void fill_batch(const random_source *source, size_t offset, size_t bytes, void *values) {
    const element_type *type = get_element_type(source->type);
    uint32_t words[BATCH_BYTES / sizeof(uint32_t) + 1];
    const size_t skipped_bytes = offset % sizeof *words;
    generate_random_words(source->seed, source->stream, offset / sizeof *words,
                          (skipped_bytes + bytes + sizeof *words - 1) / sizeof *words, words);
    if (type->convert_random) {
        if (skipped_bytes > 0) {
            memmove(words, (const char *)words + skipped_bytes, bytes);
        }
        type->convert_random(words, bytes / type->size, source->range, values);
    } else {
        memcpy(values, (const char *)words + skipped_bytes, bytes);
    }
}

static void fill_batches(const random_source *source, size_t offset, size_t bytes, char *values) {
    for (size_t done = 0; done < bytes; done += BATCH_BYTES) {
        fill_batch(source, offset + done, bytes - done < BATCH_BYTES ? bytes - done : BATCH_BYTES,
                   values + done);
    }
}

void random_fill(const random_source *source, int64_t first, int64_t count, void *values) {
    const size_t size = get_element_type(source->type)->size;
    const size_t total = (size_t)count * size;
    if (total < PARALLEL_BYTES) {
        fill_batches(source, (size_t)first * size, total, values);
        return;
    }
#pragma omp parallel for schedule(static)
    for (size_t done = 0; done < total; done += BATCH_BYTES) {
        fill_batches(source, (size_t)first * size + done,
                     total - done < BATCH_BYTES ? total - done : BATCH_BYTES,
                     (char *)values + done);
    }
}

static double draw_probe(assay_type type, int32_t scale, philox4x32_ctr_t words) {
    const int32_t signed_scale = words.v[2] % 2 ? scale : -scale;
    if (!is_narrow_type(type)) {
        return 1 + signed_scale * 32 * (int32_t)(129 + words.v[1] % 127);
    }
    const uint32_t unit = 1U << (uint32_t)(get_element_type(type)->precision_bits - 1);
    const double significand = (double)((unit + words.v[1] % unit) | 1U) / unit;
    return signed_scale * significand * 2048 * NARROW_PROBE_QUANTUM;
}

/* Each stride of the buffer has one probe. With MAX_PROBES of them in one sum, multiplied by small
 * integers, 2^24 quanta are nine standard deviations away. */
void insert_precision_probes(const random_source *source, int64_t total_count, int32_t scale,
                             int64_t first, int64_t count, void *values) {
    enum { MAX_PROBES = 2048, MIN_STRIDE = 8 };
    const assay_type type = source->type;
    for (int64_t i = 0; is_narrow_type(type) && i < count; i++) {
        assay_store(type, values, i, NARROW_PROBE_QUANTUM * assay_load(type, values, i));
    }
    const int64_t even_stride = (total_count + MAX_PROBES - 1) / MAX_PROBES;
    const int64_t stride = even_stride > MIN_STRIDE ? even_stride : MIN_STRIDE;
    for (int64_t start = first / stride * stride; start < first + count; start += stride) {
        const philox4x32_ctr_t words = generate_block(source->seed, ~source->stream, start);
        const int64_t rest = total_count - start;
        const int64_t index = start + words.v[0] % (rest > 0 && rest < stride ? rest : stride);
        if (index >= first && index < first + count) {
            assay_store(type, values, index - first, draw_probe(type, scale, words));
        }
    }
}
