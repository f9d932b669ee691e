/* Properties of the generators of lengths, and of the offsets that each round gets from them. */
#include "common/shuffle.h"
#include "measure/random.h"
#include "segmented/input/lengths.h"
#include "segmented/input/segments.h"

#include <math.h>
#include <omp.h>
#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

/* One case, with as much of a harness around it as the generators use. */
typedef struct test_case {
    assay_problem problem; /* First, so that the services can find the rest. */
    assay_value lengths;
    assay_value items;
    assay_reason reason;
    segments_state state;
    assay_segments in;
    int32_t *offsets;
} test_case;

static const assay_value *get_parameter(const assay_problem *problem, const char *name) {
    static const assay_value dtype = {.text = "f32"};
    const test_case *fixture = (const test_case *)problem;
    if (strcmp(name, "dtype") == 0) {
        return &dtype;
    }
    return strcmp(name, "items") == 0 ? &fixture->items : &fixture->lengths;
}

static void declare_buffer(assay_problem *problem, const char *name, const void *field,
                           assay_type type, int64_t count, uint32_t usage) {
    (void)field, (void)type, (void)usage;
    if (strcmp(name, "offsets") == 0) {
        ((test_case *)problem)->offsets = malloc(count * sizeof(int32_t));
    }
}

static void check_fact(assay_problem *problem, const char *name, double value) {
    assert_string_equal(name, "segments");
    assert_true(value == ((test_case *)problem)->in.segments);
}

static assay_status require_memory(assay_problem *problem, double bytes) {
    return bytes < 1e9 ? ASSAY_OK : assay_skip(problem->reason, "too large");
}

static void *get_input(const assay_problem *problem, const char *name) {
    assert_string_equal(name, "offsets");
    return ((const test_case *)problem)->offsets;
}

static void copy_memory(void *to, const void *from, size_t bytes) {
    memcpy(to, from, bytes);
}

static assay_status try_generate(test_case *fixture, int32_t generator, const double arguments[3],
                                 int64_t items, uint64_t seed) {
    static const assay_services services = {.random_words = generate_random_words,
                                            .copy_bytes = copy_memory};
    static const assay_problem_services harness = {.parameter = get_parameter,
                                                   .declare = declare_buffer,
                                                   .fact = check_fact,
                                                   .require = require_memory,
                                                   .input = get_input};
    *fixture = (test_case){
        .problem = {.state = &fixture->state,
                    .seed = seed,
                    .round = ASSAY_ROUND_TIMED,
                    .reason = &fixture->reason,
                    .services = &services,
                    .harness = &harness},
        .lengths = {.text = "it", .choice = generator, .arguments = arguments, .argument_count = 3},
        .items = {.integer = items}};
    return segments_prepare(&fixture->problem, &fixture->in, 0);
}

static void generate_offsets(test_case *fixture, int32_t generator, const double arguments[3],
                             int64_t items, uint64_t seed) {
    assert_int_equal(try_generate(fixture, generator, arguments, items, seed), ASSAY_OK);
    segments_generate(&fixture->problem);
}

static void free_case(test_case *fixture) {
    segments_release(&fixture->problem);
    free(fixture->offsets);
}

/* The fraction of segments whose length is in min_length..max_length. */
static double get_fraction_in_range(const test_case *fixture, int32_t min_length,
                                    int32_t max_length) {
    int32_t count = 0;
    for (int32_t i = 0; i < fixture->in.segments; i++) {
        const int32_t length = fixture->offsets[i + 1] - fixture->offsets[i];
        count += length >= min_length && length <= max_length;
    }
    return fixture->in.segments == 0 ? 1 : (double)count / fixture->in.segments;
}

static bool are_offsets_equal(const test_case *fixture, const segments_state *other) {
    return fixture->in.segments == other->segments &&
           memcmp(fixture->offsets, other->offsets, other->segments * sizeof(int32_t)) == 0;
}

