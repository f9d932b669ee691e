/* The inputs that the sparse operations generate themselves must differ for every timed_input_id,
 * whatever the round, and keep the case's number of non-zeros. */
#include "fixture.h"
#include "sparse/matrix/generators.h"
#include "sparse/ops/operations.h"

#include <setjmp.h>

#include <cmocka.h>

enum { MAX_BUFFER_COUNT = 4, BUFFER_BYTES = 16 << 10, INPUT_COUNT = 60 };

/* A case, and the part of the harness that `prepare` and `generate` use. */
typedef struct test_case {
    assay_problem problem; /* First, so that the services can cast it to the case. */
    int32_t buffer_count;
    const char *names[MAX_BUFFER_COUNT];
    double buffers[MAX_BUFFER_COUNT][BUFFER_BYTES / sizeof(double)];
} test_case;

/* The generator `uniform(rows=24, per_row=6)`, which has fewer rotations than INPUT_COUNT. */
static const assay_value *get_parameter(const assay_problem *problem, const char *name) {
    (void)problem;
    static const double arguments[] = {24, 6, 24};
    static assay_value generator_call = {.text = "uniform", .arguments = arguments};
    static const assay_value unset = {0};
    static const assay_value other = {.text = "f64", .integer = 1000, .real = 0.25};
    while (strcmp(matrix_generators[generator_call.choice].name, generator_call.text) != 0) {
        generator_call.choice++;
    }
    if (strcmp(name, "matrix") == 0) {
        return &generator_call;
    }
    return strcmp(name, "min_nnz") == 0 ? &unset : &other;
}

static void declare_buffer(assay_problem *problem, const char *name, const void *field,
                           assay_type type, int64_t count, uint32_t usage) {
    (void)field, (void)usage;
    test_case *fixture = (test_case *)problem;
    assert_true(count * assay_type_size(type) <= BUFFER_BYTES);
    assert_true(fixture->buffer_count < MAX_BUFFER_COUNT);
    fixture->names[fixture->buffer_count++] = name;
}

static void *get_input(const assay_problem *problem, const char *name) {
    test_case *fixture = (test_case *)problem;
    int32_t index = 0;
    while (strcmp(fixture->names[index], name) != 0) {
        index++;
    }
    return fixture->buffers[index];
}

static void ignore_fact(assay_problem *problem, const char *name, double value) {
    (void)problem, (void)name, (void)value;
}

static void *cached_matrix;

static void *recall_matrix(const char *key) {
    (void)key;
    return cached_matrix;
}

static void remember_matrix(const char *key, void *value, void (*release)(void *)) {
    (void)key, (void)release;
    cached_matrix = value;
}

static void set_memory(void *to, uint8_t value, size_t bytes) {
    memset(to, value, bytes);
}

static int32_t count_nonzeros(const double *elements) {
    int32_t count = 0;
    for (size_t i = 0; i < BUFFER_BYTES / sizeof *elements; i++) {
        count += elements[i] != 0;
    }
    return count;
}

/* `name` is an input that must differ. Unless it holds indices, its non-zeros are counted. */
static void check_inputs(prepare_function *prepare, generate_function *generate, const char *name,
                         bool has_indices) {
    static const assay_services services = {
        .recall = recall_matrix, .remember = remember_matrix, .set_bytes = set_memory};
    static const assay_problem_services harness = {.parameter = get_parameter,
                                                   .declare = declare_buffer,
                                                   .fact = ignore_fact,
                                                   .require = require_within_limit,
                                                   .input = get_input};
    uint64_t args[16] = {0};
    matrix_operand state = {0};
    test_case *fixture = test_calloc(1, sizeof *fixture);
    char *history = test_malloc((size_t)INPUT_COUNT * BUFFER_BYTES);
    fixture->problem = (assay_problem){
        .args = args, .state = &state, .seed = 1, .services = &services, .harness = &harness};
    assert_int_equal(prepare(&fixture->problem, NULL), ASSAY_OK);
    const double *input = get_input(&fixture->problem, name);
    for (size_t id = 1; id <= INPUT_COUNT; id++) {
        fixture->problem.round = ASSAY_ROUND_CHANGED + 1 + (int32_t)(id % 2);
        fixture->problem.timed_input_id = id;
        generate(&fixture->problem);
        assert_true(has_indices || count_nonzeros(input) == state.a->nnz);
        for (size_t earlier = 1; earlier < id; earlier++) {
            assert_true(memcmp(history + (earlier - 1) * BUFFER_BYTES, (const char *)input,
                               BUFFER_BYTES) != 0);
        }
        memcpy(history + (id - 1) * BUFFER_BYTES, input, BUFFER_BYTES);
    }
    test_free(history);
    test_free(fixture);
}

static void test_conversion_inputs_never_repeat(void **state) {
    (void)state;
    check_inputs(dense_nnz_prepare, dense_nnz_generate, "dense", false);
    check_inputs(dense2csr_prepare, dense2csr_generate, "dense", false);
    check_inputs(csr2dense_prepare, csr2dense_generate, "values", false);
    check_inputs(csr2coo_prepare, csr2coo_generate, "offsets", true);
}

static void test_vector_indices_never_repeat(void **state) {
    (void)state;
    check_inputs(doti_prepare, doti_generate, "indices", true);
    check_inputs(roti_prepare, roti_generate, "indices", true);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_conversion_inputs_never_repeat),
                                       cmocka_unit_test(test_vector_indices_never_repeat)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
