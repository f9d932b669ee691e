/* The config keys that belong to the harness. This table is the only place that spells their
 * names; it drives parsing, `assay list` and suggestions. */
#ifndef MODEL_SETTINGS_H
#define MODEL_SETTINGS_H

#include <assay/parameter.h>

/* Kinds of setting in addition to the kinds of assay_parameter. */
enum {
    SETTING_KIND_TEXT = -1,      /* Parsed by the code that uses it. */
    SETTING_KIND_DURATION = -2,  /* Positive; `real` holds seconds. */
    SETTING_KIND_PERCENTAGE = -3 /* Positive; `real` holds the fraction. */
};

/* Flags of a setting in addition to the flags of assay_parameter. */
enum { SETTING_FLAG_COLLECTIVE_ONLY = 1 << 16 };

/* Each row is X(constant, name, summary, kind, other fields of assay_parameter).
 * A swept setting takes a list, and is an axis of the cases and a column of the results. */
#define SWEPT_SETTINGS(X)                                                                      \
    X(SETTING_RANKS, "ranks", "number of processes of a collective", ASSAY_INTEGER,            \
      SETTING_FLAG_COLLECTIVE_ONLY, .preset = "2", .minimum = 1, .maximum = 16384)             \
    X(SETTING_CACHE, "cache", "cache state before each call", ASSAY_CHOICE, .preset = "cold",  \
      .choices = "cold, warm")                                                                 \
    X(SETTING_THREADS, "threads", "OpenMP threads; by default all cores, or one per rank",     \
      ASSAY_INTEGER, ASSAY_OPTIONAL, .minimum = 1, .maximum = 4096)                            \
    X(SETTING_SEED, "seed", "seed of all random inputs", ASSAY_INTEGER, .preset = "1")         \
    X(SETTING_TIMING, "timing", "one call at a time (the default), or back-to-back calls",     \
      ASSAY_CHOICE, ASSAY_OPTIONAL, .choices = "isolated, pipelined")                          \
    X(SETTING_PLATFORM, "platform", "SimGrid platform file on which to simulate a collective", \
      ASSAY_INPUT, ASSAY_OPTIONAL | SETTING_FLAG_COLLECTIVE_ONLY)

/* Indices into the choices of SETTING_CACHE and SETTING_TIMING. */
enum { CACHE_COLD, CACHE_WARM };
enum { TIMING_ISOLATED, TIMING_PIPELINED };
#define DEFAULT_TIMING "isolated"

/* A fixed setting has one value per section. */
#define FIXED_SETTINGS(X)                                                                         \
    X(SETTING_OP, "op", "the operation", SETTING_KIND_TEXT)                                       \
    X(SETTING_IMPL, "impl", "implementations, by name or glob; !PATTERN excludes",                \
      SETTING_KIND_TEXT, .preset = "*")                                                           \
    X(SETTING_BASELINE, "baseline",                                                               \
      "speed-ups are against the fastest verified match; by default the first row",               \
      SETTING_KIND_TEXT, ASSAY_OPTIONAL)                                                          \
    X(SETTING_ZIP, "zip", "keys whose lists advance together", SETTING_KIND_TEXT, ASSAY_OPTIONAL) \
    X(SETTING_GPU, "gpu", "GPU index; further ranks of a node use the following ones",            \
      ASSAY_INTEGER, .preset = "0", .maximum = 1023)                                              \
    X(SETTING_TIMEOUT, "timeout", "time limit of one setup or call", SETTING_KIND_DURATION,       \
      .preset = "30s")                                                                            \
    X(SETTING_MAX_TIME, "max_time", "sampling time limit of a row", SETTING_KIND_DURATION,        \
      .preset = "250ms")                                                                          \
    X(SETTING_INTERVAL, "interval",                                                               \
      "target for the median's 95% confidence interval, at which sampling stops",                 \
      SETTING_KIND_PERCENTAGE, .preset = "1%")                                                    \
    X(SETTING_COUNTERS, "counters", "further CUPTI metrics or perf events for --profile",         \
      SETTING_KIND_TEXT, ASSAY_OPTIONAL)                                                          \
    X(SETTING_PLUGINS, "plugins", "additional plugins, each as [LABEL=]FILE (.so, .c or .cu)",    \
      SETTING_KIND_TEXT, ASSAY_OPTIONAL)                                                          \
    X(SETTING_CFLAGS, "cflags", "compiler options for source plugins", SETTING_KIND_TEXT,         \
      ASSAY_OPTIONAL)                                                                             \
    X(SETTING_LDFLAGS, "ldflags", "linker options for source plugins", SETTING_KIND_TEXT,         \
      ASSAY_OPTIONAL)                                                                             \
    X(SETTING_CONSTRAINT, "constraint",                                                           \
      "a condition on define.NAME macros, tunables and parameters that each row must meet",       \
      SETTING_KIND_TEXT, ASSAY_OPTIONAL)                                                          \
    X(SETTING_LAUNCHER, "launcher", "command that starts the ranks, without -n",                  \
      SETTING_KIND_TEXT, .preset = "mpirun")                                                      \
    X(SETTING_OVERSUBSCRIBE, "oversubscribe", "time more ranks than there are cores",             \
      ASSAY_BOOLEAN, .preset = "false")

#define SETTING_CONSTANT(constant, ...) constant,
#define SETTING_COUNTER(constant, ...) constant##_COUNTER,

/* The swept settings come first, so that their ids also index a case's settings. */
typedef enum setting_id {
    SWEPT_SETTINGS(SETTING_CONSTANT) FIXED_SETTINGS(SETTING_CONSTANT) SETTING_COUNT
} setting_id;
enum { SWEPT_SETTINGS(SETTING_COUNTER) SWEPT_SETTING_COUNT };

/* Indexed by setting_id, and terminated by ASSAY_END. */
extern const assay_parameter settings_table[];

static inline const char *get_setting_name(setting_id id) {
    return settings_table[id].name;
}

/* `timing` is a value of SETTING_TIMING, which may be unset. */
static inline bool is_pipelined(const assay_value *timing) {
    return timing->text && timing->choice == TIMING_PIPELINED;
}

/* False for a setting of collectives if the operation is not one. */
static inline bool is_applicable_to(const assay_parameter *setting, bool is_collective) {
    return is_collective || !(setting->flags & SETTING_FLAG_COLLECTIVE_ONLY);
}

/* The row of `table` called `name`, ignoring case, or NULL. */
const assay_parameter *find_parameter(const assay_parameter *table, const char *name);

static inline const assay_parameter *find_setting(const char *name) {
    return find_parameter(settings_table, name);
}

#endif