static void test_offsets_cover_the_items_in_every_round(void **state) {
    (void)state;
    unsigned short seed[3] = {4, 5, 6};
    for (int32_t trial = 0; trial < 300; trial++) {
        const int32_t generator = trial % (LENGTHS_HOLLOW + 1);
        const int64_t items = nrand48(seed) % (1 << (trial % 19));
        const double size = (double)(1 + nrand48(seed) % (1 << (trial % 13)));
        const double arguments[][3] = {[LENGTHS_FIXED] = {size},
                                       [LENGTHS_EQUAL] = {size},
                                       [LENGTHS_UNIFORM] = {size},
                                       [LENGTHS_PARETO] = {0.01 + 2 * erand48(seed), 1, size},
                                       [LENGTHS_LOGNORMAL] = {log(size) - 3, 9 * erand48(seed)},
                                       [LENGTHS_HOLLOW] = {size, trial, erand48(seed)}};
        test_case fixture;
        generate_offsets(&fixture, generator, arguments[generator], items, trial);
        const int32_t min_length =
            generator == LENGTHS_EQUAL || generator == LENGTHS_HOLLOW ? 0 : 1;
        for (int32_t round = ASSAY_ROUND_EXACT; round <= ASSAY_ROUND_CHANGED; round++) {
            fixture.problem.round = round;
            segments_generate(&fixture.problem);
            assert_int_equal(fixture.offsets[0], 0);
            assert_int_equal(fixture.offsets[fixture.in.segments], items);
            assert_true(get_fraction_in_range(&fixture, min_length, INT32_MAX) == 1);
        }
        free_case(&fixture);
    }
}

static void test_distributions_match_their_definitions(void **state) {
    (void)state;
    test_case fixture;
    generate_offsets(&fixture, LENGTHS_UNIFORM, (double[3]){4}, 1000000, 1);
    assert_true(get_fraction_in_range(&fixture, 1, 7) == 1);
    for (int32_t length = 1; length <= 7; length++) {
        assert_true(fabs(get_fraction_in_range(&fixture, length, length) - 1.0 / 7) < 0.005);
    }
    free_case(&fixture);
    generate_offsets(&fixture, LENGTHS_PARETO, (double[3]){1.1, 2, 500}, 2000000, 1);
    assert_true(get_fraction_in_range(&fixture, 2, 500) > 0.9999 &&
                get_fraction_in_range(&fixture, 1, 500) == 1);
    assert_true(fabs(get_fraction_in_range(&fixture, 20, 500) - pow(10, -1.1)) < 0.005);
    free_case(&fixture);
    generate_offsets(&fixture, LENGTHS_LOGNORMAL, (double[3]){log(50), log(2)}, 8000000, 1);
    assert_true(fabs(get_fraction_in_range(&fixture, 1, 50) - 0.5) < 0.01);
    assert_true(fabs(get_fraction_in_range(&fixture, 26, 100) - 0.6827) < 0.01);
    free_case(&fixture);
}

static void test_deterministic_generators(void **state) {
    (void)state;
    static const struct {
        double arguments[3];
        int32_t generator, items, segments, offsets[7];
    } cases[] = {{{4}, LENGTHS_FIXED, 10, 3, {0, 4, 8, 10}},
                 {{4}, LENGTHS_FIXED, 0, 0, {0}},
                 {{4}, LENGTHS_EQUAL, 10, 4, {0, 2, 5, 7, 10}},
                 {{1, 2, 0}, LENGTHS_HOLLOW, 2, 4, {0, 0, 0, 1, 2}},
                 {{1, 2, 1}, LENGTHS_HOLLOW, 2, 4, {0, 1, 2, 2, 2}},
                 {{4, 0, 6}, LENGTHS_LIST, 0, 3, {0, 4, 4, 10}},
                 {{1, 8, 3}, LENGTHS_RAMP, 0, 3, {0, 1, 5, 12}},
                 {{3}, LENGTHS_POWERS, 0, 6, {0, 0, 1, 3, 4, 6, 9}}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        test_case fixture;
        generate_offsets(&fixture, cases[i].generator, cases[i].arguments, cases[i].items, 1);
        assert_int_equal(fixture.in.segments, cases[i].segments);
        assert_memory_equal(fixture.offsets, cases[i].offsets,
                            (cases[i].segments + 1) * sizeof(int32_t));
        free_case(&fixture);
    }
}

