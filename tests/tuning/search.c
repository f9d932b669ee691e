/* The search, on times that are computed from the combination. */
#include "tuning/search.h"

#include "../harness/unit.h"

#include <math.h>

enum { VALUES_PER_AXIS = 10 };

static bool is_allowed(const void *divisor, size_t combination) {
    return combination % *(const size_t *)divisor == 0;
}

static space_search create_search(memory_arena *arena, size_t axis_count, size_t case_count,
                                  size_t divisor) {
    space_search search = {arena, .combination_count = 1, .case_count = case_count, .seed = 1};
    for (size_t a = 0; a < axis_count; a++, search.combination_count *= VALUES_PER_AXIS) {
        APPEND(arena, search.axes,
               (search_axis){VALUES_PER_AXIS, search.combination_count, true, 1});
    }
    search_init(&search, is_allowed, &divisor);
    return search;
}

/* Case c is fastest where every axis has the value 2 + 4 c. */
static void measure_batch(space_search *search, size_t count) {
    const index_list batch = search_propose(search, search->arena, count);
    for (size_t i = 0; i < batch.count; i++) {
        assert_true(is_untried(search, batch.items[i]));
        const size_t index = search_add_candidate(search, batch.items[i]);
        for (size_t c = 0; c < search->case_count; c++) {
            double seconds = 1;
            for (size_t a = 0; a < search->axes.count; a++) {
                const double value =
                    (double)get_value_index(&search->axes.items[a], batch.items[i]);
                seconds *= exp(0.04 * pow(value - 2 - 4 * (double)c, 2));
            }
            search->candidates.items[index].seconds[c] = seconds;
        }
    }
}

static size_t get_best_combination(const space_search *search, size_t objective) {
    const index_list best = list_best_candidates(search, search->arena, objective, 1, 0);
    return search->candidates.items[best.items[0]].combination;
}

static void test_it_finds_the_best_of_a_million(void **state) {
    (void)state;
    memory_arena arena = {0};
    space_search search = create_search(&arena, 6, 1, 1);
    while (search.candidates.count < 256 && get_best_seconds(&search, 0) > 1) {
        measure_batch(&search, 8);
    }
    assert_int_equal(get_best_combination(&search, 0), 222222);
    arena_free(&arena);
}

static void test_it_converges_on_each_case_and_on_their_mean(void **state) {
    (void)state;
    memory_arena arena = {0};
    space_search search = create_search(&arena, 3, 2, 2);
    while (!has_search_converged(&search) && search.untried_count > 0) {
        measure_batch(&search, 8);
    }
    assert_in_range(search.candidates.count, 1, 200);
    assert_int_equal(get_best_combination(&search, 0), 444);
    assert_int_equal(get_best_combination(&search, get_case_objective(&search, 0)), 222);
    assert_int_equal(get_best_combination(&search, get_case_objective(&search, 1)), 666);
    search.candidates.items[list_best_candidates(&search, &arena, 0, 1, 0).items[0]].is_rejected =
        true;
    assert_int_not_equal(get_best_combination(&search, 0), 444);
    arena_free(&arena);
}

static void test_it_proposes_each_combination_of_a_sparse_space_once(void **state) {
    (void)state;
    memory_arena arena = {0};
    space_search search = create_search(&arena, 5, 1, 4001);
    while (search.untried_count > 0) {
        measure_batch(&search, 4);
    }
    assert_int_equal(search.candidates.count, 25);
    assert_int_equal(search_propose(&search, &arena, 4).count, 0);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_it_finds_the_best_of_a_million),
        cmocka_unit_test(test_it_converges_on_each_case_and_on_their_mean),
        cmocka_unit_test(test_it_proposes_each_combination_of_a_sparse_space_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
