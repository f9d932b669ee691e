/* An implementation computes an operation on one device. The harness allocates its operands,
 * checks its results and times it. */
#ifndef ASSAY_IMPLEMENTATION_H
#define ASSAY_IMPLEMENTATION_H

#include <assay/parameter.h>

typedef struct assay_call assay_call;

/* The harness's side of a call. Call it through the functions below. */
typedef struct assay_call_services {
    uint32_t size;
    const assay_value *(*tunable)(const assay_call *call, const char *name);
    assay_status (*allocate)(assay_call *call, void *pointer, uint64_t bytes);
    void (*release)(assay_call *call, const void *memory);
    assay_status (*allocate_output)(assay_call *call, void *pointer, const char *name,
                                    int64_t count);
    assay_status (*allocate_temporary)(assay_call *call, void *pointer, uint64_t bytes);
    void (*report)(assay_call *call, const char *column, const char *text);
} assay_call_services;

/* What `setup`, `run` and `teardown` receive. It is the same from a setup to its teardown, and so
 * are the operands' addresses. */
struct assay_call {
    uint32_t size;
    const void *args; /* The operation's args struct, on the host; its buffers are on the device. */
    void *state;      /* `state_size` bytes of host memory, zeroed before `setup`. */
    const void *data; /* The descriptor's `data`. */
    void *stream;     /* The device's queue, where all work must go; see assay/cuda.h. */
    const assay_ranks *ranks;
    assay_reason *reason;
    const assay_services *services;
    const assay_call_services *harness;
};

/* The value of the tunable with that name in this row. It is a search: read it in `setup` where
 * nanoseconds count. */
static inline const assay_value *assay_tunable(const assay_call *call, const char *name) {
    return call->harness->tunable(call, name);
}

/* Allocates uninitialised device memory, aligned to 256 bytes, and stores its address in the
 * pointer that `pointer` points to. The harness frees it after `teardown`, evicts it from a cold
 * cache and counts what `setup` keeps as setup_bytes. Gives ASSAY_SKIP if the device is full. */
static inline assay_status assay_allocate(assay_call *call, void *pointer, uint64_t bytes) {
    return call->harness->allocate(call, pointer, bytes);
}

/* Frees memory from assay_allocate early, once the work queued so far has finished. */
static inline void assay_release(assay_call *call, const void *memory) {
    call->harness->release(call, memory);
}

/* In every call of `run`: obtains the ASSAY_DYNAMIC output `name`, with the `count` elements that
 * this call has computed, and stores its device address like assay_allocate. The memory is reserved
 * beforehand, so this takes no time. A wrong `count` gives ASSAY_ERROR and a `wrong` row. */
static inline assay_status assay_allocate_output(assay_call *call, void *pointer, const char *name,
                                                 int64_t count) {
    return call->harness->allocate_output(call, pointer, name, count);
}

/* In `run`: like assay_allocate, for workspace whose size the call computes. It is valid for the
 * work of this call only. Later calls reuse it in the order of their requests, so as with any
 * caching allocator, only a request that has grown takes time. */
static inline assay_status assay_allocate_temporary(assay_call *call, void *pointer,
                                                    uint64_t bytes) {
    return call->harness->allocate_temporary(call, pointer, bytes);
}

/* Sets this row's cell in one of the descriptor's `columns`, such as the plan that `setup` chose.
 * The last text is kept, up to 255 bytes. Call it in `setup`: in `run` it would be timed. */
ASSAY_PRINTF(3, 4)
static inline void assay_report(assay_call *call, const char *column, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (call->harness->size > offsetof(assay_call_services, report)) {
        call->harness->report(call, column, text);
    }
}

/* Flags of an implementation. */
enum {
    /* `setup` reads inputs that the operation does not declare fixed, as when keys are built from
     * offsets. The harness then repeats `setup` whenever they change, and the row says so. */
    ASSAY_SETUP_READS_INPUTS = 1
};

/* The descriptor of an implementation. Write it with ASSAY_IMPLEMENTATION. */
typedef struct assay_implementation {
    uint32_t size;
    const char *name;      /* "family.variant"; unique within its operation. */
    const char *operation; /* The operation's name. */
    const char *summary;   /* One line for `assay list`. */
    const char *device;    /* "host" (the default) or "cuda". */
    const char *group;     /* "mpi" for a collective; otherwise NULL. */
    uint32_t flags;
    uint32_t state_size;
    const void *data;                /* For its own use, when several share their functions. */
    const assay_parameter *tunables; /* Each with a preset. `assay check` tries all `choices`. */
    const char *environment; /* "NAME=value NAME=value" that must be set when the process starts.
                              * Such an implementation gets a worker of its own. */

    /* Optional. Analysis, conversion and allocation, reported as setup_us. May skip the case. */
    assay_status (*setup)(assay_call *call);

    /* One call of the operation: this is what is timed. On a GPU it only queues the work. */
    assay_status (*run)(assay_call *call);

    /* Optional. Follows every `setup`, even one that skipped or failed. */
    void (*teardown)(assay_call *call);

    /* A mask of ASSAY_TYPE_BIT. The harness skips a case whose `dtype` is not in it or, if there is
     * no such parameter, that has a floating-point buffer whose type is not. Zero means u8, i32,
     * i64, f32 and f64. */
    uint32_t supported_types;

    const char *columns; /* Optional. Names for assay_report: "plan, bin_count". */
} assay_implementation;

/* A row of an implementation table. */
#define ASSAY_IMPLEMENTATION(...) \
    { .size = sizeof(assay_implementation), __VA_ARGS__ }

#endif
