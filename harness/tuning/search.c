#include "tuning/search.h"

#include "measure/random.h"

#include <limits.h>
#include <math.h>

enum {
    MIN_RANDOM_CANDIDATES = 8,
    MAX_TRAINING_POINTS = 160, /* The surrogate's cost is cubic in it. */
    MAX_POOL_SIZE = 1024,
    MAX_RANDOM_DRAWS = 64,
    PARENT_COUNT = 4,
    MAX_CANDIDATES_WITHOUT_TIME = 500
};

/* A smaller improvement is within the noise of screening. */
static const double min_improvement = 1.02;

/* In units of the square root of the space's size, within these limits: how many candidates a
 * search tries at least, and how many of the last must have brought no improvement. */
static const double min_tried_units = 5;
static const double min_stalled_units = 1.5;
static const double min_unit = 12;
static const double max_unit = 250;

bool is_untried(const space_search *search, size_t combination) {
    return combination < search->combination_count &&
           search->untried_bits[combination / CHAR_BIT] & 1U << combination % CHAR_BIT;
}

static void flip_bit(const space_search *search, size_t combination) {
    search->untried_bits[combination / CHAR_BIT] ^= (uint8_t)(1U << combination % CHAR_BIT);
}

void search_init(space_search *search, bool (*is_allowed)(const void *context, size_t combination),
                 const void *context) {
    search->untried_bits =
        arena_allocate(search->arena, search->combination_count / CHAR_BIT + 1, 1);
    for (size_t combination = 0; combination < search->combination_count; combination++) {
        if (is_allowed(context, combination)) {
            flip_bit(search, combination);
            search->untried_count++;
        }
    }
}

size_t search_add_candidate(space_search *search, size_t combination) {
    double *seconds = arena_allocate(search->arena, search->case_count, sizeof *seconds);
    for (size_t c = 0; c < search->case_count; c++) {
        seconds[c] = INFINITY;
    }
    flip_bit(search, combination);
    search->untried_count--;
    APPEND(search->arena, search->candidates, (search_candidate){combination, seconds});
    return search->candidates.count - 1;
}

double get_best_seconds(const space_search *search, size_t case_number) {
    double best = INFINITY;
    for (size_t i = 0; i < search->candidates.count; i++) {
        const search_candidate *candidate = &search->candidates.items[i];
        best = candidate->is_rejected ? best : fmin(best, candidate->seconds[case_number]);
    }
    return best;
}

