#include "plan/case_iterator.h"

bool needs_parameter(const case_axis *axis, const assay_value *value, const char *name) {
    const bool is_call = axis->parameter->kind == ASSAY_INPUT && value->text && value->choice >= 0;
    const char *needed_name = is_call ? axis->parameter->generators[value->choice].needs : NULL;
    return needed_name && strcmp(needed_name, name) == 0;
}

static bool is_axis_used(const planned_benchmark *benchmark, const assay_value *values,
                         const case_axis *axis) {
    bool is_used = !(axis->parameter->flags & ASSAY_ON_DEMAND);
    for (size_t i = 0; !is_used && i < benchmark->parameter_count; i++) {
        is_used = needs_parameter(&benchmark->axes[i], &values[i], axis->parameter->name);
    }
    return is_used;
}

/* Whether an earlier value index of `unused_axis` gives the same `values`. That is so for every
 * index but 0, unless the axis is zipped with axes that are in use. */
static bool is_duplicate_case(const planned_benchmark *benchmark, const assay_value *values,
                              const case_axis *unused_axis, size_t case_index) {
    for (size_t earlier = 0; earlier < get_axis_value_index(unused_axis, case_index); earlier++) {
        bool is_equal = true;
        for (size_t a = 0; is_equal && a < benchmark->axis_count; a++) {
            const case_axis *axis = &benchmark->axes[a];
            const bool is_zipped = axis->stride == unused_axis->stride && axis->values.count > 1;
            is_equal = !is_zipped || !values[a].text ||
                       strcmp(axis->values.items[earlier].text, values[a].text) == 0;
        }
        if (is_equal) {
            return true;
        }
    }
    return false;
}

bool get_case_values(const planned_benchmark *benchmark, size_t case_index, assay_value *values) {
    const case_axis *axes = benchmark->axes;
    if (!shard_contains(benchmark->shard, benchmark->first_index + case_index)) {
        return false;
    }
    for (size_t a = 0; a < benchmark->axis_count; a++) {
        values[a] = axes[a].values.items[get_axis_value_index(&axes[a], case_index)];
    }
    for (size_t a = 0; a < benchmark->parameter_count; a++) {
        values[a] = is_axis_used(benchmark, values, &axes[a]) ? values[a] : UNSET_VALUE;
    }
    for (size_t a = 0; a < benchmark->parameter_count; a++) {
        if (!values[a].text && is_duplicate_case(benchmark, values, &axes[a], case_index)) {
            return false;
        }
    }
    return !is_pipelined(get_case_setting(benchmark, values, SETTING_TIMING)) ||
           get_case_setting(benchmark, values, SETTING_CACHE)->choice == CACHE_WARM;
}

/* The axes' indices, from the fastest varying to the slowest. A new seed needs new inputs and a new
 * rank count a new launch, so these two vary more slowly than the parameters. */
static size_t *get_axis_order(memory_arena *arena, const planned_benchmark *benchmark) {
    size_t *order = arena_allocate(arena, benchmark->axis_count, sizeof *order);
    const size_t seed_index = benchmark->parameter_count + SETTING_SEED;
    const size_t ranks_index = benchmark->parameter_count + SETTING_RANKS;
    size_t count = 0;
    for (size_t a = benchmark->axis_count; a-- > 0;) {
        if (a != seed_index && a != ranks_index) {
            order[count++] = a;
        }
    }
    order[count] = seed_index;
    order[count + 1] = ranks_index;
    return order;
}

bool assign_case_indices(memory_arena *arena, planned_benchmark *benchmark, const size_t *group_ids,
                         error_info *error) {
    const size_t *order = get_axis_order(arena, benchmark);
    benchmark->index_count = 1;
    for (size_t position = 0; position < benchmark->axis_count; position++) {
        const size_t group_id = group_ids[order[position]];
        bool is_slowest_in_group = true;
        for (size_t later = position + 1; later < benchmark->axis_count; later++) {
            is_slowest_in_group = is_slowest_in_group && group_ids[order[later]] != group_id;
        }
        if (!is_slowest_in_group) {
            continue;
        }
        for (size_t a = 0; a < benchmark->axis_count; a++) {
            if (group_ids[a] == group_id) {
                benchmark->axes[a].stride = benchmark->index_count;
            }
        }
        benchmark->index_count *= benchmark->axes[order[position]].values.count;
        if (benchmark->index_count > MAX_CASES) {
            return FAIL(error, "%s: [%s] has %.3g cases or more; the limit is %d",
                        benchmark->section->location, benchmark->section->name,
                        (double)benchmark->index_count, MAX_CASES);
        }
    }
    assay_value *values = arena_allocate(arena, benchmark->axis_count, sizeof *values);
    for (size_t case_index = 0; case_index < benchmark->index_count; case_index++) {
        benchmark->case_count += get_case_values(benchmark, case_index, values);
    }
    return true;
}
