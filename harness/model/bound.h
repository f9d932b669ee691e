/* What limits a row's time. */
#ifndef MODEL_BOUND_H
#define MODEL_BOUND_H

#include <stdbool.h>

/* Of one call. Each number is 0 where it is unknown. */
typedef struct bound_evidence {
    double call_seconds;
    double busy_seconds; /* While a kernel, copy or fill ran. */
    double model_bytes;
    double dram_bytes;
    double flops;
    double peak_bandwidth;
    double peak_flop_rate;
    bool is_cold;
} bound_evidence;

/* "launch", "latency", "memory" or "compute"; "" if the evidence cannot tell. */
const char *classify_bound(const bound_evidence *evidence);

#endif
