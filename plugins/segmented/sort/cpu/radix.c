/* Insertion sort for the shortest segments, and an LSD radix sort by bytes for the others. Threads
 * take chunks of whole segments, but cooperate on a very long segment. */
#include "segmented/sort/cpu/radix.h"

#include <omp.h>

enum {
    DIGITS = 256,
    INSERTION_PER_BYTE = 12,   /* Insertion sort is faster up to this many items per key byte. */
    LONG_SEGMENT = 1 << 18,    /* About what fits in one core's cache, with its scratch copy. */
    MAX_PARTITIONS = 64,       /* Per long segment. With more threads it is memory-bound. */
    MIN_CHUNK_ITEMS = 1 << 11, /* Minimum items per chunk; amortizes two binary searches. */
    MIN_PARALLEL_ITEMS = 8 * MIN_CHUNK_ITEMS,
    CHUNKS_PER_THREAD = 32
};

/* Specializes the function for each constant `type`. */
#define FOR_EACH_TYPE static inline __attribute__((always_inline))
#define CALL_WITH_TYPE(function, type, ...)                   \
    ((type) == ASSAY_F32   ? function(ASSAY_F32, __VA_ARGS__) \
     : (type) == ASSAY_F64 ? function(ASSAY_F64, __VA_ARGS__) \
                           : function(ASSAY_I32, __VA_ARGS__))

/* One segment. */
typedef struct sort_job {
    const void *values;
    void *out;
    void *scratch;
    int64_t length;
} sort_job;

FOR_EACH_TYPE uint64_t load_bits(assay_type type, const void *keys, int64_t index) {
    return type == ASSAY_F64 ? ((const uint64_t *)keys)[index] : ((const uint32_t *)keys)[index];
}

FOR_EACH_TYPE void store_bits(assay_type type, void *keys, int64_t index, uint64_t bits) {
    if (type == ASSAY_F64) {
        ((uint64_t *)keys)[index] = bits;
    } else {
        ((uint32_t *)keys)[index] = (uint32_t)bits;
    }
}

/* Maps a key's bits to an unsigned integer with the same ordering. */
FOR_EACH_TYPE uint64_t get_radix_key(assay_type type, uint64_t bits) {
    const int32_t sign_position = type == ASSAY_F64 ? 63 : 31;
    const uint64_t sign = UINT64_C(1) << sign_position;
    const uint64_t if_negative = type == ASSAY_I32 ? 0 : -(bits >> sign_position);
    return bits ^ sign ^ (if_negative & (sign - 1));
}

FOR_EACH_TYPE void insertion_sort(assay_type type, const sort_job *job) {
    const void *values = job->values;
    void *out = job->out;
    for (int64_t next = 0, length = job->length; next < length; next++) {
        const uint64_t bits = load_bits(type, values, next);
        const uint64_t radix_key = get_radix_key(type, bits);
        int64_t position = next;
        for (; position > 0 && radix_key < get_radix_key(type, load_bits(type, out, position - 1));
             position--) {
            store_bits(type, out, position, load_bits(type, out, position - 1));
        }
        store_bits(type, out, position, bits);
    }
}

/* One thread's partition of a pass. */
typedef struct pass_partition {
    const void *from;
    void *to;
    int64_t first;
    int64_t end;
    int32_t shift;
    int32_t positions[DIGITS]; /* The digit histogram, and then each digit's next output index. */
} pass_partition;

/* Passes alternate between the scratch buffer and the output, and their count is even. */
FOR_EACH_TYPE void count_digits(assay_type type, const sort_job *job, int32_t pass,
                                pass_partition *partition) {
    const void *from = pass == 0 ? job->values : pass % 2 == 1 ? job->scratch : job->out;
    partition->from = from;
    partition->to = pass % 2 == 0 ? job->scratch : job->out;
    partition->shift = 8 * pass;
    memset(partition->positions, 0, sizeof partition->positions);
    for (int64_t index = partition->first, end = partition->end; index < end; index++) {
        partition
            ->positions[(get_radix_key(type, load_bits(type, from, index)) >> 8 * pass) % DIGITS]++;
    }
}

static inline void assign_positions(pass_partition *partitions, int32_t count) {
    int32_t next = 0;
    for (int32_t digit = 0; digit < DIGITS; digit++) {
        for (int32_t partition = 0; partition < count; partition++) {
            const int32_t keys = partitions[partition].positions[digit];
            partitions[partition].positions[digit] = next;
            next += keys;
        }
    }
}

FOR_EACH_TYPE void scatter_keys(assay_type type, pass_partition *partition) {
    const void *from = partition->from;
    void *to = partition->to;
    const int32_t shift = partition->shift;
    for (int64_t index = partition->first, end = partition->end; index < end; index++) {
        const uint64_t bits = load_bits(type, from, index);
        store_bits(type, to, partition->positions[(get_radix_key(type, bits) >> shift) % DIGITS]++,
                   bits);
    }
}

