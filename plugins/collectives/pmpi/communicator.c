/* A context is an attribute of its communicator, so MPI releases it with the communicator. */
#include "communicator.h"

#include "device_memory.h"
#include "library.h"

#include <stdlib.h>

enum {
    /* Activation takes milliseconds, which a short-lived communicator would not recover. */
    CALLS_BEFORE_ACTIVATION = 16,
    /* Each takes 2.6 MiB per rank, and one or two of MPI's context ids. */
    MAX_ACTIVE_CONTEXTS = 32,
    /* About 100 us. Threads, and ranks outside the communicator, may be waiting for the core. */
    SPIN_LIMIT = 2000
};

/* Reasons not to activate, which the ranks combine by bitwise or. */
enum { INVALID_RULES = 1, TOO_MANY_CONTEXTS = 2, IDUP_MAY_BE_PENDING = 4 };

static communicator_context world_context;
static communicator_context forwarding_context = {.status = CONTEXT_FORWARDING};
static int context_key = MPI_KEYVAL_INVALID;
static atomic_int active_context_count;
static atomic_bool is_node_oversubscribed;

/* Each thread caches its last lookups. MPI reuses the handle of a freed communicator, so an entry
 * is valid only in the generation in which it was made. */
typedef struct lookup_entry {
    MPI_Comm communicator;
    communicator_context *context;
    uint64_t generation;
} lookup_entry;
enum { LOOKUP_ENTRY_COUNT = 4 };
static _Thread_local __attribute__((tls_model("initial-exec")))
lookup_entry lookups[LOOKUP_ENTRY_COUNT];
static _Atomic uint64_t generation = 1;

void invalidate_context_caches(void) {
    generation++;
}

/* Never waits for another rank. */
static void release_resources(communicator_context *context) {
    node_group_free(context->group);
    if (context->leaders != MPI_COMM_NULL) {
        (void)PMPI_Comm_free(&context->leaders);
    }
    if (context->internal != MPI_COMM_NULL) {
        (void)PMPI_Comm_free(&context->internal);
    }
    for (int32_t operation = 0; operation < SERVED_OPERATION_COUNT; operation++) {
        free(context->rules[operation].rules);
    }
    free(context->nodes);
    free(context->block_arrays);
    schedule_free(&context->steps);
    scratch_pool_free(&context->scratch);
    *context = (communicator_context){.status = CONTEXT_FORWARDING};
    active_context_count--;
}

static int delete_context(MPI_Comm communicator, int key, void *value, void *extra_state) {
    communicator_context *context = value;
    (void)communicator;
    (void)key;
    (void)extra_state;
    invalidate_context_caches();
    if (context->status == CONTEXT_ACTIVE) {
        release_resources(context);
    }
    if (context != &forwarding_context) {
        free(context);
    }
    return MPI_SUCCESS;
}

static void initialize_context(communicator_context *context, MPI_Comm communicator) {
    (void)PMPI_Comm_rank(communicator, &context->rank);
    (void)PMPI_Comm_size(communicator, &context->rank_count);
    context->status = context->rank_count > 1 ? CONTEXT_PENDING : CONTEXT_FORWARDING;
    context->calls_until_activation = communicator == MPI_COMM_WORLD ? 0 : CALLS_BEFORE_ACTIVATION;
}

void initialize_communicators(void) {
    initialize_context(&world_context, MPI_COMM_WORLD);
    (void)PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, delete_context, &context_key, NULL);
}

/* A process of another job, spawned or connected, may not have loaded the library. */
static bool is_within_world(MPI_Comm communicator) {
    int external_count = 0;
    MPI_Group members = MPI_GROUP_NULL;
    MPI_Group world = MPI_GROUP_NULL;
    MPI_Group external = MPI_GROUP_NULL;
    (void)PMPI_Comm_group(communicator, &members);
    (void)PMPI_Comm_group(MPI_COMM_WORLD, &world);
    (void)PMPI_Group_difference(members, world, &external);
    (void)PMPI_Group_size(external, &external_count);
    (void)PMPI_Group_free(&external);
    (void)PMPI_Group_free(&world);
    (void)PMPI_Group_free(&members);
    return external_count == 0;
}

__attribute__((noinline)) static int find_or_create_context(MPI_Comm communicator,
                                                            communicator_context **context) {
    int is_intercommunicator = 0;
    int is_found = 0;
    *context = &forwarding_context;
    if (communicator == MPI_COMM_NULL || communicator == MPI_COMM_SELF) {
        return MPI_SUCCESS;
    }
    TRY_MPI(PMPI_Comm_get_attr(communicator, context_key, (void *)context, &is_found));
    if (is_found) {
        return MPI_SUCCESS;
    }
    TRY_MPI(PMPI_Comm_test_inter(communicator, &is_intercommunicator));
    *context = is_intercommunicator ? &forwarding_context : calloc(1, sizeof **context);
    if (*context == NULL) {
        (void)PMPI_Comm_call_errhandler(communicator, MPI_ERR_NO_MEM);
        return MPI_ERR_NO_MEM;
    }
    if (!is_intercommunicator) {
        initialize_context(*context, communicator);
    }
    return PMPI_Comm_set_attr(communicator, context_key, *context);
}

int get_context(MPI_Comm communicator, communicator_context **context) {
    if (communicator == MPI_COMM_WORLD) {
        *context = &world_context;
        return MPI_SUCCESS;
    }
    const uint64_t current_generation = generation;
    for (const lookup_entry *entry = lookups; entry < lookups + LOOKUP_ENTRY_COUNT; entry++) {
        if (entry->communicator == communicator && entry->generation == current_generation) {
            *context = entry->context;
            return MPI_SUCCESS;
        }
    }
    TRY_MPI(find_or_create_context(communicator, context));
    memmove(lookups + 1, lookups, sizeof lookups - sizeof *lookups);
    lookups[0] = (lookup_entry){communicator, *context, current_generation};
    return MPI_SUCCESS;
}

