/* The Matrix Market reader: random matrices in random notations, number parsing, and errors. */
#include "fixture.h"
#include "sparse/formats/token.h"
#include "sparse/matrix/random.h"

#include <math.h>
#include <setjmp.h>

#include <cmocka.h>

#define REAL "%%MatrixMarket matrix coordinate real general\n"

enum { SIDE = 90, SMALL_BLOCK = 160 };

/* A file, and the matrix that it means. */
typedef struct sample {
    random_stream random;
    FILE *text;
    const char *newline;
    int32_t rows;
    int32_t cols;
    int32_t mirror;
    bool is_pattern;
    bool present[SIDE][SIDE];
    double values[SIDE][SIDE];
} sample;

static void write_value(sample *file, int32_t row, int32_t column) {
    const double value = (double)(random_next_below(&file->random, 2001) - 1000) / 8;
    char text[64];
    const int length = snprintf(text, sizeof text, "%+.9e", value);
    text[length - 4] = *PICK(&file->random, "e", "E", "d", "D");
    if (random_next_below(&file->random, 2)) {
        snprintf(text, sizeof text, "%g", value);
    }
    fprintf(file->text, "%s%s%s", file->is_pattern && row % 2 ? "" : text,
            PICK(&file->random, "", "", " ", " % note"), file->newline);
    file->present[row][column] = true;
    file->values[row][column] += value;
    if (file->mirror && row != column) {
        file->present[column][row] = true;
        file->values[column][row] += file->mirror * value;
    }
}

static void write_array(sample *file) {
    fprintf(file->text, "%d %d%s", file->rows, file->cols, file->newline);
    for (int32_t column = 0; column < file->cols; column++) {
        for (int32_t row = 0; row < file->rows; row++) {
            if (!file->mirror || row > column || (row == column && file->mirror > 0)) {
                write_value(file, row, column);
            }
        }
    }
}

static void write_coordinates(sample *file, int64_t count) {
    random_stream *random = &file->random;
    fprintf(file->text, " %d\t%d  %d%s", file->rows, file->cols, (int)count, file->newline);
    for (int64_t i = 0; i < count; i++) {
        const int32_t row = (int32_t)random_next_below(random, file->rows);
        const int32_t column =
            (int32_t)random_next_below(random, file->mirror ? row + 1 : file->cols);
        const char *before = PICK(random, "", "", "", "  ", "\n", "% note\n");
        const char *between = PICK(random, " ", " ", "\t", ".0 ");
        fprintf(file->text, "%s%d%s%d ", before, row + 1, between, column + 1);
        write_value(file, row, column);
    }
}

static void write_sample(sample *file, int64_t count) {
    static const char *const symmetries[] = {"skew-symmetric", "General", "SYMMETRIC"};
    random_stream *random = &file->random;
    file->newline = PICK(random, "\n", "\r\n");
    file->mirror = (int32_t)random_next_below(random, 3) - 1;
    file->rows = 1 + (int32_t)random_next_below(random, SIDE);
    file->cols = file->mirror ? file->rows : 1 + (int32_t)random_next_below(random, SIDE);
    const bool is_array = random_next_below(random, 6) == 0;
    file->is_pattern = !is_array && random_next_below(random, 4) == 0;
    fprintf(file->text, "%sMatrixMarket matrix %s %s %s%s%% A comment%s%s",
            PICK(random, "%%", "%", "  %%", "\xef\xbb\xbf%%"), is_array ? "array" : "coordinate",
            file->is_pattern ? "pattern" : "real", symmetries[file->mirror + 1], file->newline,
            file->newline, file->newline);
    if (is_array) {
        write_array(file);
    } else {
        write_coordinates(file, count);
    }
}

static void check_sample(const sample *file, const matrix *a) {
    assert_true(is_valid_matrix(a) && a->rows == file->rows && a->cols == file->cols);
    assert_int_equal(a->values == NULL, file->is_pattern);
    for (int32_t row = 0; row < a->rows; row++) {
        for (int32_t column = 0; column < a->cols; column++) {
            const int32_t position = find_entry(a, row, column);
            assert_int_equal(position >= 0, file->present[row][column]);
            assert_true(position < 0 || !a->values ||
                        a->values[position] == file->values[row][column]);
        }
    }
}

