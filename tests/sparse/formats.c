/* Edge lists, .smtx and .npz: random matrices in random notations, corruption, and errors. */
#include "fixture.h"
#include "sparse/matrix/random.h"

#include <math.h>
#include <setjmp.h>

#include <cmocka.h>

enum { MAX_SIDE = 24, MAX_ENTRIES = MAX_SIDE * MAX_SIDE, SMALL_BLOCK = 128, TRIAL_COUNT = 200 };

/* NaN marks the absence of an entry. Values are non-zero integers, so every dtype holds them. */
typedef struct dense_matrix {
    random_stream random;
    int32_t rows;
    int32_t cols;
    double values[MAX_SIDE][MAX_SIDE];
} dense_matrix;

static int32_t draw_below(dense_matrix *dense, int32_t limit) {
    return (int32_t)random_next_below(&dense->random, limit);
}

/* Entries come in full blocks of `block_size`. */
static dense_matrix create_dense(uint64_t seed, bool is_square, int32_t block_size) {
    dense_matrix dense = {random_create_stream(seed, STREAM_VALUES, 0)};
    dense.rows = block_size * (1 + draw_below(&dense, MAX_SIDE / block_size));
    dense.cols =
        is_square ? dense.rows : block_size * (1 + draw_below(&dense, MAX_SIDE / block_size));
    const int32_t density = draw_below(&dense, 5);
    for (int32_t i = 0; i < dense.rows * dense.cols; i++) {
        const int32_t row = i / dense.cols;
        const int32_t column = i % dense.cols;
        const int32_t block = row / block_size * MAX_SIDE + column / block_size;
        const bool is_entry = (int32_t)(splitmix_get_word(seed, block) % 8) < density;
        dense.values[row][column] = is_entry ? 2.0 * draw_below(&dense, 100) - 99 : NAN;
    }
    return dense;
}

static void expect_matrix(const dense_matrix *dense, bool has_values, const char *extension,
                          const memory_file *file) {
    matrix a;
    assay_reason reason = {{0}};
    read_named_bytes(extension, file->bytes, file->count, SMALL_BLOCK, &a, &reason);
    assert_string_equal(reason.text, "");
    assert_true(is_valid_matrix(&a) && a.rows == dense->rows && a.cols == dense->cols);
    assert_int_equal(a.values != NULL, has_values);
    for (int32_t i = 0; i < a.rows * a.cols; i++) {
        const double expected = dense->values[i / a.cols][i % a.cols];
        const int32_t position = find_entry(&a, i / a.cols, i % a.cols);
        assert_int_equal(position >= 0, !isnan(expected));
        assert_true(position < 0 || !a.values || a.values[position] == expected);
    }
    matrix_free(&a);
}

static void write_edge_list(dense_matrix *dense, int32_t field_count, FILE *text) {
    random_stream *random = &dense->random;
    const char *delimiter = PICK(random, " ", "\t", "   ", ",", ", ", ";");
    const char *quote = PICK(random, "", "", "\"");
    const char *newline = PICK(random, "\n", "\r\n", " # note\n");
    const int32_t base = draw_below(dense, 2);
    fputs(PICK(random, "", "\xef\xbb\xbf", "# Nodes: 5, edges: 7\n\n", "% asym\n% 1 2 3\n"), text);
    for (int32_t i = 0, count = draw_below(dense, 2) * field_count; i < count; i++) {
        fprintf(text, "%s%s%s%s", quote, (const char *[]){"source", "target", "weight", "time"}[i],
                quote, i + 1 < count ? delimiter : newline);
    }
    for (int32_t i = dense->rows * dense->cols - 1; i >= 0; i--) {
        const int32_t row = i % dense->rows;
        const int32_t column = i / dense->rows;
        const double fields[] = {row + base, column + base, dense->values[row][column], 1e9};
        for (int32_t j = 0; j < field_count && !isnan(fields[2]); j++) {
            fprintf(text, draw_below(dense, 4) ? "%s%g%s%s" : "%s%.3e%s%s", quote, fields[j], quote,
                    j + 1 < field_count ? delimiter : newline);
        }
        fputs(draw_below(dense, 50) ? "" : PICK(random, "\n", "# note\n"), text);
    }
}

