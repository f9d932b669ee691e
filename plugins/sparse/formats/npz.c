#include "sparse/formats/npz.h"

#include "sparse/formats/compressed.h"
#include "sparse/formats/entries.h"
#include "sparse/formats/npy.h"
#include "sparse/formats/token.h"
#include "sparse/matrix/partition.h"
#include "sparse/matrix/sort.h"

#include <stdlib.h>

typedef enum array_id {
    FORMAT,
    SHAPE,
    DATA,
    INDICES,
    INDPTR,
    ROW,
    COL,
    OFFSETS,
    ARRAY_COUNT
} array_id;

static const char *const member_names[ARRAY_COUNT] = {"format.npy",  "shape.npy",  "data.npy",
                                                      "indices.npy", "indptr.npy", "row.npy",
                                                      "col.npy",     "offsets.npy"};

enum { ANY_COUNT = -1 };

typedef struct npz_reader {
    assay_problem *problem;
    npy_array arrays[ARRAY_COUNT];
    int32_t rows;
    int32_t cols;
    entry_list entries;
} npz_reader;

static array_id find_array_id(const char *path) {
    array_id id = 0;
    while (id < ARRAY_COUNT && strcmp(path, member_names[id]) != 0) {
        id++;
    }
    return id;
}

bool is_npz_member(const char *path) {
    return find_array_id(path) < ARRAY_COUNT;
}

static assay_status read_array(npz_reader *reader, matrix_source *source, array_id id) {
    assay_reason *reason = reader->problem->reason;
    if (reader->arrays[id].elements) {
        return assay_fail(reason, "the archive holds %s twice", member_names[id]);
    }
    const assay_type number_type = id == DATA ? ASSAY_F64 : ASSAY_I32;
    const assay_status status = read_npy(
        reader->problem, source, id == FORMAT ? ASSAY_U8 : number_type, &reader->arrays[id]);
    if (status != ASSAY_OK) {
        const assay_reason cause = *reason;
        assay_explain(reason, status, "%s: %s", member_names[id], cause.text);
    }
    return status;
}

/* Fails unless the array exists, with that many dimensions and elements. */
static assay_status require_array(const npz_reader *reader, array_id id, int32_t dimension_count,
                                  int64_t count) {
    const npy_array *array = &reader->arrays[id];
    assay_reason *reason = reader->problem->reason;
    if (!array->elements) {
        return assay_fail(reason,
                          "the NumPy archive lacks %s, so scipy.sparse.save_npz did not write it",
                          member_names[id]);
    }
    if (array->dimension_count != dimension_count) {
        return assay_fail(reason, "%s has %d dimensions, not %d", member_names[id],
                          array->dimension_count, dimension_count);
    }
    if (count != ANY_COUNT && array->count != count) {
        return assay_fail(reason, "%s has %lld elements, not %lld", member_names[id],
                          (long long)array->count, (long long)count);
    }
    return ASSAY_OK;
}

/* Transfers the ownership of an array's elements to the caller. */
static void *take_elements(npz_reader *reader, array_id id) {
    void *elements = reader->arrays[id].elements;
    reader->arrays[id].elements = NULL;
    return elements;
}

/* Checks `indptr` for `line_count` rows or columns, and `indices` against `limit`. */
static assay_status require_compressed(const npz_reader *reader, int32_t data_dimension_count,
                                       int32_t line_count, int32_t limit, const char *axis) {
    assay_reason *reason = reader->problem->reason;
    ASSAY_TRY(require_array(reader, DATA, data_dimension_count, ANY_COUNT));
    const int64_t count = reader->arrays[DATA].shape[0];
    ASSAY_TRY(require_array(reader, INDICES, 1, count));
    ASSAY_TRY(require_array(reader, INDPTR, 1, line_count + 1));
    ASSAY_TRY(validate_offsets(reader->arrays[INDPTR].elements, line_count, count, reason));
    return validate_indices(reader->arrays[INDICES].elements, count, limit, axis, reason);
}

static assay_status convert_csr(npz_reader *reader, matrix *result) {
    ASSAY_TRY(require_compressed(reader, 1, reader->rows, reader->cols, "column"));
    *result = (matrix){
        .rows = reader->rows, .cols = reader->cols, .nnz = (int32_t)reader->arrays[DATA].count};
    result->offsets = take_elements(reader, INDPTR);
    result->columns = take_elements(reader, INDICES);
    result->values = take_elements(reader, DATA);
    return matrix_canonicalize(reader->problem, result);
}

static assay_status list_csc_entries(npz_reader *reader) {
    entry_list *list = &reader->entries;
    ASSAY_TRY(require_compressed(reader, 1, reader->cols, reader->rows, "row"));
    list->count = reader->arrays[DATA].count;
    list->rows = take_elements(reader, INDICES);
    list->values = take_elements(reader, DATA);
    ASSAY_TRY(require_large_buffer(reader->problem, &list->columns,
                                   (double)list->count * sizeof(int32_t)));
    expand_offsets(reader->arrays[INDPTR].elements, reader->cols, list->columns);
    return ASSAY_OK;
}

static assay_status list_coo_entries(npz_reader *reader) {
    entry_list *list = &reader->entries;
    ASSAY_TRY(require_array(reader, DATA, 1, ANY_COUNT));
    list->count = reader->arrays[DATA].count;
    ASSAY_TRY(require_array(reader, ROW, 1, list->count));
    ASSAY_TRY(require_array(reader, COL, 1, list->count));
    list->rows = take_elements(reader, ROW);
    list->columns = take_elements(reader, COL);
    list->values = take_elements(reader, DATA);
    assay_reason *reason = reader->problem->reason;
    ASSAY_TRY(validate_indices(list->rows, list->count, reader->rows, "row", reason));
    return validate_indices(list->columns, list->count, reader->cols, "column", reason);
}

