#include "model/metrics.h"

#include <math.h>
#include <string.h>

const metric_definition metric_definitions[METRIC_COUNT] = {
    [METRIC_TIME] = {"median_us", "time", "Time (µs)", true},
    [METRIC_SPEEDUP] = {"speedup", "speedup", "Speed-up (×)", false},
    [METRIC_BANDWIDTH] = {"gb_per_s", "bandwidth", "Bandwidth (GB/s)", false},
    [METRIC_BUS_BANDWIDTH] = {"bus_gb_per_s", "bus-bandwidth", "Bus bandwidth (GB/s)", false},
    [METRIC_FLOPS] = {"gflop_per_s", "flops", "Throughput (GFLOP/s)", false},
    [METRIC_PEAK_FRACTION] = {"peak_pct", "peak", "Fraction of peak (%)", false},
    [METRIC_SETUP] = {"setup_us", "setup", "Setup time (µs)", true},
    [METRIC_MIN] = {"min_us", "min", "Minimum time (µs)", true},
    [METRIC_P95] = {"p95_us", "p95", "95th percentile (µs)", true},
};

estimate result_row_get_metric(const result_row *row, metric which) {
    if (which == METRIC_TIME || which == METRIC_SPEEDUP) {
        return which == METRIC_TIME ? row->median_us : row->speedup;
    }
    const metric_definition *definition = &metric_definitions[which];
    const double value = schema_get_number(schema_find_column(definition->column), row);
    const estimate time = row->median_us;
    return definition->is_time
               ? (estimate){value, value, value}
               : (estimate){value, value * time.value / time.high, value * time.value / time.low};
}

/* NaN unless both are known. */
static double divide_known(double amount, double divisor) {
    return amount > 0 && divisor > 0 ? amount / divisor : NAN;
}

void result_row_set_measurement(result_row *row, const row_measurement *measurement,
                                const case_facts *facts) {
    row->status = measurement->status;
    if (row->status != ROW_OK) {
        row->reason = get_row_reason_code(measurement->reason);
        return;
    }
    row->flags = measurement->flags;
    row->error_ratio = measurement->error_ratio;
    row->verified_calls = (double)measurement->verified_calls;
    row->setup_bytes = (double)measurement->setup_bytes;
    if (measurement->samples == 0) {
        return;
    }
    const estimate median = measurement->median;
    row->samples = (double)measurement->samples;
    row->median_us = (estimate){1e6 * median.value, 1e6 * median.low, 1e6 * median.high};
    row->min_us = 1e6 * measurement->minimum;
    row->p95_us = 1e6 * measurement->p95;
    row->empty_us = divide_known(measurement->empty, 1e-6);
    row->setup_us = 1e6 * measurement->setup;
    row->gb_per_s = divide_known(facts->bytes, 1e9 * median.value);
    row->gflop_per_s = divide_known(facts->flops, 1e9 * median.value);
    row->bus_gb_per_s = divide_known(facts->bus_bytes, 1e9 * median.value);
    row->model_bytes = facts->bytes > 0 ? facts->bytes : NAN;
    row->peak_gb_per_s = divide_known(measurement->peak_bandwidth, 1e9);
    row->peak_gflop_per_s = divide_known(measurement->peak_flop_rate, 1e9);
    row->peak_pct = divide_known(100 * row->gb_per_s, row->peak_gb_per_s);
    row->clock_pct = round(100 * measurement->clock_fraction);
}

void result_row_set_baseline(result_row *row, const result_row *baseline) {
    row->baseline = baseline->impl;
    row->speedup =
        row == baseline ? (estimate){1, 1, 1} : estimate_ratio(baseline->median_us, row->median_us);
}

bool result_row_is_baseline(const result_row *row) {
    return strcmp(row->impl, row->baseline) == 0 && row->speedup.value == 1;
}

double count_break_even_calls(const result_row *row, const result_row *baseline) {
    const double gain = baseline->median_us.value - row->median_us.value;
    return gain > 0 ? fmax(floor((row->setup_us - baseline->setup_us) / gain) + 1, 1) : INFINITY;
}
