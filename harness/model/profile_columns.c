#include "model/profile_columns.h"

#include <string.h>

const profile_column profile_columns[] = {
    {"bound", "", ROLE_OUTCOME, PROFILED_ON_HOST | PROFILED_ON_GPU},
    {"kernel_us", "us", ROLE_METRIC, PROFILED_ON_GPU},
    {"kernel_count", "", ROLE_METRIC, PROFILED_ON_GPU},
    {"registers", "", ROLE_METRIC, PROFILED_ON_GPU},
    {"local_bytes", "B", ROLE_METRIC, PROFILED_ON_GPU},
    {"shared_bytes", "B", ROLE_METRIC, PROFILED_ON_GPU},
    {"occupancy_pct", "%", ROLE_METRIC, PROFILED_ON_GPU},
    {"dram_bytes", "B", ROLE_METRIC, PROFILED_ON_GPU},
    {"l2_hit_pct", "%", ROLE_METRIC, PROFILED_ON_GPU},
    {"page_faults", "", ROLE_METRIC, PROFILED_ON_HOST},
    {"context_switches", "", ROLE_METRIC, PROFILED_ON_HOST},
    {"cycles", "", ROLE_METRIC, PROFILED_ON_HOST},
    {"instructions", "", ROLE_METRIC, PROFILED_ON_HOST},
    {"cache_misses", "", ROLE_METRIC, PROFILED_ON_HOST},
};
const size_t profile_column_count = COUNT_OF(profile_columns);

const profile_column *find_profile_column(const char *name) {
    for (size_t i = 0; i < profile_column_count; i++) {
        if (strcmp(profile_columns[i].name, name) == 0) {
            return &profile_columns[i];
        }
    }
    return NULL;
}
