#include "tuning/surrogate.h"

#include <math.h>

/* In units of the scores' variance. */
static const double noise_variance = 0.01;

/* Times are not smooth in a tile size, so any two values of an axis are this far apart at least. */
static const double min_value_distance = 0.15;

static const double weight_step = 1.8;
static const double weight_prior_precision = 0.5; /* Of its logarithm, around 0. */

/* Row i holds point i's coordinates in the orthonormal basis of the points conditioned on so far.
 * For the training points, that is the Cholesky factor of their covariance. */
typedef struct process_state {
    search_axis_list axes;
    size_t point_count;
    size_t rank;
    size_t row_length;
    double *positions; /* For each point, one per axis. */
    double *rows;
    double *variances;
    double *pivots;
} process_state;

static process_state create_state(memory_arena *arena, search_axis_list axes, index_list training,
                                  index_list pool, size_t max_rank) {
    const size_t count = training.count + pool.count;
    const process_state state = {axes,
                                 count,
                                 0,
                                 max_rank,
                                 arena_allocate(arena, count * axes.count, sizeof(double)),
                                 arena_allocate(arena, count * max_rank, sizeof(double)),
                                 arena_allocate(arena, count, sizeof(double)),
                                 arena_allocate(arena, max_rank, sizeof(double))};
    for (size_t i = 0; i < count; i++) {
        const size_t combination =
            i < training.count ? training.items[i] : pool.items[i - training.count];
        state.variances[i] = 1;
        for (size_t a = 0; a < axes.count; a++) {
            state.positions[i * axes.count + a] =
                (double)get_value_index(&axes.items[a], combination) /
                (double)(axes.items[a].value_count - 1);
        }
    }
    return state;
}

static double get_covariance(const process_state *state, size_t first, size_t second) {
    const size_t axis_count = state->axes.count;
    double distance = 0;
    for (size_t a = 0; a < axis_count; a++) {
        const search_axis *axis = &state->axes.items[a];
        const double gap =
            state->positions[first * axis_count + a] - state->positions[second * axis_count + a];
        if (gap != 0) {
            distance += axis->weight * (axis->is_ordered ? min_value_distance + gap * gap : 0.5);
        }
    }
    return exp(-distance);
}

static double *get_row(const process_state *state, size_t point) {
    return state->rows + point * state->row_length;
}

static double compute_dot_product(const double *first, const double *second, size_t count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++) {
        sum += first[i] * second[i];
    }
    return sum;
}

/* Adds an observation at `point`, and updates the points from `first_point` on. */
static void condition_on(process_state *state, size_t point, size_t first_point) {
    const size_t rank = state->rank++;
    const double pivot = sqrt(fmax(state->variances[point], 0) + noise_variance);
    state->pivots[rank] = pivot;
    for (size_t i = first_point; i < state->point_count; i++) {
        double *row = get_row(state, i);
        row[rank] = (get_covariance(state, i, point) -
                     compute_dot_product(row, get_row(state, point), rank)) /
                    pivot;
        state->variances[i] -= row[rank] * row[rank];
    }
}

/* Standardizes `scores`, and writes their coordinates in the basis. Returns the highest. */
static double project_scores(const process_state *state, const double *scores, size_t count,
                             double *coordinates) {
    double mean = 0;
    double variance = 1e-12;
    for (size_t i = 0; i < count; i++) {
        mean += scores[i] / (double)count;
    }
    for (size_t i = 0; i < count; i++) {
        variance += (scores[i] - mean) * (scores[i] - mean) / (double)count;
    }
    double highest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        const double score = (scores[i] - mean) / sqrt(variance);
        highest = fmax(highest, score);
        coordinates[i] =
            (score - compute_dot_product(get_row(state, i), coordinates, i)) / state->pivots[i];
    }
    return highest;
}

static double compute_log_posterior(search_axis_list axes, const training_set *training) {
    memory_arena arena = {0};
    const size_t count = training->combinations.count;
    process_state state =
        create_state(&arena, axes, training->combinations, (index_list){0}, count);
    double *coordinates = arena_allocate(&arena, count, sizeof *coordinates);
    double result = 0;
    for (size_t i = 0; i < count; i++) {
        condition_on(&state, i, i + 1);
        result -= log(state.pivots[i]);
    }
    for (size_t o = 0; o < training->scores.count; o++) {
        project_scores(&state, training->scores.items[o], count, coordinates);
        result -= compute_dot_product(coordinates, coordinates, count) /
                  (2 * (double)training->scores.count);
    }
    for (size_t a = 0; a < axes.count; a++) {
        result -= weight_prior_precision * pow(log(axes.items[a].weight), 2) / 2;
    }
    arena_free(&arena);
    return result;
}

void fit_axis_weights(search_axis_list axes, const training_set *training) {
    double best = compute_log_posterior(axes, training);
    for (size_t a = 0; a < axes.count; a++) {
        search_axis *axis = &axes.items[a];
        const double old_weight = axis->weight;
        const double trials[] = {old_weight / weight_step, old_weight * weight_step};
        for (size_t i = 0; i < COUNT_OF(trials); i++) {
            axis->weight = trials[i];
            const double posterior = compute_log_posterior(axes, training);
            if (posterior > best) {
                best = posterior;
                break;
            }
            axis->weight = old_weight;
        }
    }
}

static double compute_expected_improvement(double gain, double variance) {
    const double deviation = sqrt(fmax(variance, 1e-12));
    const double z = gain / deviation;
    return gain * erfc(-z / M_SQRT2) / 2 + deviation * exp(-z * z / 2) / sqrt(2 * M_PI);
}

void select_by_expected_improvement(search_axis_list axes, const training_set *training,
                                    index_list pool, size_t first_objective, size_t count,
                                    size_t *selected) {
    memory_arena arena = {0};
    const size_t known_count = training->combinations.count;
    process_state state =
        create_state(&arena, axes, training->combinations, pool, known_count + count);
    double *coordinates = arena_allocate(&arena, known_count, sizeof *coordinates);
    bool *is_selected = arena_allocate(&arena, state.point_count, sizeof *is_selected);
    for (size_t i = 0; i < known_count; i++) {
        condition_on(&state, i, i + 1);
    }
    for (size_t n = 0; n < count; n++) {
        const double *scores =
            training->scores.items[(first_objective + n) % training->scores.count];
        const double highest = project_scores(&state, scores, known_count, coordinates);
        size_t best_point = known_count;
        double best_improvement = -1;
        for (size_t i = known_count; i < state.point_count; i++) {
            const double mean = compute_dot_product(get_row(&state, i), coordinates, known_count);
            const double improvement =
                compute_expected_improvement(mean - highest, state.variances[i]);
            if (!is_selected[i] && improvement > best_improvement) {
                best_improvement = improvement;
                best_point = i;
            }
        }
        is_selected[best_point] = true;
        selected[n] = pool.items[best_point - known_count];
        condition_on(&state, best_point, known_count);
    }
    arena_free(&arena);
}
