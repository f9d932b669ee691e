#include "analysis/workload.h"

#include <math.h>

/* The sums for Pearson's correlation of x and y. */
typedef struct correlation_sums {
    double count, x, y, xx, yy, xy;
} correlation_sums;

double get_modelled_bytes(const data_point *point) {
    const double stored = point->row->model_bytes;
    return stored > 0 ? stored : 1e3 * point->row->gb_per_s * point->row->median_us.value;
}

double get_flop_count(const data_point *point) {
    return 1e3 * point->row->gflop_per_s * point->row->median_us.value;
}

double get_peak_bandwidth(const data_point *point) {
    const double stored = point->row->peak_gb_per_s;
    const result_row *row = point->row;
    return stored > 0 ? stored : row->peak_pct > 0 ? 100 * row->gb_per_s / row->peak_pct : NAN;
}

double get_peak_throughput(const data_point *point) {
    const double stored = point->row->peak_gflop_per_s;
    return stored > 0 ? stored : NAN;
}

double get_work(const data_point *point) {
    return get_flop_count(point) > 0 ? get_flop_count(point) : get_modelled_bytes(point);
}

/* The correlation on logarithmic scales, or NaN if `column` is no size. Of proportional facts, the
 * larger one scores slightly higher. */
static double score_size_fact(const result_group *group, const char *column) {
    correlation_sums sums = {0};
    for (size_t i = 0; i < group->cases.count; i++) {
        const data_point *point = find_fastest_point(&group->cases.items[i]);
        const double value = point ? get_point_number(point, column) : NAN;
        if (!isnan(value) && (value < 0 || value != floor(value))) {
            return NAN;
        }
        if (point && value > 0) {
            const double x = log(value);
            const double y =
                log(get_work(point) > 0 ? get_work(point) : point->row->median_us.value);
            sums = (correlation_sums){sums.count + 1,  sums.x + x,      sums.y + y,
                                      sums.xx + x * x, sums.yy + y * y, sums.xy + x * y};
        }
    }
    const double x_variation = sums.xx - sums.x * sums.x / sums.count;
    const double y_variation = fmax(sums.yy - sums.y * sums.y / sums.count, 1e-9);
    const double covariation = sums.xy - sums.x * sums.y / sums.count;
    return x_variation > 1e-9 * sums.xx
               ? covariation / sqrt(x_variation * y_variation) + 1e-5 * sums.x / sums.count
               : NAN;
}

const char *find_size_fact(const result_group *group) {
    const result_row *row = group->points.items[0]->row;
    const char *best = NULL;
    double best_score = -INFINITY;
    for (size_t i = 0; i < row->file->columns.count; i++) {
        const char *name = row->file->columns.items[i].name;
        const double score =
            result_row_get_role(row, i) == ROLE_FACT ? score_size_fact(group, name) : NAN;
        if (score > best_score) {
            best = name;
            best_score = score;
        }
    }
    return best;
}