/* Small blocks end at every position in a line; the large files use several threads. */
static void test_random_files_round_trip(void **state) {
    (void)state;
    omp_set_num_threads(3);
    for (uint64_t seed = 0; seed < 150; seed++) {
        const bool is_large = seed % 50 == 0;
        char *bytes = NULL;
        size_t count = 0;
        sample *file = calloc(1, sizeof *file);
        file->random = random_create_stream(seed, STREAM_VALUES, 0);
        file->text = open_memstream(&bytes, &count);
        write_sample(file, is_large ? 70000 : random_next_below(&file->random, 400));
        fclose(file->text);

        matrix a;
        assay_reason reason = {{0}};
        read_bytes(bytes, count - seed % 2, is_large ? 1 << 19 : SMALL_BLOCK + seed, &a, &reason);
        assert_string_equal(reason.text, "");
        check_sample(file, &a);
        matrix_free(&a);
        free(bytes);
        free(file);
    }
}

static void check_number(const char *text) {
    char line[64 + LINE_PADDING_BYTES] = {0};
    snprintf(line, sizeof line, "%s", text);
    double value = 0;
    const double expected = strtod(line, NULL);
    assert_ptr_equal(parse_number(line, &value), strchr(line, '\n'));
    assert_memory_equal(&value, &expected, sizeof value);
}

static void test_number_parsing_matches_strtod(void **state) {
    (void)state;
    static const char *const edge_cases[] = {".45\n",
                                             "-0\n",
                                             "+3.\n",
                                             "9007199254740993\n",
                                             "9007199254740992.9999\n",
                                             "1e23\n",
                                             "4.9e-324\n",
                                             "2.2250738585072011e-308\n",
                                             "1.7976931348623157e308\n",
                                             "0.000000000000000000000000000000000012345\n",
                                             "18446744073709551616\n",
                                             "1e-99999999999999999999\n"};
    for (size_t i = 0; i < sizeof edge_cases / sizeof *edge_cases; i++) {
        check_number(edge_cases[i]);
    }
    random_stream random = {1};
    for (int32_t trial = 0; trial < 100000; trial++) {
        const int exponent =
            (int)(trial % 2 ? random_next_below(&random, 2000) - 1000 : trial % 80 - 40);
        const double value = ldexp(word_to_unit(random_next_word(&random)), exponent);
        const long double midpoint = ((long double)value + nextafter(value, INFINITY)) / 2;
        char line[64];
        snprintf(line, sizeof line, "%.*Lg\n", 1 + (int)random_next_below(&random, 21), midpoint);
        check_number(line);
    }
}

static void expect_read_status(const char *text, size_t block_bytes, assay_status status,
                               const char *expected) {
    matrix a;
    assay_reason reason = {{0}};
    const assay_status actual = read_bytes(text, strlen(text), block_bytes, &a, &reason);
    matrix_free(&a);
    if (actual != status || !strstr(reason.text, expected)) {
        fail_msg("expected '%s', got %d '%s'", expected, actual, reason.text);
    }
}

static void test_errors_name_line_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", ":1: the file is empty"},
        {"3 3 1\n1 1 1\n", ":1: not a Matrix Market file"},
        {"\xff\xfe%", ": the file is UTF-16"},
        {"%%MatrixMarket matrix coordinate real general\r1 1 0\r", ":1: lines end in a carriage"},
        {"%%MatrixMarket vector coordinate real general\n", ":1: the banner's object is 'vector'"},
        {"%%MatrixMarket\xc2\xa0matrix\n", ":1: the banner's object is '\\xc2\\xa0matrix'"},
        {"%%MatrixMarket matrix coordinate real\n", ":1: the banner lacks its symmetry"},
        {"%%MatrixMarket matrix array pattern general\n", ":1: a pattern needs"},
        {"%%MatrixMarket matrix array real symmetric\n2 3\n", ":2: a symmetric matrix must be"},
        {"%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 2 5\n2 1 5\n", "count twice"},
        {"%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2 5 6\n",
         ":3: unexpected '6'"},
        {REAL "% only a comment\n", ":2: the file ends before its size line"},
        {REAL "3 3\n", ":2: the number of entries is missing"},
        {REAL "3 -3 1\n", ":2: the number of columns must be a non-negative integer"},
        {REAL "3 3 1 1\n", ":2: unexpected '1'"},
        {REAL "3 3 2\n1 1 1\n", ":3: the file ends after 1 of its 2 entries"},
        {REAL "3 3 2\n1 1 1\n2 2", ":4: the value is missing"},
        {REAL "3 3 1\n1 1 1\n\n2 2 2\n3 3 x\n", ":5: more entries than the 1"},
        {REAL "3 2 1\n1 3 1\n", ":3: the column index 3 is out of range 1..2"},
        {REAL "3 3 1\n0 1 1\n", ":3: the row index 0 is out of range 1..3 (indices are 1-based)"},
        {REAL "3 3 1\n18446744073709551617 1 1\n", ":3: the row index 18446744073709551617 is out"},
        {REAL "3 3 1\n1.5 1 1\n", ":3: the row index 1.5 is not an integer"},
        {REAL "3 3 1\n1 1 0,5\n", ":3: the value '0,5' is not a number: use a decimal point"},
        {REAL "3 3 1\n1 1 1e\n", ":3: the value '1e' is not a number"},
        {REAL "3 3 1\n1 1 -.\n", ":3: the value '-.' is not a number"},
        {REAL "3 3 1\n1 1 \xe2\x88\x92"
              "1\n",
         ":3: the value '\\xe2\\x88\\x921' is not a number"},
        {REAL "3 3 1\n1 1 1e999\n", ":3: the value '1e999' is too large"},
        {REAL "3 3 1\n1 1 1 0\n", ":3: unexpected '0'"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        expect_read_status(cases[i][0], SMALL_BLOCK, ASSAY_ERROR, cases[i][1]);
    }
}

