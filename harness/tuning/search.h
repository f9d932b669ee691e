/* Decides which combinations of one space to measure next, and when to stop. It does no I/O.
 *
 * Each case is an objective, and so is the geometric mean over the cases. A candidate's score in an
 * objective is the best time over its own, or 0 if it has no time. */
#ifndef TUNING_SEARCH_H
#define TUNING_SEARCH_H

#include "tuning/surrogate.h"

#include <stdint.h>

typedef struct search_candidate {
    size_t combination;
    double *seconds;  /* For each case; INFINITY where it has no time. */
    bool is_rejected; /* It failed in some case, so it can be chosen in none. */
} search_candidate;

/* Set the fields up to `seed`, zero the rest, and call search_init. */
typedef struct space_search {
    memory_arena *arena;
    search_axis_list axes;
    size_t combination_count;
    size_t case_count;
    uint64_t seed;

    uint8_t *untried_bits;
    size_t untried_count;
    LIST(search_candidate) candidates; /* In the order in which they were tried. */
    uint64_t draw_count;
    size_t fitted_count; /* The number of candidates when the axes' weights were last fitted. */
} space_search;

void search_init(space_search *search, bool (*is_allowed)(const void *context, size_t combination),
                 const void *context);

bool is_untried(const space_search *search, size_t combination);

static inline size_t count_allowed_combinations(const space_search *search) {
    return search->candidates.count + search->untried_count;
}

/* Appends a candidate without times for an untried combination, and returns its index. */
size_t search_add_candidate(space_search *search, size_t combination);

/* Returns up to `count` untried combinations; fewer only if no more remain. */
index_list search_propose(space_search *search, memory_arena *arena, size_t count);

/* Whether so many candidates have brought no improvement that more are unlikely to. */
bool has_search_converged(const space_search *search);

/* Objective 0 is the mean, and the cases follow unless there is only one. */
static inline size_t count_objectives(const space_search *search) {
    return search->case_count > 1 ? search->case_count + 1 : 1;
}
static inline size_t get_case_objective(const space_search *search, size_t case_number) {
    return search->case_count > 1 ? case_number + 1 : 0;
}

/* The shortest time of a candidate that is not rejected, or INFINITY. */
double get_best_seconds(const space_search *search, size_t case_number);

/* The indices of up to `count` candidates, best first, whose score is at least `min_fraction` of
 * the highest and above 0. */
index_list list_best_candidates(const space_search *search, memory_arena *arena, size_t objective,
                                size_t count, double min_fraction);

/* About `total_count` candidates: the best few of each objective in turn, which may repeat. */
index_list list_leaders(const space_search *search, memory_arena *arena, size_t total_count);

#endif
