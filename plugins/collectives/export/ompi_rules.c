/* assay export --format ompi-rules: a file for coll_tuned_dynamic_rules_filename. It has no version
 * line, which would disable it in Open MPI 4.1. */
#include "winners.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ALGORITHMS = 10, CHAIN_FANOUT = 4 };

/* What Open MPI compares with a rule's size. */
typedef enum size_unit {
    ONE_BLOCK,
    ALL_BLOCKS,
    /* Open MPI computes it from arguments that are insignificant on some ranks, which could then
     * choose different algorithms; or it has none. One rule covers all sizes. */
    UNRELIABLE_SIZE
} size_unit;

typedef struct tuned_collective {
    int id; /* In Open MPI's enum COLLTYPE. */
    const char *op;
    size_unit unit;
    const char *variants[MAX_ALGORITHMS]; /* Indexed by Open MPI's number for the algorithm. */
} tuned_collective;

/* clang-format off */
static const tuned_collective collectives[] = {
    {0, "allgather", ALL_BLOCKS,
     {"default", "linear", "bruck", "recursive_doubling", "ring", "neighbor", "two_proc", "sparbit"}},
    {1, "allgatherv", ONE_BLOCK,
     {"default", "gatherv_bcast", "bruck", "ring", "neighbor", "two_proc", "sparbit"}},
    {2, "allreduce", ONE_BLOCK,
     {"default", "basic_linear", "nonoverlapping", "recursive_doubling", "ring", "segmented_ring",
      "rabenseifner"}},
    {3, "alltoall", ALL_BLOCKS,
     {"default", "linear", "pairwise", "modified_bruck", "linear_sync", "two_proc"}},
    {4, "alltoallv", UNRELIABLE_SIZE, {"default", "basic_linear", "pairwise"}},
    {6, "barrier", UNRELIABLE_SIZE,
     {"default", "linear", "double_ring", "recursive_doubling", "bruck", "two_proc", "tree"}},
    {7, "bcast", ONE_BLOCK,
     {"default", "basic_linear", "chain", "pipeline", "split_binary_tree", "binary_tree", "binomial",
      "knomial", "scatter_allgather", "scatter_allgather_ring"}},
    {9, "gather", UNRELIABLE_SIZE, {"default", "basic_linear", "binomial", "linear_sync"}},
    {11, "reduce", ONE_BLOCK,
     {"default", "linear", "chain", "pipeline", "binary", "binomial", "in_order_binary",
      "rabenseifner"}},
    /* MPI_Reduce_scatter, then MPI_Reduce_scatter_block, which is what ompi.default calls. */
    {12, "reduce_scatter", ALL_BLOCKS,
     {NULL, "non_overlapping", "recursive_halving", "ring", "butterfly"}},
    {13, "reduce_scatter", ALL_BLOCKS,
     {"default", "block_basic_linear", "block_recursive_doubling", "block_recursive_halving",
      "block_butterfly"}},
    {15, "scatter", UNRELIABLE_SIZE, {"default", "basic_linear", "binomial", "linear_nb"}},
};
/* clang-format on */
enum { COLLECTIVE_COUNT = sizeof collectives / sizeof *collectives };

/* Returns -1 if `impl` is no algorithm of the collective. */
static int find_algorithm(const tuned_collective *collective, const char *impl) {
    static const char family[] = "ompi.";
    for (int number = 0; number < MAX_ALGORITHMS && strncmp(impl, family, strlen(family)) == 0;
         number++) {
        if (collective->variants[number] != NULL &&
            strcmp(impl + strlen(family), collective->variants[number]) == 0) {
            return number;
        }
    }
    return -1;
}

static bool is_candidate(const char *impl, const void *collective) {
    return find_algorithm(collective, impl) >= 0;
}

static void print_rule(const tuned_collective *collective, const winner *rule) {
    const measured_row *row = &rule->row;
    const char *segment = strchr(row->tunable, '=');
    const double min_bytes =
        (double)rule->min_bytes * (collective->unit == ALL_BLOCKS ? (double)row->rank_count : 1);
    printf("    %.0f %d %d %.0f # %s\n", min_bytes, find_algorithm(collective, row->impl),
           strcmp(row->impl, "ompi.chain") == 0 ? CHAIN_FANOUT : 0,
           segment != NULL ? strtod(segment + 1, NULL) : 0, row->impl);
}

static void print_default_rule(int64_t rank_count) {
    printf("  %" PRId64 " 1 # ranks, rules\n    0 0 0 0 # ompi.default\n", rank_count);
}

/* The index after the last winner with the rank count of winner `first`. */
static size_t find_group_end(const winner_list *winners, size_t first) {
    size_t end = first;
    while (end < winners->count &&
           winners->items[end].row.rank_count == winners->items[first].row.rank_count) {
        end++;
    }
    return end;
}

/* Whether the rank count above that of the group ending at `end` has no measurements. */
static bool is_next_count_unmeasured(const winner_list *winners, size_t end) {
    return end == winners->count ||
           winners->items[end].row.rank_count > winners->items[end - 1].row.rank_count + 1;
}

/* Open MPI applies a rule to all larger communicators, on which an algorithm such as two_proc
 * fails. So every rank count that was not measured gets the default. */
static void print_collective(const tuned_collective *collective, const winner_list *winners) {
    size_t group_count = 1;
    for (size_t end = 0; end < winners->count;) {
        end = find_group_end(winners, end);
        group_count += 1 + is_next_count_unmeasured(winners, end);
    }
    printf("%d %zu # %s, rank counts\n", collective->id, group_count, collective->op);
    print_default_rule(1);
    for (size_t index = 0; index < winners->count;) {
        const int64_t rank_count = winners->items[index].row.rank_count;
        const size_t end = find_group_end(winners, index);
        printf("  %" PRId64 " %zu # ranks, rules\n", rank_count, end - index);
        for (; index < end; index++) {
            print_rule(collective, &winners->items[index]);
        }
        if (is_next_count_unmeasured(winners, end)) {
            print_default_rule(rank_count + 1);
        }
    }
}

int main(void) {
    const row_table *table = read_rows();
    winner_list winners[COLLECTIVE_COUNT];
    int collective_count = 0;
    bool has_reduction = false;
    for (int i = 0; i < COLLECTIVE_COUNT; i++) {
        const tuned_collective *collective = &collectives[i];
        winners[i] = select_winners(table, (winner_query){collective->op, is_candidate, collective,
                                                          collective->unit == UNRELIABLE_SIZE});
        collective_count += winners[i].count > 0;
        has_reduction |= winners[i].count > 0 && strstr(collective->op, "reduce") != NULL;
    }
    if (collective_count > 0) {
        printf("# mpirun --mca coll_tuned_use_dynamic_rules 1 --mca "
               "coll_tuned_dynamic_rules_filename FILE\n"
               "# A rule is: from bytes, algorithm, fan-out, segment bytes.\n%s%d # collectives\n",
               has_reduction ? "# Warning: Open MPI applies these rules to non-commutative user "
                               "operations too, which most "
                               "reduction algorithms get wrong; for such a program, export with "
                               "--where 'op!=*reduce*'\n"
                             : "",
               collective_count);
    }
    for (int i = 0; i < COLLECTIVE_COUNT; i++) {
        if (winners[i].count > 0) {
            print_collective(&collectives[i], &winners[i]);
        }
        free(winners[i].items);
    }
    if (collective_count == 0) {
        exit_with_message("no timed row has an ompi.* implementation on 2 or more ranks");
    }
    return EXIT_SUCCESS;
}
