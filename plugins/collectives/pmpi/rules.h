/* The file that ASSAY_MPI_RULES names. Each line is OPERATION MIN_RANKS MIN_BYTES IMPLEMENTATION.
 */
#ifndef PMPI_RULES_H
#define PMPI_RULES_H

#include "collectives/kernels/algorithms/algorithms.h"
#include "operations.h"

typedef enum call_method { METHOD_FORWARD, METHOD_SHM, METHOD_P2P, METHOD_COUNT } call_method;

typedef struct rule {
    int32_t operation;
    int64_t min_ranks;
    int64_t min_bytes;
    call_method method;
    bool allows_cma;            /* With METHOD_SHM. */
    const algorithm *algorithm; /* With METHOD_P2P. */
} rule;

typedef struct rule_set {
    rule *rules; /* Sorted by operation, min_ranks and min_bytes. */
    size_t count;
    uint64_t hash; /* Equal for equivalent files; 0 without rules. */
} rule_set;

/* Fills the zeroed `set`. On failure it stays empty, and `reason` names the line and the cause. */
assay_status rule_set_load(rule_set *set, const char *path, assay_reason *reason);

/* The rules for `operation` with the greatest min_ranks that does not exceed `rank_count`. */
rule_set rule_set_select(const rule_set *set, int32_t operation, int32_t rank_count);

#endif