/* data[i, j, k], or data[i, j] with k = 0. */
static double get_data_element(const npy_array *data, int64_t i, int64_t j, int64_t k) {
    const int64_t depth = data->dimension_count == MAX_DIMENSIONS ? data->shape[2] : 1;
    return ((const double *)data
                ->elements)[data->is_column_major ? (k * data->shape[1] + j) * data->shape[0] + i
                                                  : (i * data->shape[1] + j) * depth + k];
}

static assay_status allocate_entries(npz_reader *reader) {
    return entries_allocate(reader->problem, require_large_buffer, &(text_header){0},
                            (double)reader->arrays[DATA].count, &reader->entries);
}

static assay_status list_bsr_entries(npz_reader *reader) {
    const npy_array *data = &reader->arrays[DATA];
    ASSAY_TRY(require_array(reader, DATA, MAX_DIMENSIONS, ANY_COUNT));
    const int32_t height = (int32_t)data->shape[1];
    const int32_t width = (int32_t)data->shape[2];
    if (height == 0 || width == 0 || reader->rows % height != 0 || reader->cols % width != 0) {
        return assay_fail(reader->problem->reason,
                          "blocks of %d x %d do not tile a matrix of %d x %d", height, width,
                          reader->rows, reader->cols);
    }
    ASSAY_TRY(require_compressed(reader, MAX_DIMENSIONS, reader->rows / height,
                                 reader->cols / width, "block column"));
    ASSAY_TRY(allocate_entries(reader));
    const int32_t *offsets = reader->arrays[INDPTR].elements;
    const int32_t *block_columns = reader->arrays[INDICES].elements;
    for (int32_t block = 0, block_row = 0; block < data->shape[0]; block++) {
        block_row = find_entry_row(offsets, block_row, block);
        for (int32_t i = 0; i < height; i++) {
            for (int32_t j = 0; j < width; j++) {
                append_entry(&reader->entries, block_row * height + i,
                             block_columns[block] * width + j, get_data_element(data, block, i, j));
            }
        }
    }
    return ASSAY_OK;
}

/* Zeros are padding in this format, and SciPy's conversions drop them too. */
static assay_status list_dia_entries(npz_reader *reader) {
    const npy_array *data = &reader->arrays[DATA];
    ASSAY_TRY(require_array(reader, DATA, 2, ANY_COUNT));
    ASSAY_TRY(require_array(reader, OFFSETS, 1, data->shape[0]));
    ASSAY_TRY(allocate_entries(reader));
    const int32_t *offsets = reader->arrays[OFFSETS].elements;
    for (int64_t diagonal = 0; diagonal < data->shape[0]; diagonal++) {
        for (int32_t column = 0; column < data->shape[1] && column < reader->cols; column++) {
            const int64_t row = (int64_t)column - offsets[diagonal];
            const double value = get_data_element(data, diagonal, column, 0);
            if (row >= 0 && row < reader->rows && value != 0) {
                append_entry(&reader->entries, (int32_t)row, column, value);
            }
        }
    }
    return ASSAY_OK;
}

static assay_status read_shape(npz_reader *reader) {
    const npy_array *shape = &reader->arrays[SHAPE];
    assay_reason *reason = reader->problem->reason;
    ASSAY_TRY(require_array(reader, SHAPE, 1, ANY_COUNT));
    if (shape->count != 2) {
        return assay_skip(reason, "the sparse array has %lld dimensions, not 2",
                          (long long)shape->count);
    }
    reader->rows = ((const int32_t *)shape->elements)[0];
    reader->cols = ((const int32_t *)shape->elements)[1];
    if (reader->rows < 0 || reader->cols < 0) {
        return assay_fail(reason, "the shape %d x %d is negative", reader->rows, reader->cols);
    }
    return ASSAY_OK;
}

static assay_status convert_arrays(npz_reader *reader, matrix *result) {
    static const struct {
        const char *name;
        assay_status (*list_entries)(npz_reader *reader);
    } formats[] = {{"csc", list_csc_entries},
                   {"coo", list_coo_entries},
                   {"bsr", list_bsr_entries},
                   {"dia", list_dia_entries}};
    ASSAY_TRY(require_array(reader, FORMAT, 0, ANY_COUNT));
    ASSAY_TRY(read_shape(reader));
    const char *name = reader->arrays[FORMAT].elements;
    if (strcmp(name, "csr") == 0) {
        return convert_csr(reader, result);
    }
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (strcmp(name, formats[i].name) == 0) {
            ASSAY_TRY(formats[i].list_entries(reader));
            const text_header size = {.rows = reader->rows, .cols = reader->cols};
            return entries_assemble(reader->problem, &size, &reader->entries, result);
        }
    }
    return assay_fail(reader->problem->reason, "the format is '%s', not csr, csc, coo, bsr or dia",
                      format_name(name).text);
}

static assay_status read_matrix(npz_reader *reader, matrix_source *source, matrix *result) {
    while (source->name[0]) {
        if (is_npz_member(source->name)) {
            ASSAY_TRY(read_array(reader, source, find_array_id(source->name)));
        }
        ASSAY_TRY(source_next_member(source, reader->problem->reason));
    }
    return convert_arrays(reader, result);
}

assay_status read_npz(assay_problem *problem, matrix_source *source, matrix *result) {
    npz_reader reader = {problem};
    const assay_status status = read_matrix(&reader, source, result);
    for (int32_t id = 0; id < ARRAY_COUNT; id++) {
        free(reader.arrays[id].elements);
    }
    entries_free(&reader.entries);
    return status;
}