FOR_EACH_TYPE void sort_serial(assay_type type, const sort_job *job) {
    const int32_t passes = (int32_t)assay_type_size(type);
    if (job->length <= (int64_t)passes * INSERTION_PER_BYTE) {
        insertion_sort(type, job);
        return;
    }
    pass_partition whole = {.end = job->length};
    for (int32_t pass = 0; pass < passes; pass++) {
        count_digits(type, job, pass, &whole);
        assign_positions(&whole, 1);
        scatter_keys(type, &whole);
    }
}

static void sort_parallel(assay_type type, const sort_job *job, int32_t threads) {
    const int32_t count = threads < MAX_PARTITIONS ? threads : MAX_PARTITIONS;
    pass_partition partitions[MAX_PARTITIONS];
#pragma omp parallel num_threads(threads)
    for (int32_t pass = 0; pass < (int32_t)assay_type_size(type); pass++) {
#pragma omp for
        for (int32_t partition = 0; partition < count; partition++) {
            partitions[partition].first = job->length * partition / count;
            partitions[partition].end = job->length * (partition + 1) / count;
            CALL_WITH_TYPE(count_digits, type, job, pass, &partitions[partition]);
        }
#pragma omp single
        assign_positions(partitions, count);
#pragma omp for
        for (int32_t partition = 0; partition < count; partition++) {
            CALL_WITH_TYPE(scatter_keys, type, &partitions[partition]);
        }
    }
}

static inline sort_job create_job(const assay_segmented_sort *args, int32_t segment,
                                  void *scratch) {
    const int32_t *offsets = args->in.offsets + segment;
    const size_t skipped = offsets[0] * assay_type_size(args->in.type);
    return (sort_job){(const char *)args->in.values + skipped, (char *)args->out + skipped, scratch,
                      offsets[1] - offsets[0]};
}

/* The number of segments that start before `item`. */
static int32_t count_segments_before(const assay_segments *in, int64_t item) {
    int32_t low = 0;
    int32_t high = in->segments;
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if (in->offsets[middle] < item) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Sorts the segments that start in items first..end-1, except the long ones. */
FOR_EACH_TYPE void sort_chunk(assay_type type, const assay_segmented_sort *args, int64_t first,
                              int64_t end, void *scratch) {
    const int32_t end_segment = count_segments_before(&args->in, end);
    for (int32_t segment = count_segments_before(&args->in, first); segment < end_segment;
         segment++) {
        const sort_job job = create_job(args, segment, scratch);
        if (job.length <= LONG_SEGMENT) {
            sort_serial(type, &job);
        }
    }
}

/* The scratch memory of a thread that sorts whole segments. */
static size_t get_thread_scratch_bytes(const assay_segments *in) {
    return (in->items < LONG_SEGMENT ? in->items : LONG_SEGMENT) * assay_type_size(in->type);
}

/* Small inputs are sorted on one thread. */
static int32_t get_thread_count(const assay_segments *in, int32_t threads) {
    return in->items < MIN_PARALLEL_ITEMS ? 1 : threads;
}

size_t radix_get_scratch_bytes(const assay_segments *in, int32_t threads) {
    const size_t serial_bytes = get_thread_count(in, threads) * get_thread_scratch_bytes(in);
    const size_t parallel_bytes = in->items * assay_type_size(in->type);
    return serial_bytes > parallel_bytes ? serial_bytes : parallel_bytes;
}

void radix_sort_segments(const assay_segmented_sort *args, void *scratch, int32_t threads) {
    const assay_segments *in = &args->in;
    const int64_t chunk_items = MIN_CHUNK_ITEMS + in->items / (threads * CHUNKS_PER_THREAD);
    if (get_thread_count(in, threads) == 1) {
        CALL_WITH_TYPE(sort_chunk, in->type, args, 0, in->items, scratch);
    } else {
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (int64_t first = 0; first < in->items; first += chunk_items) {
            void *thread_scratch =
                (char *)scratch + omp_get_thread_num() * get_thread_scratch_bytes(in);
            CALL_WITH_TYPE(sort_chunk, in->type, args, first, first + chunk_items, thread_scratch);
        }
    }

    /* A long segment contains an index that is a multiple of LONG_SEGMENT, and is sorted at the
     * first. */
    for (int64_t item = 0; item < in->items; item += LONG_SEGMENT) {
        const int32_t segment = count_segments_before(in, item + 1) - 1;
        const sort_job job = create_job(args, segment, scratch);
        if (job.length > LONG_SEGMENT && item - in->offsets[segment] < LONG_SEGMENT) {
            sort_parallel(in->type, &job, threads);
        }
    }
}
