/* Runs the ranks of a case on SimGrid's SMPI, as coroutines of this process. */
#ifndef SMPI_SIMULATOR_H
#define SMPI_SIMULATOR_H

#include <assay/plugin.h>

/* These two are assay_group's `simulate` and `get_running_rank`. */
assay_status simulate_ranks(const char *platform, int32_t rank_count, void (*run_rank)(void *data),
                            void *data, assay_reason *reason);
int32_t get_running_rank(void);

/* Sets the running rank's rank, count and position on its host. */
void get_rank_placement(assay_ranks *ranks);

#endif