/* One for each candidate. The mean omits the cases in which no candidate has a time. */
static double *compute_scores(const space_search *search, memory_arena *arena, size_t objective) {
    const size_t count = search->candidates.count;
    double *scores = arena_allocate(arena, count, sizeof *scores);
    const size_t end = objective > 0 ? objective : search->case_count;
    size_t timed_case_count = 0;
    for (size_t c = objective > 0 ? objective - 1 : 0; c < end; c++) {
        const double best = get_best_seconds(search, c);
        timed_case_count += isfinite(best) != 0;
        for (size_t i = 0; isfinite(best) && i < count; i++) {
            scores[i] += log(best / search->candidates.items[i].seconds[c]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const bool has_score = timed_case_count > 0 && !search->candidates.items[i].is_rejected;
        scores[i] = has_score ? exp(scores[i] / (double)timed_case_count) : 0;
    }
    return scores;
}

index_list list_best_candidates(const space_search *search, memory_arena *arena, size_t objective,
                                size_t count, double min_fraction) {
    double *scores = compute_scores(search, arena, objective);
    index_list best = {0};
    double min_score = 0;
    while (best.count < count && search->candidates.count > 0) {
        size_t index = 0;
        for (size_t i = 1; i < search->candidates.count; i++) {
            index = scores[i] > scores[index] ? i : index;
        }
        if (scores[index] <= 0 || scores[index] < min_score) {
            break;
        }
        min_score = fmax(min_score, min_fraction * scores[index]);
        scores[index] = 0;
        APPEND(arena, best, index);
    }
    return best;
}

index_list list_leaders(const space_search *search, memory_arena *arena, size_t total_count) {
    const size_t objective_count = count_objectives(search);
    index_list leaders = {0};
    for (size_t objective = 0; objective < objective_count; objective++) {
        const index_list best = list_best_candidates(
            search, arena, objective, (total_count + objective_count - 1) / objective_count, 0);
        for (size_t i = 0; i < best.count; i++) {
            APPEND(arena, leaders, best.items[i]);
        }
    }
    return leaders;
}

bool has_search_converged(const space_search *search) {
    const size_t count = search->candidates.count;
    size_t improved_count = 0; /* Up to the last candidate that improved an objective. */
    for (size_t objective = 0; objective < count_objectives(search); objective++) {
        memory_arena scratch = {0};
        const double *scores = compute_scores(search, &scratch, objective);
        double best = 0;
        for (size_t i = 0; i < count; i++) {
            if (scores[i] > min_improvement * best) {
                best = scores[i];
                improved_count = i + 1 > improved_count ? i + 1 : improved_count;
            }
        }
        arena_free(&scratch);
    }
    if (improved_count == 0) {
        return count >= MAX_CANDIDATES_WITHOUT_TIME;
    }
    const double unit =
        fmin(fmax(sqrt((double)count_allowed_combinations(search)), min_unit), max_unit);
    return (double)count >= min_tried_units * unit &&
           (double)(count - improved_count) >= min_stalled_units * unit;
}

static size_t draw_index(space_search *search, size_t bound) {
    return get_random_word(search->seed, 0, search->draw_count++) % bound;
}

/* Where few are left, it takes the next one after a random position. */
static size_t draw_untried(space_search *search) {
    size_t combination = draw_index(search, search->combination_count);
    for (size_t i = 0; i < MAX_RANDOM_DRAWS && !is_untried(search, combination); i++) {
        combination = draw_index(search, search->combination_count);
    }
    while (!is_untried(search, combination)) {
        combination +=
            search->untried_bits[combination / CHAR_BIT] ? 1 : CHAR_BIT - combination % CHAR_BIT;
        combination = combination < search->combination_count ? combination : 0;
    }
    return combination;
}

/* Builds a list of distinct combinations, which count as tried until complete_list. */
static void reserve_combination(space_search *search, memory_arena *arena, index_list *list,
                                size_t combination) {
    if (is_untried(search, combination)) {
        flip_bit(search, combination);
        APPEND(arena, *list, combination);
    }
}

/* Extends `list` to `count` with random combinations, and releases its reservations. */
static void complete_list(space_search *search, memory_arena *arena, index_list *list,
                          size_t count) {
    while (list->count < count && list->count < search->untried_count) {
        reserve_combination(search, arena, list, draw_untried(search));
    }
    for (size_t i = 0; i < list->count; i++) {
        flip_bit(search, list->items[i]);
    }
}

/* Changes one axis to a random value, or to one at most two steps away. */
static size_t mutate_combination(space_search *search, size_t combination) {
    const search_axis *axis = &search->axes.items[draw_index(search, search->axes.count)];
    const size_t old_index = get_value_index(axis, combination);
    const size_t offset = draw_index(search, 2) ? draw_index(search, axis->value_count)
                                                : axis->value_count - 2 + draw_index(search, 5);
    const size_t new_index = (old_index + offset) % axis->value_count;
    return combination - old_index * axis->stride + new_index * axis->stride;
}

/* What the surrogate chooses from: all of a small space; else neighbours of the best, and random
 * combinations. */
static index_list create_pool(space_search *search, memory_arena *arena, index_list parents) {
    index_list pool = {0};
    for (size_t i = 0; i < MAX_POOL_SIZE && search->untried_count > MAX_POOL_SIZE; i++) {
        size_t combination = search->candidates.items[parents.items[i % parents.count]].combination;
        for (size_t changes = 1 + draw_index(search, 3); changes > 0; changes--) {
            combination = mutate_combination(search, combination);
        }
        reserve_combination(search, arena, &pool, combination);
    }
    complete_list(search, arena, &pool, MAX_POOL_SIZE);
    return pool;
}

/* Of many candidates, the best and the most recent. */
static training_set create_training_set(const space_search *search, memory_arena *arena) {
    const size_t count = search->candidates.count;
    const index_list leaders = list_leaders(search, arena, MAX_TRAINING_POINTS / 2);
    bool *is_included = arena_allocate(arena, count, sizeof *is_included);
    index_list indices = {0};
    training_set training = {0};
    for (size_t i = 0; i < leaders.count + count && indices.count < MAX_TRAINING_POINTS; i++) {
        const size_t index = i < leaders.count ? leaders.items[i] : leaders.count + count - 1 - i;
        if (!is_included[index]) {
            is_included[index] = true;
            APPEND(arena, indices, index);
            APPEND(arena, training.combinations, search->candidates.items[index].combination);
        }
    }
    for (size_t objective = 0; objective < count_objectives(search); objective++) {
        const double *scores = compute_scores(search, arena, objective);
        double *included_scores = arena_allocate(arena, indices.count, sizeof *included_scores);
        for (size_t i = 0; i < indices.count; i++) {
            included_scores[i] = scores[indices.items[i]];
        }
        APPEND(arena, training.scores, included_scores);
    }
    return training;
}

index_list search_propose(space_search *search, memory_arena *arena, size_t count) {
    const size_t tried_count = search->candidates.count;
    const index_list parents = list_leaders(search, arena, PARENT_COUNT);
    index_list proposals = {0};
    if (tried_count < MIN_RANDOM_CANDIDATES || parents.count == 0 ||
        search->untried_count <= count) {
        complete_list(search, arena, &proposals, count);
        return proposals;
    }
    const training_set training = create_training_set(search, arena);
    if (tried_count >= search->fitted_count + search->fitted_count / 8) {
        fit_axis_weights(search->axes, &training);
        search->fitted_count = tried_count;
    }
    proposals = (index_list){arena_allocate(arena, count, sizeof(size_t)), count};
    select_by_expected_improvement(search->axes, &training, create_pool(search, arena, parents),
                                   tried_count, count, proposals.items);
    return proposals;
}