/* Collective: whether every rank can activate, with the same rules. */
static bool agree_on_activation(const communicator_context *context, MPI_Comm communicator,
                                bool is_over_limit) {
    /* In Open MPI, creating a communicator can deadlock with a pending MPI_Comm_idup. */
    uint64_t bits[] = {(library.has_invalid_rules ? INVALID_RULES : 0U) |
                           (is_over_limit ? TOO_MANY_CONTEXTS : 0U) |
                           (library.has_started_idup ? IDUP_MAY_BE_PENDING : 0U),
                       library.rules.hash, ~library.rules.hash};
    if (PMPI_Allreduce(MPI_IN_PLACE, bits, 3, MPI_UINT64_T, MPI_BOR, communicator) != MPI_SUCCESS) {
        return false;
    }
    const bool do_rules_differ = (bits[1] & bits[2]) != 0 || (bits[0] & INVALID_RULES) != 0;
    if (do_rules_differ && context->rank == 0 && !library.has_invalid_rules) {
        print_message("ASSAY_MPI_RULES differs among %d ranks, or some cannot read it; their calls "
                      "are forwarded",
                      context->rank_count);
    }
    return bits[0] == 0 && !do_rules_differ;
}

static bool is_rule_supported(const communicator_context *context, const rule *candidate) {
    assay_reason reason;
    if (candidate->method == METHOD_P2P) {
        return algorithm_check(candidate->algorithm, context->rank_count, context->nodes,
                               &reason) == ASSAY_OK;
    }
    return candidate->method == METHOD_FORWARD || context->group != NULL;
}

/* Local. A rule that the communicator does not support gets the default method. */
static bool allocate_tables(communicator_context *context) {
    const bool uses_shm = context->group != NULL && context->nodes->count == 1;
    context->default_rule =
        (rule){.method = uses_shm ? METHOD_SHM : METHOD_FORWARD, .allows_cma = true};
    for (int32_t operation = 0; operation < SERVED_OPERATION_COUNT; operation++) {
        const rule_set selected = rule_set_select(&library.rules, operation, context->rank_count);
        rule *rules = calloc(selected.count + 1, sizeof *rules);
        if (rules == NULL) {
            return false;
        }
        for (size_t i = 0; i < selected.count; i++) {
            rules[i] = is_rule_supported(context, &selected.rules[i]) ? selected.rules[i]
                                                                      : context->default_rule;
            rules[i].min_bytes = selected.rules[i].min_bytes;
        }
        context->rules[operation] = (rule_set){rules, selected.count};
    }
    const size_t rank_count = (size_t)context->rank_count;
    context->block_arrays = calloc(2 * rank_count * (SERVED_OPERATION_COUNT + 1), sizeof(int64_t));
    for (size_t i = 0; i <= SERVED_OPERATION_COUNT && context->block_arrays != NULL; i++) {
        operation_cache *cache =
            i < SERVED_OPERATION_COUNT ? &context->caches[i] : &context->vote_cache;
        cache->counts = context->block_arrays + 2 * rank_count * i;
        cache->displacements = cache->counts + rank_count;
    }
    return context->block_arrays != NULL;
}

static void create_node_group(communicator_context *context) {
    const int error = node_group_create(context->internal, &context->group);
    if (error != 0) {
        if (context->rank == 0 && library.prints_statistics) {
            print_message("%d ranks cannot share memory: %s", context->rank_count, strerror(error));
        }
        return;
    }
    if (context->group->count > context->group->cpu_count) {
        is_node_oversubscribed = true;
    }
    context->group->spin_limit = is_node_oversubscribed ? 0 : SPIN_LIMIT;
}

/* Collective. A split, unlike a duplication, calls none of the application's attribute callbacks.
 */
static bool acquire_resources(communicator_context *context, MPI_Comm communicator) {
    if (PMPI_Comm_split(communicator, 0, 0, &context->internal) != MPI_SUCCESS) {
        context->internal = MPI_COMM_NULL;
        return false;
    }
    (void)PMPI_Comm_set_errhandler(context->internal, MPI_ERRORS_RETURN);
    if (node_map_create(context->internal, &context->nodes) != MPI_SUCCESS) {
        return false;
    }
    if (context->nodes->count > 1 &&
        (library.rules.count == 0 ||
         split_leaders(context->internal, context->nodes, 0, &context->leaders) != MPI_SUCCESS)) {
        return false;
    }
    initialize_device_memory();
    create_node_group(context);
    int is_ready = allocate_tables(context);
    return PMPI_Allreduce(MPI_IN_PLACE, &is_ready, 1, MPI_INT, MPI_LAND, context->internal) ==
               MPI_SUCCESS &&
           is_ready;
}

void context_try_activate(communicator_context *context, MPI_Comm communicator) {
    if (context->calls_until_activation-- > 0) {
        return;
    }
    const bool is_world = communicator == MPI_COMM_WORLD;
    const bool is_over_limit = ++active_context_count > MAX_ACTIVE_CONTEXTS && !is_world;
    context->internal = MPI_COMM_NULL;
    context->leaders = MPI_COMM_NULL;
    if ((is_world || is_within_world(communicator)) &&
        agree_on_activation(context, communicator, is_over_limit) &&
        acquire_resources(context, communicator)) {
        context->status = CONTEXT_ACTIVE;
    } else {
        release_resources(context);
    }
}
