/* A column's name or another file may give its role. Otherwise it is a parameter if the rows cannot
 * be distinguished without it, or if it lies among the parameters and is not swept. */
#include "store/schema_inference.h"

#include "base/string_buffer.h"
#include "base/string_map.h"
#include "base/string_util.h"
#include "model/settings.h"
#include "model/variant_label.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* In ascending likelihood of being a parameter. */
typedef enum column_position {
    POSITION_OUTSIDE,
    POSITION_AMONG_FACTS,
    POSITION_UNKNOWN, /* The header has been reordered. */
    POSITION_AMONG_PARAMETERS
} column_position;

typedef struct candidate {
    size_t index; /* In file->columns. */
    const char *name;
    column_position position;
    size_t value_count;
    bool is_numeric;
    bool has_gaps;
} candidate;

/* Each row's key is the sum of the hashes of the included columns, so one can be subtracted. */
typedef struct row_keys {
    result_row_list rows;
    uint64_t *sums;
    uint64_t *sorted;
} row_keys;

static column_position get_position(const result_file *file, const char *name) {
    const char *const anchor_columns[] = {
        "op",     "impl",     get_setting_name(SETTING_RANKS), get_setting_name(SETTING_CACHE),
        "status", "median_us"};
    static const column_position after[] = {POSITION_OUTSIDE,     POSITION_AMONG_PARAMETERS,
                                            POSITION_AMONG_FACTS, POSITION_AMONG_FACTS,
                                            POSITION_OUTSIDE,     POSITION_OUTSIDE};
    const string_list order = {(const char **)anchor_columns, COUNT_OF(anchor_columns)};
    column_position position = POSITION_OUTSIDE;
    size_t latest = 0;
    for (size_t i = 0; i < file->header.count; i++) {
        const size_t index = string_list_find_ignoring_case(&order, file->header.items[i]);
        if (index < latest) {
            return POSITION_UNKNOWN;
        }
        latest = index < order.count ? index : latest;
        position = strcasecmp(file->header.items[i], name) == 0 ? after[latest] : position;
    }
    return position;
}

/* The finalizer of SplitMix64 keeps sums of related hashes from colliding. */
static uint64_t hash_cell(const char *cell, uint64_t salt) {
    uint64_t bits = hash_bytes(cell, strlen(cell)) + salt * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27U) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31U;
}

static void include_column(row_keys *keys, size_t index, bool is_included) {
    for (size_t i = 0; i < keys->rows.count; i++) {
        const uint64_t hash = hash_cell(keys->rows.items[i]->cells[index], index + 1);
        keys->sums[i] += is_included ? hash : -hash;
    }
}

