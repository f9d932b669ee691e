/* Properties of the matrix generators and of the matrices derived from them. */
#include "sparse/matrix/generators.h"
#include "fixture.h"
#include "sparse/matrix/derive.h"
#include "sparse/matrix/random.h"

#include <math.h>
#include <setjmp.h>

#include <cmocka.h>

typedef struct generator_spec {
    const char *name;
    double arguments[3];
} generator_spec;

static assay_status try_generate(generator_spec spec, uint64_t seed, matrix *result,
                                 assay_reason *reason) {
    int32_t choice = 0;
    while (strcmp(matrix_generators[choice].name, spec.name) != 0) {
        choice++;
    }
    assay_problem problem = create_problem(seed, reason);
    *result = (matrix){0};
    return matrix_generate(&problem, choice, spec.arguments, result);
}

static matrix generate_matrix(generator_spec spec, uint64_t seed) {
    matrix a;
    assay_reason reason;
    assert_int_equal(try_generate(spec, seed, &a, &reason), ASSAY_OK);
    assert_true(is_valid_matrix(&a));
    return a;
}

static int32_t get_row_length(const matrix *a, int32_t row) {
    return a->offsets[row + 1] - a->offsets[row];
}

/* Whether two nodes differ by at most one in each coordinate, and by at most `max_distance` in
 * total. */
static bool are_neighbours(int32_t first, int32_t second, int32_t side, int32_t max_distance) {
    for (int32_t axis = 0; axis < 3; axis++, first /= side, second /= side) {
        const int32_t distance = abs(first % side - second % side);
        max_distance -= distance > 1 ? 4 : distance;
    }
    return max_distance >= 0;
}

static void check_stencil(generator_spec spec, int32_t rows, int32_t unknowns,
                          int32_t max_distance) {
    matrix a = generate_matrix(spec, 1);
    assert_int_equal(a.rows, rows);
    assert_int_equal(a.cols, rows);
    for (int32_t row = 0; row < rows; row++) {
        for (int32_t column = 0; column < rows; column++) {
            assert_int_equal(find_entry(&a, row, column) >= 0,
                             are_neighbours(row / unknowns, column / unknowns,
                                            (int32_t)spec.arguments[0], max_distance));
        }
    }
    matrix_free(&a);
}

static void test_stencils_couple_exactly_the_neighbours(void **state) {
    (void)state;
    for (int32_t n = 1; n <= 5; n++) {
        check_stencil((generator_spec){"chain", {n}}, n, 1, 1);
        check_stencil((generator_spec){"stencil2d", {n}}, n * n, 1, 1);
        check_stencil((generator_spec){"stencil3d", {n, 1}}, n * n * n, 1, 3);
        check_stencil((generator_spec){"stencil3d", {n, 3}}, n * n * n * 3, 3, 3);
    }
}

static void test_random_rows_respect_length_and_band_limits(void **state) {
    (void)state;
    random_stream random = {7};
    for (int32_t trial = 0; trial < 200; trial++) {
        const double rows = (double)(1 + random_next_below(&random, 300));
        const double per_row = (double)(1 + random_next_below(&random, 60));
        const double third = (double)(1 + random_next_below(&random, trial % 3 ? 40 : 4000));
        const bool banded = trial % 2;
        matrix a = generate_matrix(
            (generator_spec){banded ? "banded" : "uniform", {rows, per_row, third}}, trial);
        assert_int_equal(a.cols, banded ? rows : third);
        for (int32_t row = 0; row < a.rows; row++) {
            assert_in_range(get_row_length(&a, row), 1, 2 * per_row - 1);
            assert_true(row >= a.cols || find_entry(&a, row, row) >= 0);
            assert_true(!banded || row - a.columns[a.offsets[row]] <= third);
            assert_true(!banded || a.columns[a.offsets[row + 1] - 1] - row <= third);
        }
        matrix_free(&a);
    }
}

/* Both ways of drawing a subset: few of many, and many of few. */
static void test_subsets_are_uniform(void **state) {
    (void)state;
    enum { WIDTH = 50, FORCED = 20, TRIALS = 20000 };
    for (int32_t count = 4; count <= 30; count += 26) {
        int32_t hits[WIDTH] = {0};
        int32_t members[WIDTH];
        for (int32_t trial = 0; trial < TRIALS; trial++) {
            assert_true(random_draw_subset(random_create_stream(1, STREAM_COLUMNS, trial),
                                           (range){0, WIDTH}, FORCED, count, members));
            for (int32_t i = 0; i < count; i++) {
                hits[members[i]]++;
            }
        }
        const double mean = TRIALS * (count - 1.0) / (WIDTH - 1);
        for (int32_t i = 0; i < WIDTH; i++) {
            assert_true(i == FORCED ? hits[i] == TRIALS : fabs(hits[i] - mean) < 5 * sqrt(mean));
        }
    }
}

