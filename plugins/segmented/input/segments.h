/* Common to all segmented operations: their first parameters, offsets and edge cases. A plugin that
 * includes this header links the C files of this directory. */
#ifndef SEGMENTED_INPUT_SEGMENTS_H
#define SEGMENTED_INPUT_SEGMENTS_H

#include <assay/segmented.h>

/* The operation's `state`, or the first member of it. */
typedef struct segments_state {
    int32_t *offsets; /* The offsets of ASSAY_ROUND_TIMED. */
    int32_t items;
    int32_t segments;
} segments_state;

extern const assay_generator length_generators[];

/* Provides `lengths` to the operations of other plugins: assay_declare_segments. */
extern const assay_input_provider lengths_providers[];

/* The first rows of the operation's parameter table. */
#define SEGMENTS_PARAMETERS                                                                        \
    ASSAY_PARAMETER(.name = "items", .summary = "Items in all segments together, below 2^31",      \
                    .kind = ASSAY_INTEGER, .flags = ASSAY_ON_DEMAND, .maximum = INT32_MAX),        \
        ASSAY_PARAMETER(.name = "lengths", .kind = ASSAY_INPUT, .generators = length_generators,   \
                        .summary = "The segments' lengths: a generator or a text file"),           \
        ASSAY_PARAMETER(.name = "dtype", .summary = "The type of the items", .kind = ASSAY_CHOICE, \
                        .preset = "f32", .choices = "f32, f64, i32")

#define SEGMENTS_FACTS "segments"

/* The operation's `checks`. `keys` is added to each section: "kind = exclusive, inclusive\n". */
#define SEGMENTS_CHECKS(keys)                                                                     \
    "[no items]\nitems = 0\nlengths = fixed(n=1), equal(segments=1), equal(segments=5000)\n"      \
    "dtype = f32, f64, i32\n" keys "[tiny]\nlengths = list(1), list(4, 5, 6, 7), "                \
    "list(0, 0, 3, 0, 1, 2, 0, 0)\ndtype = f32, f64, i32\n" keys                                  \
    "[empty runs]\nitems = 20001\nlengths = hollow(mean=9, empty=2e4, at=0), "                    \
    "hollow(mean=9, empty=2e4, at=1), hollow(mean=3000, empty=1e6, at=0.5)\n" keys                \
    "[one segment]\nitems = 4096, 300007\nlengths = equal(segments=1)\n"                          \
    "dtype = f32, f64, i32\n" keys "[short]\nitems = 50001\n"                                     \
    "lengths = fixed(n=1), equal(segments=120000), uniform(mean=4)\ndtype = f32, f64, i32\n" keys \
    "[tile edges]\nlengths = ramp(from=0, to=600), powers(max=64K)\ndtype = f32, f64, i32\n" keys \
    "[whole tiles]\nitems = 112K\nlengths = fixed(n=32), fixed(n=7K), fixed(n=8K)\n" keys         \
    "[skewed]\nitems = 1000003\nlengths = pareto(alpha=1.1), lognormal(mu=4, sigma=2)\n"          \
    "dtype = f32, f64\n" keys

/* In `prepare`: generates or reads the lengths, sets the scalars of `in` (a member of the args),
 * reports the facts, and declares the buffers "offsets" and "values". `values_flags` is added to
 * ASSAY_IN. Sets `problem->bytes` to the size of the two buffers. */
assay_status segments_prepare(assay_problem *problem, assay_segments *in, uint32_t values_flags);

/* Whether this is ASSAY_ROUND_CHANGED or a later round whose inputs are verified but not timed. */
static inline bool is_changed_round(const assay_problem *problem) {
    return problem->round >= ASSAY_ROUND_CHANGED && problem->timed_input_id == 0;
}

/* In `generate`: fills and returns this round's offsets. The counts stay and the boundaries move:
 * a timed input has locally shuffled lengths, and ASSAY_ROUND_CHANGED has them in reverse order. */
const int32_t *segments_generate(assay_problem *problem);

/* The operation's `release`. */
void segments_release(assay_problem *problem);

#endif
