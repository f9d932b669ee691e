#include "model/bound.h"

#include <math.h>

/* A resource is the bound if it accounts for this much of the time. */
static const double min_bounding_fraction = 0.5;

const char *classify_bound(const bound_evidence *evidence) {
    const double seconds =
        evidence->busy_seconds > 0 ? evidence->busy_seconds : evidence->call_seconds;
    if (seconds < min_bounding_fraction * evidence->call_seconds) {
        return "launch";
    }
    /* A warm cache serves traffic that DRAM does not count. */
    const double bytes = evidence->is_cold && evidence->dram_bytes > 0
                             ? evidence->dram_bytes
                             : fmax(evidence->dram_bytes, evidence->model_bytes);
    const double memory_seconds =
        evidence->peak_bandwidth > 0 ? bytes / evidence->peak_bandwidth : 0;
    const double compute_seconds =
        evidence->peak_flop_rate > 0 ? evidence->flops / evidence->peak_flop_rate : 0;
    const double roofline_seconds = fmax(memory_seconds, compute_seconds);
    if (roofline_seconds == 0 || seconds == 0) {
        return "";
    }
    if (roofline_seconds < min_bounding_fraction * seconds) {
        return "latency";
    }
    return memory_seconds >= compute_seconds ? "memory" : "compute";
}
