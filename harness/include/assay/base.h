/* Vocabulary shared by every kind of descriptor: statuses, element types, ranks and services.
 *
 * ABI rules: a struct that begins with `size` only ever grows at its end, and a field that a plugin
 * was built without reads as zero. A table of descriptors ends with ASSAY_END. */
#ifndef ASSAY_BASE_H
#define ASSAY_BASE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Ends a table of descriptors. */
#define ASSAY_END \
    { .size = 0 }

/* Has the compiler check a printf-style format against its arguments. */
#define ASSAY_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* What a plugin's function returns. Anything but ASSAY_OK comes with an assay_reason. */
typedef int32_t assay_status;
enum {
    ASSAY_OK = 0,
    ASSAY_SKIP = 1,  /* This case does not suit: the row is `skipped`. */
    ASSAY_ERROR = 2, /* Something failed: the row is `error`. */
    ASSAY_FATAL = 3  /* The process is unusable: the row is `crash` and the worker restarts. */
};

/* Why a function did not return ASSAY_OK. The text becomes the row's `detail`. */
typedef struct assay_reason {
    char text[1024];
} assay_reason;

/* Writes a reason and returns `status`. Usually called through assay_skip or assay_fail. */
ASSAY_PRINTF(3, 4)
static inline assay_status assay_explain(assay_reason *reason, assay_status status,
                                         const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason->text, sizeof reason->text, format, arguments);
    va_end(arguments);
    return status;
}

/* Declines a case: `return assay_skip(call->reason, "needs a square matrix");` */
#define assay_skip(reason, ...) (assay_explain(reason, ASSAY_SKIP, __VA_ARGS__), ASSAY_SKIP)

/* Reports a failure: `return assay_fail(call->reason, "no plan for %d lanes", lanes);` */
#define assay_fail(reason, ...) (assay_explain(reason, ASSAY_ERROR, __VA_ARGS__), ASSAY_ERROR)

/* Returns from the calling function with the status of `expression`, unless it is ASSAY_OK. */
#define ASSAY_TRY(expression)                          \
    do {                                               \
        const assay_status assay_tried = (expression); \
        if (assay_tried != ASSAY_OK) {                 \
            return assay_tried;                        \
        }                                              \
    } while (0)

#ifdef __CUDACC__
#define ASSAY_HOST_DEVICE __host__ __device__
#else
#define ASSAY_HOST_DEVICE
#endif

/* The type of a buffer's elements. assay/element.h converts them to and from double. */
typedef int32_t assay_type;
enum {
    ASSAY_U8 = 0,
    ASSAY_I32 = 1,
    ASSAY_I64 = 2,
    ASSAY_F32 = 3,
    ASSAY_F64 = 4,
    ASSAY_F16 = 5, /* IEEE 754 binary16. */
    ASSAY_BF16 = 6 /* The upper half of an f32. */
};

/* A set of types is a mask: `ASSAY_TYPE_BIT(ASSAY_F16) | ASSAY_TYPE_BIT(ASSAY_F32)`. */
#define ASSAY_TYPE_BIT(type) (1U << (uint32_t)(type))
#define ASSAY_FLOAT_TYPES                                                                 \
    (ASSAY_TYPE_BIT(ASSAY_F16) | ASSAY_TYPE_BIT(ASSAY_BF16) | ASSAY_TYPE_BIT(ASSAY_F32) | \
     ASSAY_TYPE_BIT(ASSAY_F64))

/* Bytes in one element. */
ASSAY_HOST_DEVICE static inline size_t assay_type_size(assay_type type) {
    if (type == ASSAY_U8) {
        return 1;
    }
    if (type == ASSAY_F16 || type == ASSAY_BF16) {
        return 2;
    }
    return type == ASSAY_I32 || type == ASSAY_F32 ? 4 : 8;
}

/* The type in which sums of `type` must be accumulated: f32 for f16 and bf16, otherwise `type`. */
ASSAY_HOST_DEVICE static inline assay_type assay_accumulator_type(assay_type type) {
    return type == ASSAY_F16 || type == ASSAY_BF16 ? (assay_type)ASSAY_F32 : type;
}

/* The type's name as configs spell it: "u8", "i32", "i64", "f32", "f64", "f16" or "bf16". */
static inline const char *assay_type_name(assay_type type) {
    static const char *const names[] = {"u8", "i32", "i64", "f32", "f64", "f16", "bf16"};
    return names[type];
}

/* The type with that name, for a `dtype` parameter. Any other name gives ASSAY_U8. */
static inline assay_type assay_type_named(const char *name) {
    assay_type type = ASSAY_BF16;
    while (type > ASSAY_U8 && strcmp(name, assay_type_name(type)) != 0) {
        type--;
    }
    return type;
}

/* The processes that run a case together. Without a group there is one rank. */
typedef struct assay_ranks {
    uint32_t size;
    int32_t rank;        /* This process, from 0. */
    int32_t count;       /* All ranks. */
    int32_t local_rank;  /* This process among those on its node. */
    int32_t local_count; /* Ranks on this node. */
    int32_t local_cores; /* Cores that the ranks on this node may use between them. */
    void *communicator;  /* The group's own handle; see assay/mpi.h. */
} assay_ranks;

/* What the harness offers to every plugin. The table lasts as long as the worker. */
typedef struct assay_services {
    uint32_t size;

    /* Records a fact about the machine or a library in the meta file, such as a version. */
    void (*note)(const char *key, const char *value);

    /* Keeps `value` under `key` for later cases in this worker: a library handle, the last matrix.
     * `destroy` runs when the key is remembered again (NULL is allowed) or the worker ends. */
    void (*remember)(const char *key, void *value, void (*destroy)(void *value));

    /* The value remembered under `key`, or NULL. */
    void *(*recall)(const char *key);

    /* Words first..first+count-1 of the random sequence named by `seed` and `stream`. The generator
     * is counter-based, so any thread or rank can draw any part. Runs on the calling thread. */
    void (*random_words)(uint64_t seed, uint64_t stream, uint64_t first, size_t count,
                         uint32_t *words);

    /* Bytes of host memory that this process can still take. */
    uint64_t (*host_bytes_free)(void);

    /* memcpy and memset on host memory, in parallel when the size warrants it. */
    void (*copy_bytes)(void *to, const void *from, size_t count);
    void (*set_bytes)(void *to, uint8_t byte, size_t count);
} assay_services;

#endif