static void test_row_lengths_have_the_specified_mean(void **state) {
    (void)state;
    matrix a = generate_matrix((generator_spec){"uniform", {20000, 8, NAN}}, 3);
    assert_int_equal(a.cols, 20000);
    assert_in_range(a.nnz, 157000, 163000);
    matrix_free(&a);
}

static int32_t find_longest_row(const matrix *a) {
    int32_t longest = 0;
    for (int32_t row = 0; row < a->rows; row++) {
        longest = get_row_length(a, row) > get_row_length(a, longest) ? row : longest;
    }
    return longest;
}

/* Against R-MAT as it is defined: each edge descends through the quadrants. */
static void test_rmat_matches_its_definition(void **state) {
    (void)state;
    enum { SCALE = 11, DEGREE = 32, SIDE = 1 << SCALE };
    bool *present = calloc((size_t)SIDE * SIDE, sizeof *present);
    random_stream random = {11};
    double entries = SIDE;
    double hub = 1;
    for (int32_t edge = 0; edge < SIDE * DEGREE; edge++) {
        int32_t row = 0;
        int32_t column = 0;
        for (int32_t level = 0; level < SCALE; level++) {
            const int64_t percent = random_next_below(&random, 100);
            row = 2 * row + (percent >= 76);
            column = 2 * column + (percent >= 95 || (percent >= 57 && percent < 76));
        }
        const bool is_new = row != column && !present[row * SIDE + column];
        present[row * SIDE + column] = true;
        entries += is_new;
        hub += is_new && row == 0;
    }
    free(present);

    matrix a = generate_matrix((generator_spec){"rmat", {SCALE, DEGREE}}, 5);
    const int32_t longest = find_longest_row(&a);
    assert_true(fabs(a.nnz / entries - 1) < 0.02);
    assert_true(fabs(get_row_length(&a, longest) / hub - 1) < 0.1);
    assert_int_not_equal(longest, 0);
    double hub_column = 0; /* Rows and columns are scrambled alike, so the hub is one vertex. */
    for (int32_t row = 0; row < SIDE; row++) {
        assert_true(find_entry(&a, row, row) >= 0);
        hub_column += find_entry(&a, row, longest) >= 0;
    }
    assert_true(fabs(hub_column / hub - 1) < 0.1);
    matrix_free(&a);
}

static void test_edge_case_shapes(void **state) {
    (void)state;
    matrix shapes[] = {generate_matrix((generator_spec){"spike", {101}}, 1),
                       generate_matrix((generator_spec){"full", {3, 7}}, 1),
                       generate_matrix((generator_spec){"empty", {5, NAN}}, 1),
                       generate_matrix((generator_spec){"rmat", {0, 4}}, 1),
                       generate_matrix((generator_spec){"patchy", {100, 4, 31}}, 1)};
    assert_int_equal(shapes[0].nnz, 201);
    assert_int_equal(get_row_length(&shapes[0], 50), 101);
    assert_int_equal(shapes[1].nnz, 21);
    assert_int_equal(shapes[2].nnz, 0);
    assert_int_equal(shapes[3].nnz, 1);
    const matrix *patchy = &shapes[4];
    assert_true(patchy->has_zeros && patchy->nnz > 100);
    assert_int_equal(get_row_length(patchy, 0) + get_row_length(patchy, 99), 0);
    assert_int_equal(patchy->offsets[25], patchy->offsets[50]);
    for (int32_t i = 0; i < patchy->nnz; i++) {
        assert_int_equal(patchy->columns[i] % 2, 1);
    }
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        matrix_free(&shapes[i]);
    }
}

static void test_output_depends_on_seed_but_not_thread_count(void **state) {
    (void)state;
    const generator_spec specs[] = {{"banded", {9000, 9, 50}},
                                    {"uniform", {70000, 2, NAN}},
                                    {"patchy", {30000, 6, NAN}},
                                    {"rmat", {13, 16}}};
    for (size_t i = 0; i < sizeof specs / sizeof *specs; i++) {
        omp_set_num_threads(1);
        matrix serial = generate_matrix(specs[i], 1);
        matrix reseeded = generate_matrix(specs[i], 2);
        omp_set_num_threads(3);
        matrix parallel = generate_matrix(specs[i], 1);
        assert_true(are_matrices_equal(&serial, &parallel));
        assert_false(are_matrices_equal(&serial, &reseeded));
        matrix_free(&serial);
        matrix_free(&reseeded);
        matrix_free(&parallel);
    }
}

