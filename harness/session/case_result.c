#include "session/case_result.h"

#include "base/machine.h"
#include "base/number.h"
#include "base/string_util.h"
#include "base/utf8.h"
#include "model/metrics.h"
#include "model/profile_columns.h"
#include "session/row_detail.h"

static const char *format_hash_column(memory_arena *arena, const case_axis *axis) {
    return arena_format(arena, "%s" INPUT_HASH_SUFFIX, axis->parameter->name);
}

/* The first role given to a name stays, except that a swept setting overrides a condition. */
static result_column *add_column(memory_arena *arena, result_file *layout, const char *name,
                                 column_role role) {
    const size_t index = (size_t)result_file_find_column(layout, name);
    if (index >= layout->columns.count) {
        APPEND(arena, layout->columns, (result_column){name, role});
        return &layout->columns.items[layout->columns.count - 1];
    }
    result_column *column = &layout->columns.items[index];
    column->role = role == ROLE_SETTING || role == ROLE_INPUT ? role : column->role;
    return column;
}

static void add_parameters(memory_arena *arena, result_file *layout,
                           const planned_benchmark *benchmark) {
    for (size_t i = 0; i < benchmark->parameter_count; i++) {
        const assay_parameter *parameter = benchmark->axes[i].parameter;
        add_column(arena, layout, parameter->name,
                   parameter->kind == ASSAY_INPUT ? ROLE_INPUT : ROLE_PARAMETER);
    }
}

static void add_tunables(memory_arena *arena, result_file *layout,
                         const planned_benchmark *benchmark) {
    for (size_t i = 0; i < benchmark->variants.count; i++) {
        const benchmark_variant *variant = &benchmark->variants.items[i];
        for (size_t j = 0; j < count_variant_settings(variant); j++) {
            add_column(arena, layout, variant->keys[j], ROLE_TUNABLE);
        }
    }
}

static void add_settings(memory_arena *arena, result_file *layout,
                         const planned_benchmark *benchmark) {
    for (size_t id = 0; id < SWEPT_SETTING_COUNT; id++) {
        const case_axis *axis = &benchmark->axes[benchmark->parameter_count + id];
        const bool is_condition =
            (id == SETTING_THREADS || id == SETTING_SEED) && axis->values.count == 1;
        const column_role role = id == SETTING_PLATFORM ? ROLE_INPUT : ROLE_SETTING;
        if ((id != SETTING_TIMING && id != SETTING_PLATFORM) || axis->values.items[0].text) {
            add_column(arena, layout, axis->parameter->name, is_condition ? ROLE_CONDITION : role);
        }
    }
}

static void add_input_hashes(memory_arena *arena, result_file *layout,
                             const planned_benchmark *benchmark) {
    for (size_t i = 0; i < benchmark->axis_count; i++) {
        const case_axis *axis = &benchmark->axes[i];
        size_t index = 0;
        while (index < axis->values.count && !axis->values.items[index].path) {
            index++;
        }
        if (index < axis->values.count) {
            add_column(arena, layout, format_hash_column(arena, axis), ROLE_INPUT_HASH);
        }
    }
}

static void add_facts(memory_arena *arena, result_file *layout,
                      const planned_benchmark *benchmark) {
    const string_list facts = split_string(arena, benchmark->operation->facts, ",");
    for (size_t i = 0; i < facts.count; i++) {
        result_column *column = add_column(arena, layout, facts.items[i], ROLE_FACT);
        if (column->role != ROLE_FACT) {
            string_list_add(arena, &column->fact_operations, benchmark->operation->name);
        }
    }
}

/* Adds those of the comma-separated `names` that are not in the schema table. */
static void add_listed_columns(memory_arena *arena, result_file *layout, const char *names,
                               column_role role) {
    const string_list columns = split_string(arena, names, ",");
    for (size_t i = 0; i < columns.count; i++) {
        if (!schema_find_column(columns.items[i])) {
            add_column(arena, layout, columns.items[i], role);
        }
    }
}

