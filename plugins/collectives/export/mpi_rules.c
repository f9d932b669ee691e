/* assay export --format mpi-rules: the file that ASSAY_MPI_RULES names. */
#include "collectives/pmpi/operations.h"
#include "winners.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>

/* The MPI library's own choice, which is what a forwarded call gets. */
static bool is_library_default(const char *impl) {
    return strcmp(impl, "ompi.default") == 0 || strcmp(impl, "mpich.default") == 0 ||
           strcmp(impl, "mpi.default") == 0;
}

static bool is_candidate(const char *impl, const void *context) {
    (void)context;
    return is_library_default(impl) || strcmp(impl, "shm.auto") == 0 ||
           fnmatch("p2p.*", impl, 0) == 0;
}

static void print_rule(const winner *rule) {
    const measured_row *row = &rule->row;
    printf("%-14s %9" PRId64 " %10" PRId64 "  %s%s%s\n", row->op, row->rank_count, rule->min_bytes,
           is_library_default(row->impl) ? "forward" : row->impl, *row->tunable != '\0' ? " " : "",
           row->tunable);
}

int main(void) {
    const row_table *table = read_rows();
    size_t rule_count = 0;
    for (int32_t operation = 0; operation < SERVED_OPERATION_COUNT; operation++) {
        const winner_list winners =
            select_winners(table, (winner_query){get_operation_name(operation), is_candidate});
        for (size_t i = 0; i < winners.count; i++) {
            if (rule_count++ == 0) {
                puts("# Rules for libassay_mpi. Set ASSAY_MPI_RULES to this file's path.\n"
                     "# operation    min_ranks  min_bytes  implementation");
            }
            print_rule(&winners.items[i]);
        }
        free(winners.items);
    }
    if (rule_count == 0) {
        exit_with_message("no timed row has shm.auto, p2p.* or the MPI library's default, on 2 or "
                          "more ranks, for an operation that libassay_mpi serves");
    }
    return EXIT_SUCCESS;
}