static void test_edge_lists_round_trip(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TRIAL_COUNT; seed++) {
        dense_matrix dense = create_dense(seed, true, 1);
        dense.values[0][dense.cols - 1] = 1; /* Fixes the first and the last vertex. */
        const int32_t field_count = 2 + draw_below(&dense, 3);
        memory_file file = {0};
        FILE *text = open_memstream(&file.bytes, &file.count);
        write_edge_list(&dense, field_count, text);
        fclose(text);
        expect_matrix(&dense, field_count > 2, ".txt", &file);
        free(file.bytes);
    }
}

/* The arrays of a compressed format, as numbers of any type. */
typedef struct compressed_arrays {
    int32_t count; /* Of blocks. */
    int32_t line_count;
    double offsets[MAX_SIDE + 1];
    double lines[MAX_ENTRIES];
    double indices[MAX_ENTRIES];
    double values[MAX_ENTRIES];
} compressed_arrays;

/* Indices descend within each line. */
static compressed_arrays compress_dense(const dense_matrix *dense, bool by_column,
                                        int32_t block_size) {
    compressed_arrays arrays = {.line_count = (by_column ? dense->cols : dense->rows) / block_size};
    double *value = arrays.values;
    for (int32_t line = 0; line < arrays.line_count; arrays.offsets[++line] = arrays.count) {
        for (int32_t index = (by_column ? dense->rows : dense->cols) / block_size - 1; index >= 0;
             index--) {
            const int32_t row = (by_column ? index : line) * block_size;
            const int32_t column = (by_column ? line : index) * block_size;
            if (isnan(dense->values[row][column])) {
                continue;
            }
            arrays.lines[arrays.count] = line;
            arrays.indices[arrays.count++] = index;
            for (int32_t i = 0; i < block_size * block_size; i++) {
                *value++ = dense->values[row + i / block_size][column + i % block_size];
            }
        }
    }
    return arrays;
}

static void test_smtx_files_round_trip(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TRIAL_COUNT; seed++) {
        dense_matrix dense = create_dense(seed, false, 1);
        const compressed_arrays arrays = compress_dense(&dense, false, 1);
        const char *newline = PICK(&dense.random, "\n", " \n", "\r\n", "\n\n");
        const int width = seed % 10 ? 1 : 997; /* Numbers then straddle the reader's buffers. */
        memory_file file = {0};
        FILE *text = open_memstream(&file.bytes, &file.count);
        fprintf(text, "%d, %d, %d%s0", dense.rows, dense.cols, arrays.count, newline);
        for (int32_t row = 1; row <= dense.rows; row++) {
            fprintf(text, " %g", arrays.offsets[row]);
        }
        fputs(newline, text);
        for (int32_t i = 0; i < arrays.count; i++) {
            fprintf(text, "%s%0*.0f", i > 0 ? " " : "", width, arrays.indices[i]);
        }
        fputs(PICK(&dense.random, "", newline), text);
        fclose(text);
        expect_matrix(&dense, false, seed % 2 ? ".smtx" : "", &file);
        free(file.bytes);
    }
}