static void test_line_numbers_span_blocks(void **state) {
    (void)state;
    char text[4096] = REAL "9 9 500\n";
    for (int32_t line = 3; line < 300; line++) {
        const size_t used = strlen(text);
        char expected[64];
        snprintf(expected, sizeof expected, ":%d: the value 'x'", line);
        snprintf(text + used, sizeof text - used, "1 1 x\n1 1 y\n");
        expect_read_status(text, SMALL_BLOCK, ASSAY_ERROR, expected);
        snprintf(text + used, sizeof text - used, "%s", line % 7 ? "1 2 3\r\n" : "\n");
    }
}

static void test_errors_name_the_exceeded_limit(void **state) {
    (void)state;
    expect_read_status(REAL "9 9 1000000000000\n", SMALL_BLOCK, ASSAY_SKIP,
                       ":2: 1000000000000 entries");
    expect_read_status(REAL "2147483648 1 0\n", SMALL_BLOCK, ASSAY_SKIP, ":2: 2147483648 rows");
    expect_read_status(REAL "9 9 2000000000\n", SMALL_BLOCK, ASSAY_SKIP, ":2: needs");
    expect_read_status(REAL "% This comment is longer than a block of fifty bytes.\n", 50,
                       ASSAY_ERROR, ":2: no line feed within the limit of 50 bytes");
}

static void test_valid_but_unusable_matrices_are_skipped(void **state) {
    (void)state;
    expect_read_status("%%MatrixMarket matrix coordinate complex general\n", SMALL_BLOCK,
                       ASSAY_SKIP, ":1: complex matrices");
    expect_read_status(REAL "3 3 1\n1 1 -Inf\n", SMALL_BLOCK, ASSAY_SKIP,
                       ":3: the value '-Inf' is not finite");
}

/* Each block size puts the last line at another position in its block. */
static void test_truncated_last_value_is_detected_in_fixed_width_files(void **state) {
    (void)state;
    char text[512] = REAL "9 9 9\r\n";
    for (int32_t row = 1; row <= 9; row++) {
        const size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%d 1 %.6e\r\n", row, (row - 4.5) / 1000);
    }
    for (size_t block_bytes = 64; block_bytes < 128; block_bytes++) {
        for (size_t removed = 0; removed <= strlen(".500000e-03\r\n"); removed++) {
            matrix a;
            assay_reason reason = {{0}};
            const assay_status status =
                read_bytes(text, strlen(text) - removed, block_bytes, &a, &reason);
            assert_int_equal(status, removed <= strlen("\r\n") ? ASSAY_OK : ASSAY_ERROR);
            assert_true(status == ASSAY_OK ? a.values[8] == 4.5e-3
                                           : strstr(reason.text, ":11: ") != NULL);
            matrix_free(&a);
        }
    }
    /* A line feed after a shorter last value shows that it is complete. */
    snprintf(strrchr(text, ' '), sizeof " 4.5\n", " 4.5\n");
    expect_read_status(text, SMALL_BLOCK, ASSAY_OK, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_files_round_trip),
        cmocka_unit_test(test_truncated_last_value_is_detected_in_fixed_width_files),
        cmocka_unit_test(test_number_parsing_matches_strtod),
        cmocka_unit_test(test_errors_name_line_and_cause),
        cmocka_unit_test(test_valid_but_unusable_matrices_are_skipped),
        cmocka_unit_test(test_line_numbers_span_blocks),
        cmocka_unit_test(test_errors_name_the_exceeded_limit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
