/* Configs validated against the catalog and resolved into benchmarks. Cases are computed from
 * their indices, so a sweep needs no memory per case. */
#ifndef PLAN_BENCHMARK_PLAN_H
#define PLAN_BENCHMARK_PLAN_H

#include "catalog/catalog.h"
#include "config/launcher.h"
#include "model/benchmark_case.h"
#include "model/settings.h"
#include "model/shard.h"
#include "plan/variant_space.h"

/* One section of a config. */
typedef struct planned_benchmark {
    const config_section *section;
    const assay_operation *operation;
    descriptor_reference operation_reference;
    case_axis *axes; /* The operation's parameters, then the swept settings. */
    size_t parameter_count;
    size_t axis_count;
    size_t index_count; /* Case indices, of which get_case_values may reject some. */
    size_t case_count;
    run_shard shard; /* Which cases it keeps, by their index among those of all sections. */
    size_t first_index;
    size_t row_count;
    const compile_settings *compile;
    LIST(variant_space) spaces;               /* One for each selected implementation. */
    variant_list variants;                    /* Those that the constraint allows in any case. */
    const struct planned_benchmark *original; /* In a copy with other variants; else NULL. */
    bool has_baseline;
    assay_value fixed_settings[SETTING_COUNT]; /* By setting_id; `text` is NULL where unset. */
    job_settings settings;                     /* The fixed settings that a worker needs. */
    double timeout;                            /* In seconds. */
    launcher launcher;
} planned_benchmark;

typedef struct benchmark_plan {
    LIST(planned_benchmark) benchmarks;
    size_t case_count;
    size_t row_count;
    string_list warnings; /* For the caller to print. */
} benchmark_plan;

typedef struct plan_options {
    bool is_check;           /* A tunable without a key takes all its choices. */
    bool only_named_plugins; /* Selects only implementations from plugins that the user named. */
    run_shard shard;
    bool is_search; /* Only the first variant of each space is listed. */
} plan_options;

/* `configs` and `catalog` must outlive `plan`. */
bool benchmark_plan_build(memory_arena *arena, const config_set *configs,
                          const plugin_catalog *catalog, plan_options options, benchmark_plan *plan,
                          error_info *error);

/* Writes the benchmark->axis_count `values` of `case_index`, which is below benchmark->index_count.
 * Returns false if the case is in another shard, is pipelined with a cold cache, or equals an
 * earlier one, as when they differ only in an ASSAY_ON_DEMAND parameter that their generator does
 * not need. */
bool get_case_values(const planned_benchmark *benchmark, size_t case_index, assay_value *values);

planned_benchmark *copy_without_variants(memory_arena *arena, const planned_benchmark *benchmark);

/* `benchmark`, or a copy with only the variants that the constraint allows in that case. */
const planned_benchmark *restrict_to_case(memory_arena *arena, const planned_benchmark *benchmark,
                                          const assay_value *values);

static inline const planned_benchmark *get_original_benchmark(const planned_benchmark *benchmark) {
    return benchmark->original ? benchmark->original : benchmark;
}

/* Whether its cases are simulated. */
static inline bool has_platform(const planned_benchmark *benchmark) {
    return benchmark->operation->collective &&
           find_setting_key(&benchmark->section->keys, SETTING_PLATFORM);
}

/* The value of the swept setting `id` among the `values` of a case. */
static inline const assay_value *get_case_setting(const planned_benchmark *benchmark,
                                                  const assay_value *values, setting_id id) {
    return &values[benchmark->parameter_count + id];
}

#endif