static void add_array(struct archive *zip, const char *name, const char *dtype, const char *shape,
                      const double *values, int32_t count) {
    enum { HEADER_BYTES = 128 };
    static char bytes[HEADER_BYTES + sizeof(double) * 2 * MAX_ENTRIES];
    const size_t size = strtoul(dtype + 2, NULL, 10);
    const assay_type float_type = size == 2 ? ASSAY_F16 : size == 4 ? ASSAY_F32 : ASSAY_F64;
    memset(bytes, ' ', HEADER_BYTES);
    memcpy(bytes, (const char[]){'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_BYTES - 10, 0}, 10);
    snprintf(bytes + 10, HEADER_BYTES - 10,
             "{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", dtype, shape);
    const size_t element_size = dtype[1] == 'S' ? 1 : size;
    for (size_t i = 0; i < (size_t)count; i++) {
        _Alignas(double) char element[sizeof(double)] = {0};
        assay_store(dtype[1] == 'f' ? float_type : ASSAY_I64, element, 0, values[i]);
        for (size_t j = 0; j < element_size; j++) {
            bytes[HEADER_BYTES + i * element_size + j] =
                element[dtype[0] == '>' ? element_size - 1 - j : j];
        }
    }
    add_zip_member(zip, name, bytes, HEADER_BYTES + element_size * count);
}

static void add_indices(struct archive *zip, dense_matrix *dense, const char *name,
                        const double *values, int32_t count) {
    char shape[32];
    snprintf(shape, sizeof shape, "%d,", count);
    add_array(zip, name, PICK(&dense->random, "<i4", "<i8", ">i4", "<i2"), shape, values, count);
}

/* Replaces the offsets and values by those of all diagonals. */
static void add_diagonals(struct archive *zip, dense_matrix *dense, const char *dtype) {
    const int32_t count = dense->rows + dense->cols - 1;
    double offsets[2 * MAX_SIDE] = {0};
    double values[2 * MAX_ENTRIES] = {0};
    for (int32_t i = 0; i < count * dense->cols; i++) {
        const int32_t offset = i / dense->cols + 1 - dense->rows;
        const int32_t row = i % dense->cols - offset;
        const double value =
            row >= 0 && row < dense->rows ? dense->values[row][i % dense->cols] : 7;
        offsets[i / dense->cols] = offset;
        values[i] = isnan(value) ? 0 : value;
    }
    char shape[32];
    snprintf(shape, sizeof shape, "%d, %d", count, dense->cols);
    add_indices(zip, dense, "offsets.npy", offsets, count);
    add_array(zip, "data.npy", dtype, shape, values, count * dense->cols);
}

static memory_file create_npz(dense_matrix *dense, const char *format, int32_t block_size,
                              const char *dtype) {
    memory_file file = {0};
    struct archive *zip = open_zip(&file, draw_below(dense, 2));
    const compressed_arrays arrays = compress_dense(dense, strcmp(format, "csc") == 0, block_size);
    const bool is_coo = strcmp(format, "coo") == 0;
    char shape[32];
    snprintf(shape, sizeof shape, block_size > 1 ? "%d, %d, %d" : "%d,", arrays.count, block_size,
             block_size);
    if (strcmp(format, "dia") == 0) {
        add_diagonals(zip, dense, dtype);
    } else {
        add_indices(zip, dense, is_coo ? "col.npy" : "indices.npy", arrays.indices, arrays.count);
        add_indices(zip, dense, is_coo ? "row.npy" : "indptr.npy",
                    is_coo ? arrays.lines : arrays.offsets,
                    is_coo ? arrays.count : arrays.line_count + 1);
        add_array(zip, "data.npy", dtype, shape, arrays.values,
                  arrays.count * block_size * block_size);
    }
    add_array(zip, "format.npy", "|S3", "", (double[]){format[0], format[1], format[2]}, 3);
    add_indices(zip, dense, "shape.npy", (double[]){dense->rows, dense->cols}, 2);
    archive_write_free(zip);
    return file;
}

static void test_npz_files_round_trip(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TRIAL_COUNT; seed++) {
        const char *format = (const char *[]){"bsr", "csr", "csc", "coo", "dia"}[seed % 5];
        const int32_t block_size = seed % 5 == 0 ? 2 + (int32_t)(seed % 2) : 1;
        dense_matrix dense = create_dense(seed, false, block_size);
        const char *dtype = PICK(&dense.random, "<f8", ">f8", "<f4", "<f2", "<i8", ">i2", "|i1");
        const memory_file file = create_npz(&dense, format, block_size, dtype);
        expect_matrix(&dense, true, ".npz", &file);
        free(file.bytes);
    }
}

/* A changed byte is either in a field that does not matter, or an error. */
static void test_corrupt_npz_never_gives_another_matrix(void **state) {
    (void)state;
    dense_matrix dense = {.rows = 2, .cols = 2, .values = {{3, NAN}, {5, 7}}};
    const memory_file file = create_npz(&dense, "csr", 1, "<f8");
    size_t failure_count = 0;
    for (size_t i = 0; i < file.count; i++) {
        matrix a;
        assay_reason reason;
        file.bytes[i] ^= 1;
        if (read_named_bytes(".npz", file.bytes, file.count, SMALL_BLOCK, &a, &reason) ==
            ASSAY_OK) {
            expect_matrix(&dense, true, ".npz", &file);
        } else {
            failure_count++;
        }
        matrix_free(&a);
        file.bytes[i] ^= 1;
    }
    assert_true(failure_count > file.count / 4);
    free(file.bytes);
}

static void expect_failure(const char *extension, memory_file file, assay_status status,
                           const char *expected) {
    matrix a;
    assay_reason reason = {{0}};
    const assay_status actual =
        read_named_bytes(extension, file.bytes, file.count, SMALL_BLOCK, &a, &reason);
    matrix_free(&a);
    if (actual != status || !strstr(reason.text, expected)) {
        fail_msg("expected '%s', got %d '%s'", expected, actual, reason.text);
    }
}

static void test_unusable_npz_files_name_the_cause(void **state) {
    (void)state;
    dense_matrix dense = {.rows = 1, .cols = 1, .values = {{INFINITY}}};
    memory_file file = create_npz(&dense, "csr", 1, "<f8");
    expect_failure(".npz", file, ASSAY_SKIP, "data.npy: element 0 is inf");
    free(file.bytes);
    dense.values[0][0] = 1;
    file = create_npz(&dense, "csr", 1, "<c8");
    expect_failure(".npz", file, ASSAY_SKIP, "complex");
    free(file.bytes);
    file = create_npz(&dense, "lil", 1, "<f8");
    expect_failure(".npz", file, ASSAY_ERROR, "'lil'");
    free(file.bytes);
}

static void test_text_errors_name_line_and_cause(void **state) {
    (void)state;
    static const struct {
        const char *extension;
        const char *text;
        const char *expected;
        bool is_skipped;
    } cases[] = {
        {".txt", "# only a comment\n", ":1: the file has no %%MatrixMarket banner and no edges"},
        {".txt", "1 2\n3\n", ":2: the line has 1 field,"},
        {".txt", "1 2\n2 3 4\n", ":2: the line has 3 fields"},
        {".txt", "1 2 3 4 5\n", ":1: the file has no %%MatrixMarket banner, and this line of 5"},
        {".txt", "1 2\n-1 2\n", ":2: the vertex -1 is not"},
        {".txt", "1 2\n1.5 2\n", ":2: the vertex 1.5 is not"},
        {".txt", "alice bob\ncarol dave\n", ":2: the vertex 'carol' is not a number"},
        {".txt", "1 2 0,5\n", ":1: the value '0,5'"},
        {".txt", "1 2\r2 3\r", ":1: lines end in a carriage"},
        {".txt", "1 3000000000\n", ":1: the vertex 3000000000 is too large", true},
        {".txt", "1 2 nan\n", ":1: the value 'nan' is not finite", true},
        {".txt", "9 9\n1 2\n2 3\n3 4\n4 5\n5 6\n6 7\n7 8\n8 9\n9 1\n", "first line"},
        {".csv", "1;2;0,5\n", ":1: the value '0,5'"},
        {".csv", "a,b,c\n1,2,0,5\n", ":2: the line has 4 fields"},
        {".csv", "1,2\n#N/A,3\n", ":2: the vertex '#N/A'"},
        {".csv", "1,,2\n", ":1: the vertex is missing"},
        {".csv", ",a,b\n0,1,2\n", ":1: the columns"},
        {".csv", "target,source\n1,2\n", ":1: the columns"},
        {".smtx", "2, 2\n", ":1: expected 3 sizes"},
        {".smtx", "1, 2, 3000000000\n", ":1: 3000000000 is too large", true},
        {".smtx", "2, 2, 1\n0 1\n0\n", ":2: expected 3 offsets"},
        {".smtx", "2, 2, 1\n0 2 1\n0\n", ":2: the offsets decrease"},
        {".smtx", "2, 2, 2\n0 1 1\n0 1\n", ":2: the offsets run from 0 to 1"},
        {".smtx", "2, 2, 2\n0 1 2\n0", ":3: expected 2 column indices"},
        {".smtx", "2, 2, 1\n0 1 1\n2\n", ":3: the column index 2"},
        {".smtx", "2, 2, 1\n0 1 1\n-1\n", ":3: unexpected '-'"},
        {".smtx", "2, 2, 1\n0 1 1\n1\n0.5\n", ":4: unexpected line"},
        {".mtx", "MATLAB 5.0 MAT-file", "is a MATLAB file"},
        {".mtx", "\n<!doctype html>\n", "is an HTML page"},
        {".bin", "\x93NUMPY\x01", "is a dense NumPy array"},
        {".bin", "\x01\x02\xfe", "is binary data"},
        {".rb", "title\n1 2 3\n", "is a Rutherford-Boeing"},
        {".graph", "2 1\n2\n1\n", "is a METIS graph"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        expect_failure(cases[i].extension,
                       (memory_file){(char *)cases[i].text, strlen(cases[i].text)},
                       cases[i].is_skipped ? ASSAY_SKIP : ASSAY_ERROR, cases[i].expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_edge_lists_round_trip),
        cmocka_unit_test(test_smtx_files_round_trip),
        cmocka_unit_test(test_npz_files_round_trip),
        cmocka_unit_test(test_corrupt_npz_never_gives_another_matrix),
        cmocka_unit_test(test_unusable_npz_files_name_the_cause),
        cmocka_unit_test(test_text_errors_name_line_and_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