static void add_profile_columns(memory_arena *arena, result_file *layout,
                                const planned_benchmark *benchmark) {
    unsigned devices = 0;
    for (size_t i = 0; i < benchmark->variants.count; i++) {
        devices |= runs_on_host(&benchmark->variants.items[i]) ? PROFILED_ON_HOST : PROFILED_ON_GPU;
    }
    for (const profile_column *column = profile_columns;
         column < profile_columns + profile_column_count; column++) {
        if (column->devices & devices && result_file_find_column(layout, column->name) < 0) {
            add_column(arena, layout, column->name, column->role)->unit = column->unit;
        }
    }
    add_listed_columns(arena, layout, benchmark->fixed_settings[SETTING_COUNTERS].text,
                       ROLE_METRIC);
}

static void add_attached_columns(memory_arena *arena, result_file *layout,
                                 const benchmark_plan *plan, bool is_profiled) {
    for (size_t i = 0; i < plan->benchmarks.count; i++) {
        const planned_benchmark *benchmark = &plan->benchmarks.items[i];
        for (size_t j = 0; j < benchmark->variants.count; j++) {
            add_listed_columns(arena, layout,
                               benchmark->variants.items[j].implementation->descriptor->columns,
                               ROLE_REPORTED);
        }
    }
    for (size_t i = 0; is_profiled && i < plan->benchmarks.count; i++) {
        add_profile_columns(arena, layout, &plan->benchmarks.items[i]);
    }
}

result_file create_result_layout(memory_arena *arena, const benchmark_plan *plan,
                                 bool is_profiled) {
    static void (*const groups[])(memory_arena *, result_file *, const planned_benchmark *) = {
        add_parameters, add_tunables, add_settings, add_input_hashes, add_facts};
    result_file layout = {0};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (size_t j = 0; j < plan->benchmarks.count; j++) {
            groups[i](arena, &layout, &plan->benchmarks.items[j]);
        }
    }
    size_t schema_index = 0;
    for (; schema_columns[schema_index].role == ROLE_NAME; schema_index++) {
        APPEND(arena, layout.header, schema_columns[schema_index].name);
    }
    for (size_t i = 0; i < layout.columns.count; i++) {
        APPEND(arena, layout.header, layout.columns.items[i].name);
    }
    for (; schema_index + 1 < schema_column_count; schema_index++) {
        string_list_add(arena, &layout.header, schema_columns[schema_index].name);
    }
    const size_t leading_count = layout.columns.count;
    add_attached_columns(arena, &layout, plan, is_profiled);
    for (size_t i = leading_count; i < layout.columns.count; i++) {
        APPEND(arena, layout.header, layout.columns.items[i].name);
    }
    /* --resume recognizes a truncated row by this last column. */
    string_list_add(arena, &layout.header, schema_columns[schema_index].name);
    return layout;
}

static const char **get_cell_address(const result_row *row, const char *name) {
    return &row->cells[result_file_find_column(row->file, name)];
}

static result_row *create_pending_row(memory_arena *arena, const row_context *context,
                                      const case_result *result, const benchmark_variant *variant) {
    const planned_benchmark *benchmark = result->benchmark;
    result_row *row = result_row_create(arena, &context->layout);
    row->benchmark = benchmark->section->name;
    row->op = benchmark->operation->name;
    row->impl = variant->implementation->name;
    for (size_t i = 0; i < benchmark->axis_count; i++) {
        const assay_value *value = &result->values[i];
        const char *name = benchmark->axes[i].parameter->name;
        if (result_file_find_column(row->file, name) >= 0) {
            const char *unset_text =
                i == benchmark->parameter_count + SETTING_TIMING ? DEFAULT_TIMING : "";
            *get_cell_address(row, name) = value->text ? value->text : unset_text;
        }
        if (value->path && context->hashes) {
            *get_cell_address(row, format_hash_column(arena, &benchmark->axes[i])) =
                get_content_hash(context->hashes, value->path);
        }
    }
    for (size_t i = 0; i < count_variant_settings(variant); i++) {
        *get_cell_address(row, variant->keys[i]) = get_variant_setting(variant, i)->text;
    }
    return row;
}