static void test_output_depends_on_seed_but_not_thread_count(void **state) {
    (void)state;
    test_case fixture[3];
    for (int32_t i = 0; i < 3; i++) {
        omp_set_num_threads(i == 0 ? 1 : 3);
        generate_offsets(&fixture[i], LENGTHS_UNIFORM, (double[3]){3}, 500000, i / 2);
    }
    assert_true(are_offsets_equal(&fixture[0], &fixture[1].state));
    assert_false(are_offsets_equal(&fixture[0], &fixture[2].state));
    for (int32_t i = 0; i < 3; i++) {
        free_case(&fixture[i]);
    }
}

static void test_changed_round_moves_boundaries(void **state) {
    (void)state;
    for (int32_t generator = LENGTHS_FIXED; generator <= LENGTHS_UNIFORM; generator++) {
        test_case fixture;
        generate_offsets(&fixture, generator, (double[3]){8}, 1024, 1);
        assert_true(are_offsets_equal(&fixture, &fixture.state));
        fixture.problem.round = ASSAY_ROUND_CHANGED;
        segments_generate(&fixture.problem);
        assert_false(are_offsets_equal(&fixture, &fixture.state));
        free_case(&fixture);
    }
}

static int compare_lengths(const void *left, const void *right) {
    return *(const int32_t *)left - *(const int32_t *)right;
}

/* Writes the sorted lengths of the `count` segments at `offsets`. */
static void sort_lengths(const int32_t *offsets, int32_t count, int32_t *lengths) {
    for (int32_t i = 0; i < count; i++) {
        lengths[i] = offsets[i + 1] - offsets[i];
    }
    qsort(lengths, count, sizeof *lengths, compare_lengths);
}

/* The larger case is shuffled in parallel. */
static void test_timed_inputs_permute_lengths_within_windows(void **state) {
    (void)state;
    for (int32_t items = 100; items <= 300000; items *= 3000) {
        test_case fixture;
        generate_offsets(&fixture, LENGTHS_UNIFORM, (double[3]){4}, items, 1);
        segments_state previous = fixture.state;
        const size_t bytes = (previous.segments + 1) * sizeof(int32_t);
        previous.offsets = malloc(bytes);
        fixture.problem.round = ASSAY_ROUND_CHANGED + 2;
        for (uint64_t id = 1; id <= 3; id++) {
            memcpy(previous.offsets, fixture.offsets, bytes);
            fixture.problem.timed_input_id = id;
            segments_generate(&fixture.problem);
            assert_false(are_offsets_equal(&fixture, &previous));
            for (int32_t first = 0; first < previous.segments; first += SHUFFLE_WINDOW) {
                const int32_t count = (int32_t)fmin(previous.segments - first, SHUFFLE_WINDOW);
                int32_t expected[SHUFFLE_WINDOW];
                int32_t actual[SHUFFLE_WINDOW];
                sort_lengths(fixture.state.offsets + first, count, expected);
                sort_lengths(fixture.offsets + first, count, actual);
                assert_memory_equal(actual, expected, count * sizeof *actual);
            }
        }
        free(previous.offsets);
        free_case(&fixture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_offsets_cover_the_items_in_every_round),
        cmocka_unit_test(test_distributions_match_their_definitions),
        cmocka_unit_test(test_deterministic_generators),
        cmocka_unit_test(test_timed_inputs_permute_lengths_within_windows),
        cmocka_unit_test(test_changed_round_moves_boundaries),
        cmocka_unit_test(test_output_depends_on_seed_but_not_thread_count)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
