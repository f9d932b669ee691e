#include "session/resume_plan.h"

#include "model/case_identity.h"
#include "model/metrics.h"

/* The stored rows' files in one column of one benchmark. */
typedef struct stored_inputs {
    string_map paths;
    string_list hashes; /* "" once a value of the plan has claimed that path. */
} stored_inputs;

static stored_inputs list_stored_inputs(memory_arena *arena, const result_set *results,
                                        const char *benchmark, const char *column) {
    stored_inputs inputs = {0};
    const ptrdiff_t index = result_file_find_column(results->files.items[0], column);
    for (size_t i = 0; index >= 0 && i < results->rows.count; i++) {
        const result_row *row = results->rows.items[i];
        if (strcmp(row->benchmark, benchmark) == 0 &&
            string_map_add(arena, &inputs.paths, row->cells[index]) == inputs.hashes.count) {
            APPEND(arena, inputs.hashes, get_input_hash(row, (size_t)index));
        }
    }
    return inputs;
}

static void adopt_stored_paths(const resume_state *stored, const row_context *context,
                               const planned_benchmark *benchmark, const case_axis *axis) {
    memory_arena *arena = stored->arena;
    stored_inputs inputs = list_stored_inputs(arena, &stored->results, benchmark->section->name,
                                              axis->parameter->name);
    if (inputs.hashes.count == 0) {
        return;
    }
    LIST(assay_value *) unmatched = {0};
    for (size_t i = 0; i < axis->values.count; i++) {
        assay_value *value = &axis->values.items[i];
        const ptrdiff_t index =
            value->path ? string_map_find(&inputs.paths, normalize_cell(arena, value->text)) : -1;
        if (index >= 0) {
            inputs.hashes.items[index] = "";
        } else if (value->path) {
            APPEND(arena, unmatched, value);
        }
    }
    for (size_t i = 0; i < unmatched.count; i++) {
        const char *hash = get_content_hash(context->hashes, unmatched.items[i]->path);
        const ptrdiff_t index = *hash ? string_list_find(&inputs.hashes, hash) : -1;
        if (index >= 0) {
            unmatched.items[i]->text = inputs.paths.keys.items[index];
            inputs.hashes.items[index] = "";
        }
        /* A zipped axis may repeat a value. */
        for (size_t j = 0; index < 0 && j < i; j++) {
            if (strcmp(unmatched.items[j]->path, unmatched.items[i]->path) == 0) {
                unmatched.items[i]->text = unmatched.items[j]->text;
            }
        }
    }
}

static bool match_benchmark(resume_state *stored, const row_context *context,
                            const planned_benchmark *benchmark, error_info *error) {
    for (size_t i = 0; i < benchmark->axis_count; i++) {
        if (benchmark->axes[i].parameter->kind == ASSAY_INPUT) {
            adopt_stored_paths(stored, context, benchmark, &benchmark->axes[i]);
        }
    }
    bool is_matched = true;
    for (size_t case_index = 0; is_matched && case_index < benchmark->index_count; case_index++) {
        memory_arena scratch = {0};
        case_result pending;
        case_result_create(&scratch, context, benchmark, case_index, &pending);
        for (size_t i = 0; is_matched && i < pending.rows.count; i++) {
            is_matched = resume_match_row(stored, pending.rows.items[i], error);
        }
        arena_free(&scratch);
    }
    return is_matched;
}

bool match_stored_rows(resume_state *stored, benchmark_plan *plan, const row_context *context,
                       error_info *error) {
    for (size_t i = 0; i < plan->benchmarks.count; i++) {
        if (!match_benchmark(stored, context, &plan->benchmarks.items[i], error)) {
            return false;
        }
    }
    return resume_check_all_matched(stored, error);
}

/* The baseline's own row may have been deleted; then the others still name its implementation. */
ptrdiff_t find_stored_baseline(const resume_state *stored, const row_context *context,
                               const planned_benchmark *benchmark) {
    ptrdiff_t own_index = -1;
    const char *name = "";
    for (size_t case_index = 0;
         stored->results.rows.count > 0 && own_index < 0 && case_index < benchmark->index_count;
         case_index++) {
        memory_arena scratch = {0};
        case_result pending;
        case_result_create(&scratch, context, benchmark, case_index, &pending);
        for (size_t i = 0; own_index < 0 && i < pending.rows.count; i++) {
            const result_row *row = resume_find_row(stored, pending.rows.items[i]);
            name = row && *row->baseline ? row->baseline : name;
            own_index = row && result_row_is_baseline(row)
                            ? (ptrdiff_t)pending.benchmark->variants.items[i].index
                            : -1;
        }
        arena_free(&scratch);
    }
    for (size_t i = 0; own_index < 0 && i < benchmark->variants.count; i++) {
        own_index = strcmp(benchmark->variants.items[i].implementation->name, name) == 0
                        ? (ptrdiff_t)i
                        : -1;
    }
    return own_index;
}