static void test_oversized_matrices_are_skipped(void **state) {
    (void)state;
    const generator_spec specs[] = {{"stencil2d", {21000}},      {"stencil3d", {1e9, 1e9}},
                                    {"banded", {1e9, 24, 1000}}, {"uniform", {5, 1, 1e10}},
                                    {"rmat", {62, 16}},          {"full", {65536, 32768}}};
    for (size_t i = 0; i < sizeof specs / sizeof *specs; i++) {
        matrix a;
        assay_reason reason;
        assert_int_equal(try_generate(specs[i], 1, &a, &reason), ASSAY_SKIP);
        assert_non_null(strstr(reason.text, "32-bit"));
        assert_null(a.offsets);
    }
}

static void test_transpose_maps_to_source_entries(void **state) {
    (void)state;
    assay_reason reason;
    assay_problem problem = create_problem(1, &reason);
    matrix a = generate_matrix((generator_spec){"patchy", {30000, 6, 701}}, 1);
    matrix transposed;
    int32_t *sources = NULL;
    assert_int_equal(matrix_transpose(&problem, &a, &transposed, &sources), ASSAY_OK);
    assert_true(is_valid_matrix(&transposed) && transposed.rows == a.cols &&
                transposed.nnz == a.nnz);
    for (int32_t row = 0; row < transposed.rows; row++) {
        for (int32_t i = transposed.offsets[row]; i < transposed.offsets[row + 1]; i++) {
            assert_int_equal(sources[i], find_entry(&a, transposed.columns[i], row));
        }
    }
    free(sources);
    matrix_free(&transposed);
    matrix_free(&a);
}

static void test_triangle_has_its_entries_and_a_full_diagonal(void **state) {
    (void)state;
    assay_reason reason;
    assay_problem problem = create_problem(1, &reason);
    matrix a = generate_matrix((generator_spec){"patchy", {60, 9, NAN}}, 1);
    a.values = malloc(sizeof(double) * a.nnz);
    for (int32_t i = 0; i < a.nnz; i++) {
        a.values[i] = i;
    }
    for (int32_t lower = 0; lower < 2; lower++) {
        matrix triangle = {0};
        assert_int_equal(matrix_extract_triangle(&problem, &a, lower, &triangle), ASSAY_OK);
        assert_true(is_valid_matrix(&triangle));
        for (int32_t cell = 0; cell < a.rows * a.cols; cell++) {
            const int32_t row = cell / a.cols;
            const int32_t column = cell % a.cols;
            const int32_t position = find_entry(&triangle, row, column);
            const int32_t original = (column < row) == lower ? find_entry(&a, row, column) : -1;
            assert_true(row == column
                            ? position >= 0
                            : (position < 0 ? -1 : triangle.values[position]) == original);
        }
        matrix_free(&triangle);
    }
    matrix_free(&a);
}

static void test_repeated_matrix_is_block_diagonal(void **state) {
    (void)state;
    assay_reason reason;
    assay_problem problem = create_problem(1, &reason);
    matrix a = generate_matrix((generator_spec){"uniform", {11, 3, 7}}, 1);
    matrix repeated = {0};
    assert_int_equal(matrix_repeat(&problem, &a, 4 * a.nnz + 1, &repeated), ASSAY_OK);
    assert_true(is_valid_matrix(&repeated) && repeated.rows == 55 && repeated.cols == 35);
    assert_int_equal(repeated.nnz, 5 * a.nnz);
    for (int32_t row = 0; row < repeated.rows; row++) {
        assert_int_equal(get_row_length(&repeated, row), get_row_length(&a, row % 11));
    }
    for (int32_t i = 0; i < repeated.nnz; i++) {
        assert_int_equal(repeated.columns[i], a.columns[i % a.nnz] + i / a.nnz * 7);
    }
    matrix_free(&repeated);
    matrix_free(&a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_stencils_couple_exactly_the_neighbours),
        cmocka_unit_test(test_random_rows_respect_length_and_band_limits),
        cmocka_unit_test(test_subsets_are_uniform),
        cmocka_unit_test(test_row_lengths_have_the_specified_mean),
        cmocka_unit_test(test_rmat_matches_its_definition),
        cmocka_unit_test(test_edge_case_shapes),
        cmocka_unit_test(test_output_depends_on_seed_but_not_thread_count),
        cmocka_unit_test(test_oversized_matrices_are_skipped),
        cmocka_unit_test(test_transpose_maps_to_source_entries),
        cmocka_unit_test(test_triangle_has_its_entries_and_a_full_diagonal),
        cmocka_unit_test(test_repeated_matrix_is_block_diagonal)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
