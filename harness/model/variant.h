/* A variant is an implementation with one value for each of its tunables and defines: one row of a
 * case. */
#ifndef MODEL_VARIANT_H
#define MODEL_VARIANT_H

#include "model/job.h"
#include "model/measurement.h"

/* A plugin file to load. */
typedef struct plugin_source {
    const char *path;          /* Canonical. */
    const char *label;         /* From LABEL=FILE, or NULL. */
    const char *location;      /* Where the user named it; NULL if it is from a plugin directory. */
    string_list all_locations; /* Every key or option that names it. */

    /* For a .c or .cu file, once it is compiled. */
    const char *library_path;
    const char *source_hash;         /* Of the source and its headers. */
    LIST(size_t) built_combinations; /* Of the defines of the first section that names it. */
} plugin_source;

#define PLUGIN_OPTION_LOCATION "--plugin"

/* Whether it is a .c or .cu file, which assay compiles. */
bool is_source_file(const plugin_source *source);

typedef struct implementation_entry {
    const char *name; /* "LABEL:name" if its plugin has a label. */
    const assay_implementation *descriptor;
    descriptor_reference reference;
    const plugin_source *source;
} implementation_entry;

/* Whether it runs only with a platform. It may then have the name of one that does not. */
static inline bool is_simulated(const implementation_entry *entry) {
    return entry->descriptor->flags & IMPLEMENTATION_FLAG_SIMULATED;
}

typedef struct benchmark_variant {
    const implementation_entry *implementation;
    job_values tunables;
    bool is_baseline;
    job_values defines;
    const char *const *keys; /* The config key and CSV column of each tunable, then each define. */
    const struct variant_space *space;
    size_t combination; /* In its space. */
    size_t index;       /* Among the variants of its benchmark. */

    descriptor_reference code; /* The implementation in the build that has these defines. */
    row_reason failure_reason; /* Why it has no such build, or REASON_NONE. */
    const char *failure;
} benchmark_variant;

static inline bool runs_on_host(const benchmark_variant *variant) {
    return strcmp(variant->implementation->descriptor->device, "host") == 0;
}

typedef LIST(benchmark_variant) variant_list;

/* A variant's settings are its tunables and then its defines. */
static inline size_t count_variant_settings(const benchmark_variant *variant) {
    return variant->tunables.count + variant->defines.count;
}
const assay_value *get_variant_setting(const benchmark_variant *variant, size_t index);

/* "unroll" if `key` is define.unroll, and otherwise NULL. */
const char *get_define_name(const char *key);

/* "UNROLL" for define.unroll or cuda.tiled.unroll. */
const char *format_macro_name(memory_arena *arena, const char *key);

/* Whether `text` can be the body of a macro without affecting the lines around it. */
bool is_valid_define_value(const char *text);
#define DEFINE_VALUE_PUNCTUATION "_.+-*:<>"

/* The config key and CSV column of the tunable `index`, such as "cuda.vector.lanes". */
const char *format_tunable_key(memory_arena *arena, const assay_implementation *implementation,
                               size_t index);

/* `label` followed by " name=value". */
const char *append_tunable_to_label(memory_arena *arena, const char *label, const char *name,
                                    const char *value);

/* The implementation's name and its settings, such as "cuda.vector lanes=4". */
const char *format_variant_label(memory_arena *arena, const benchmark_variant *variant);

#endif
