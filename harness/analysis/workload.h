/* What a row's call did and what its device can do, recovered from the row's columns. */
#ifndef ANALYSIS_WORKLOAD_H
#define ANALYSIS_WORKLOAD_H

#include "analysis/grouping.h"

/* These return NaN where the row does not tell. Peaks are in GB/s and GFLOP/s. */
double get_modelled_bytes(const data_point *point);
double get_flop_count(const data_point *point);
double get_peak_bandwidth(const data_point *point);
double get_peak_throughput(const data_point *point);

/* The flop count, or else the modelled bytes. */
double get_work(const data_point *point);

/* The fact that measures an input's size: of those with positive integer values, the one that
 * correlates best with the work, or else with the time. NULL if none varies. */
const char *find_size_fact(const result_group *group);

#endif