bool case_result_create(memory_arena *arena, const row_context *context,
                        const planned_benchmark *benchmark, size_t case_index,
                        case_result *result) {
    assay_value *values = arena_allocate(arena, benchmark->axis_count, sizeof *values);
    *result = (case_result){benchmark, values};
    if (!get_case_values(benchmark, case_index, values)) {
        return false;
    }
    benchmark = result->benchmark = restrict_to_case(arena, benchmark, values);
    for (size_t i = 0; i < benchmark->variants.count; i++) {
        APPEND(arena, result->rows,
               create_pending_row(arena, context, result, &benchmark->variants.items[i]));
    }
    return result->rows.count > 0;
}

/* The default count in effect, which rows that no worker ran share with the others. */
static int32_t get_thread_count(const case_record *record) {
    for (size_t i = 0; i < record->benchmark->variants.count; i++) {
        if (record->rows[i].thread_count > 0) {
            return record->rows[i].thread_count;
        }
    }
    return record->benchmark->operation->collective ? 1 : count_usable_cores();
}

static const result_row *select_baseline(const case_result *result, ptrdiff_t *default_baseline) {
    const planned_benchmark *benchmark = result->benchmark;
    const result_row *baseline = NULL;
    for (size_t i = 0; i < result->rows.count; i++) {
        const result_row *row = result->rows.items[i];
        const benchmark_variant *variant = &benchmark->variants.items[i];
        if (*default_baseline < 0 && row->status == ROW_OK) {
            *default_baseline = (ptrdiff_t)variant->index;
        }
        if (!result_row_has_timing(row)) {
            continue;
        }
        const bool is_candidate = benchmark->has_baseline
                                      ? variant->is_baseline
                                      : (ptrdiff_t)variant->index == *default_baseline;
        if (is_candidate && (!baseline || row->median_us.value < baseline->median_us.value)) {
            baseline = row;
        }
    }
    return baseline;
}

/* A parameter, setting or fact with the same name keeps its cell. */
static void set_attached_cells(memory_arena *arena, result_row *row, const cell_list *cells) {
    for (size_t i = 0; row->status == ROW_OK && i < cells->count; i++) {
        const ptrdiff_t index = result_file_find_column(row->file, cells->items[i].column);
        const column_role role = index < 0 ? ROLE_UNKNOWN : row->file->columns.items[index].role;
        if (role == ROLE_METRIC || role == ROLE_OUTCOME || role == ROLE_REPORTED) {
            row->cells[index] = make_printable(arena, cells->items[i].text);
        }
    }
}

void case_result_complete(memory_arena *arena, const row_context *context, case_result *result,
                          const case_record *record, ptrdiff_t *default_baseline) {
    const string_list facts = split_string(arena, result->benchmark->operation->facts, ",");
    for (size_t i = 0; i < result->rows.count; i++) {
        result_row *row = result->rows.items[i];
        const row_measurement *measurement = &record->rows[i];
        const char **threads = get_cell_address(row, get_setting_name(SETTING_THREADS));
        if (!**threads) {
            *threads = arena_format(arena, "%d",
                                    measurement->thread_count > 0 ? measurement->thread_count
                                                                  : get_thread_count(record));
        }
        for (size_t j = 0; j < facts.count; j++) {
            if (record->facts.known[j]) {
                *get_cell_address(row, facts.items[j]) =
                    arena_copy_string(arena, format_exact(record->facts.values[j]).text);
            }
        }
        result_row_set_measurement(row, measurement, &record->facts);
        if (has_platform(result->benchmark)) {
            row->flags |= FLAG_SIMULATED;
        }
        row->device = measurement->device;
        row->attachments = &record->attachments[i];
        set_attached_cells(arena, row, &row->attachments->reported_cells);
        set_attached_cells(arena, row, &row->attachments->profile_cells);
        row->detail = format_row_detail(arena, context->command, record, i);
    }
    result->baseline = select_baseline(result, default_baseline);
    for (size_t i = 0; result->baseline && i < result->rows.count; i++) {
        if (result_row_has_timing(result->rows.items[i])) {
            result_row_set_baseline(result->rows.items[i], result->baseline);
        }
    }
}