static int compare_keys(const void *first, const void *second) {
    const uint64_t a = *(const uint64_t *)first;
    const uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static size_t count_distinct_keys(const row_keys *keys) {
    memcpy(keys->sorted, keys->sums, keys->rows.count * sizeof *keys->sorted);
    qsort(keys->sorted, keys->rows.count, sizeof *keys->sorted, compare_keys);
    size_t count = 0;
    for (size_t i = 0; i < keys->rows.count; i++) {
        count += i == 0 || keys->sorted[i] != keys->sorted[i - 1];
    }
    return count;
}

static void reset_keys(row_keys *keys, bool with_impl) {
    for (size_t i = 0; i < keys->rows.count; i++) {
        const result_row *row = keys->rows.items[i];
        keys->sums[i] = hash_cell(row->benchmark, hash_cell(row->op, 0)) +
                        (with_impl ? hash_cell(row->impl, 0) : 0);
    }
}

static candidate examine_column(row_keys *keys, const result_file *file, size_t index) {
    const char *name = file->columns.items[index].name;
    candidate result = {index, name, get_position(file, name), .is_numeric = true};
    if (file->columns.items[index].role == ROLE_CONDITION) {
        result.position = POSITION_AMONG_PARAMETERS;
    }
    reset_keys(keys, false);
    include_column(keys, index, true);
    result.value_count = count_distinct_keys(keys);
    for (size_t i = 0; i < keys->rows.count; i++) {
        const char *cell = keys->rows.items[i]->cells[index];
        result.has_gaps = result.has_gaps || !*cell;
        result.is_numeric = result.is_numeric && (!*cell || parse_cell_number(cell, &(double){0}));
    }
    return result;
}

/* Sorts the least likely parameter first. */
static int compare_candidates(const void *first, const void *second) {
    const candidate *a = first;
    const candidate *b = second;
    const ptrdiff_t differences[] = {(ptrdiff_t)a->position - (ptrdiff_t)b->position,
                                     (ptrdiff_t)b->value_count - (ptrdiff_t)a->value_count,
                                     b->is_numeric - a->is_numeric, b->has_gaps - a->has_gaps};
    for (size_t i = 0; i < COUNT_OF(differences); i++) {
        if (differences[i] != 0) {
            return differences[i] < 0 ? -1 : 1;
        }
    }
    return strcmp(b->name, a->name);
}

static bool is_in_every_file(const result_set *set, const char *name) {
    for (size_t i = 0; i < set->files.count; i++) {
        if (!result_file_has_column(set->files.items[i], name)) {
            return false;
        }
    }
    return true;
}

/* The role of a column without which the rows are still distinct. */
static column_role choose_redundant_role(const result_set *set, const candidate *column,
                                         bool is_constant) {
    if (column->position == POSITION_AMONG_FACTS && column->is_numeric) {
        return ROLE_FACT;
    }
    return column->position == POSITION_AMONG_PARAMETERS && is_constant &&
                   is_in_every_file(set, column->name)
               ? ROLE_PARAMETER
               : ROLE_ANNOTATION;
}

static void infer_from_rows(const result_set *set, result_file *file, result_row_list rows) {
    memory_arena scratch = {0};
    row_keys keys = {rows, arena_allocate(&scratch, rows.count, sizeof(uint64_t)),
                     arena_allocate(&scratch, rows.count, sizeof(uint64_t))};
    candidate *candidates = arena_allocate(&scratch, file->columns.count, sizeof *candidates);
    size_t count = 0;
    for (size_t i = 0; i < file->columns.count; i++) {
        const column_role role = file->columns.items[i].role;
        if (role == ROLE_UNKNOWN || role == ROLE_CONDITION) {
            candidates[count++] = examine_column(&keys, file, i);
        }
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    reset_keys(&keys, false);
    const size_t benchmark_count = count_distinct_keys(&keys);
    reset_keys(&keys, true);
    for (size_t i = 0; i < file->columns.count; i++) {
        const column_role role = file->columns.items[i].role;
        if (is_case_role(role) || role == ROLE_TUNABLE || role == ROLE_UNKNOWN ||
            role == ROLE_CONDITION) {
            include_column(&keys, i, true);
        }
    }
    const size_t distinct_count = count_distinct_keys(&keys);
    for (const candidate *each = candidates; each < candidates + count; each++) {
        column_role *role = &file->columns.items[each->index].role;
        include_column(&keys, each->index, false);
        if (count_distinct_keys(&keys) < distinct_count) {
            include_column(&keys, each->index, true);
            *role = *role == ROLE_CONDITION ? ROLE_SETTING : ROLE_PARAMETER;
        } else if (*role == ROLE_UNKNOWN) {
            *role = choose_redundant_role(set, each, each->value_count == benchmark_count);
        }
    }
    arena_free(&scratch);
}

static column_role infer_from_name(const result_row_list *rows, const char *name) {
    if (strcasecmp(name, get_setting_name(SETTING_RANKS)) == 0 ||
        strcasecmp(name, get_setting_name(SETTING_CACHE)) == 0 ||
        strcasecmp(name, get_setting_name(SETTING_TIMING)) == 0) {
        return ROLE_SETTING;
    }
    if (strcasecmp(name, get_setting_name(SETTING_THREADS)) == 0 ||
        strcasecmp(name, get_setting_name(SETTING_SEED)) == 0) {
        return ROLE_CONDITION;
    }
    for (size_t i = 0; strchr(name, '.') && i < rows->count; i++) {
        if (get_tunable_name(name, rows->items[i]->impl)) {
            return ROLE_TUNABLE;
        }
    }
    if (ends_with(name, INPUT_HASH_SUFFIX)) {
        return ROLE_INPUT_HASH;
    }
    static const char name_characters[] = "abcdefghijklmnopqrstuvwxyz0123456789_-";
    return *name && !name[strspn(name, name_characters)] ? ROLE_UNKNOWN : ROLE_ANNOTATION;
}

static void infer_from_names(result_file *file, const result_row_list *rows,
                             const string_list *ignored) {
    memory_arena scratch = {0};
    for (size_t i = 0; i < file->columns.count; i++) {
        result_column *column = &file->columns.items[i];
        const char *hash_name = arena_format(&scratch, "%s" INPUT_HASH_SUFFIX, column->name);
        if (ignored && string_list_find_ignoring_case(ignored, column->name) < ignored->count) {
            column->role = ROLE_ANNOTATION;
        } else if (column->role == ROLE_UNKNOWN) {
            column->role = result_file_has_column(file, hash_name)
                               ? ROLE_INPUT
                               : infer_from_name(rows, to_lower_case(&scratch, column->name));
        }
    }
    arena_free(&scratch);
}

/* What distinguishes cases in one file does so in all, and a known fact is not inferred again. */
static void share_roles(result_set *set) {
    for (size_t i = 0; i < set->files.count * set->files.count; i++) {
        const result_file *source = set->files.items[i / set->files.count];
        result_file *target = set->files.items[i % set->files.count];
        for (size_t j = 0; j < source->columns.count; j++) {
            const result_column *known = &source->columns.items[j];
            const ptrdiff_t index = result_file_find_column(target, known->name);
            result_column *column = index < 0 ? NULL : &target->columns.items[index];
            if (column && (is_case_role(known->role) || known->role == ROLE_FACT) &&
                (column->role == ROLE_UNKNOWN || column->role == ROLE_ANNOTATION ||
                 column->role == ROLE_CONDITION)) {
                *column = (result_column){column->name, known->role, known->fact_operations};
            } else if (column && column->role == ROLE_PARAMETER && known->role == ROLE_INPUT) {
                column->role = ROLE_INPUT;
            }
        }
    }
}

static result_row_list get_file_rows(const result_set *set, size_t file_index) {
    size_t first = 0;
    for (size_t i = 0; i < file_index; i++) {
        first += set->files.items[i]->row_count;
    }
    const size_t count = set->files.items[file_index]->row_count;
    return (result_row_list){count > 0 ? set->rows.items + first : NULL, count};
}

/* An annotation that is constant in each file may really be a parameter, such as a dtype. */
static void warn_of_differing_annotations(memory_arena *arena, result_set *set) {
    const result_row *first = set->rows.items[0];
    const result_row *last = set->rows.items[set->rows.count - 1];
    for (size_t i = 0; first->file != last->file && i < first->file->columns.count; i++) {
        const result_column *column = &first->file->columns.items[i];
        const ptrdiff_t index = result_file_find_column(last->file, column->name);
        bool is_suspect = column->role == ROLE_ANNOTATION && index >= 0 &&
                          get_position(first->file, column->name) == POSITION_UNKNOWN &&
                          strcmp(first->cells[i], last->cells[index]) != 0;
        for (size_t j = 0; is_suspect && j < first->file->row_count; j++) {
            is_suspect = strcmp(set->rows.items[j]->cells[i], first->cells[i]) == 0;
        }
        if (is_suspect) {
            APPEND(arena, set->warnings,
                   arena_format(arena,
                                "the files differ in '%s', which is treated as an annotation and "
                                "not as a parameter",
                                column->name));
        }
    }
}

void infer_column_roles(memory_arena *arena, result_set *set, const string_list *ignored_columns) {
    for (size_t i = 0; i < set->files.count; i++) {
        const result_row_list rows = get_file_rows(set, i);
        infer_from_names(set->files.items[i], &rows, ignored_columns);
    }
    /* A header in its original order is better evidence, so those files go first. */
    for (int pass = 0; pass < 2; pass++) {
        share_roles(set);
        for (size_t i = 0; i < set->files.count; i++) {
            result_file *file = set->files.items[i];
            if ((get_position(file, "op") == POSITION_UNKNOWN) == (pass == 1)) {
                infer_from_rows(set, file, get_file_rows(set, i));
            }
        }
    }
    share_roles(set);
    result_set_mark_conditions(arena, set);
    if (set->rows.count > 0) {
        warn_of_differing_annotations(arena, set);
    }
}
