/* Chooses the algorithm and the size of a chunk from the operation, the sizes and the ranks. */
#include "plan.h"

/* Where the algorithms cross over on a Sapphire Rapids Xeon. */
enum {
    /* Shorter chunks start the readers sooner, which decides for a short bcast. */
    SHORT_BCAST = 32 << 10,
    SHORT_BCAST_CHUNK = 4 << 10,

    /* In an allgather one pass through a slot serves all readers, so a kernel copy wins only with a
       single reader. */
    DIRECT_PAIR = 128 << 10,

    FETCHED_BCAST = 1 << 20,
    FETCHED_ALLREDUCE = 256 << 10,

    /* The percentage of the ranks that a root serves itself. A longer buffer spans enough locks, or
     * huge pages, for the others not to contend. */
    GATHER_SERVED_PERCENT = 60,
    SCATTER_SERVED_PERCENT = 40,
    SCATTER_SERVED_BELOW = 4 << 20,

    /* Slices cost a second hop, and save each receiver from reading every input whole. */
    MAX_UNSLICED_BYTES = 32 << 10,
    MAX_UNSLICED_EXTRA_BYTES = 10 << 10,
    MIN_SLICE_BYTES = LINE_PAIR_BYTES,

    /* From this rank count, one core is the bottleneck and its work is distributed. */
    MANY_RANKS = 6
};

static int64_t divide_up(int64_t bytes, int64_t parts) {
    return parts > 0 ? (bytes + parts - 1) / parts : 0;
}

/* `bytes` divided by the rank count, rounded up to whole cache lines. */
static int64_t get_bytes_per_rank(const plan *self, int64_t bytes) {
    return divide_up(divide_up(bytes, self->group->count), LINE_BYTES) * LINE_BYTES;
}

static void assign_roles(plan *self) {
    const assay_collective *args = &self->args;
    const node_group *group = self->group;
    const int32_t operation = args->operation;
    const bool from_root = operation == ASSAY_SCATTER || operation == ASSAY_BCAST;
    const bool to_root = operation == ASSAY_GATHER || operation == ASSAY_REDUCE;
    const bool is_root = group->rank == args->root;
    self->input = assay_collective_input(args, group->rank);
    self->output = args->receive;
    self->combine = select_combiner(args);
    self->first_source = from_root ? args->root : 0;
    self->end_source = from_root ? args->root + 1 : group->count;
    self->sends = group->count > 1 && (from_root ? is_root : !(to_root && is_root));
    self->receives = from_root ? !args->in_place : !to_root || is_root;
    self->has_block_per_receiver = operation == ASSAY_SCATTER || operation == ASSAY_ALLTOALL ||
                                   operation == ASSAY_REDUCE_SCATTER;
    self->has_block_per_source = !from_root && self->combine == NULL;
}

static void measure_blocks(plan *self) {
    const int64_t *counts = self->args.counts;
    for (int32_t rank = 0; rank < (self->has_block_per_source ? self->group->count : 1); rank++) {
        self->max_block_bytes =
            counts[rank] > self->max_block_bytes ? counts[rank] : self->max_block_bytes;
        self->output_bytes += counts[rank];
    }
}

static void use_staged(plan *self) {
    const int64_t pieces = self->has_block_per_receiver ? self->group->count : 1;
    const bool short_bcast =
        self->args.operation == ASSAY_BCAST && self->max_block_bytes < SHORT_BCAST;
    const int64_t max_bytes = get_minimum(short_bcast ? SHORT_BCAST_CHUNK : CHUNK,
                                          SLOT_BYTES / pieces / LINE_BYTES * LINE_BYTES);
    self->run = run_staged;
    self->chunk = get_minimum(self->max_block_bytes, max_bytes);
    self->rounds = divide_up(self->max_block_bytes, max_bytes);
    self->payload = self->chunk * pieces;
    self->demotes = self->args.operation == ASSAY_GATHER && self->group->count >= MANY_RANKS &&
                    self->payload > INLINE_BYTES;
}

static void use_sliced(plan *self) {
    const int64_t bytes_per_rank = get_bytes_per_rank(self, self->chunk);
    self->run = run_sliced;
    self->slice = bytes_per_rank > MIN_SLICE_BYTES ? bytes_per_rank : MIN_SLICE_BYTES;
}

static void use_direct(plan *self) {
    self->run = run_direct;
    const int32_t ranks = self->group->count;
    if (self->args.operation == ASSAY_GATHER && self->max_block_bytes <= SLOT_BYTES) {
        self->root_served_count = (ranks - 1) * GATHER_SERVED_PERCENT / 100;
    } else if (self->args.operation == ASSAY_SCATTER &&
               ranks * self->max_block_bytes < SCATTER_SERVED_BELOW) {
        self->root_served_count = (ranks - 1) * SCATTER_SERVED_PERCENT / 100;
    }
}

static void use_fetched(plan *self) {
    const int64_t bytes_per_rank = get_bytes_per_rank(self, self->max_block_bytes);
    self->run = run_fetched;
    self->chunk = get_minimum(bytes_per_rank, CHUNK);
    self->rounds = divide_up(bytes_per_rank, self->chunk);
}

static bool should_use_sliced(const plan *self) {
    const int32_t operation = self->args.operation;
    return (operation == ASSAY_REDUCE || operation == ASSAY_ALLREDUCE) &&
           (self->max_block_bytes > MAX_UNSLICED_BYTES ||
            (self->group->count - 2) * self->max_block_bytes > MAX_UNSLICED_EXTRA_BYTES);
}

static bool should_use_fetched(const plan *self) {
    const int32_t operation = self->args.operation;
    return self->group->count >= MANY_RANKS &&
           ((operation == ASSAY_BCAST && self->max_block_bytes >= FETCHED_BCAST) ||
            (operation == ASSAY_ALLREDUCE && self->max_block_bytes >= FETCHED_ALLREDUCE));
}

static bool should_use_direct(const plan *self) {
    switch (self->args.operation) {
    case ASSAY_GATHER:
    case ASSAY_SCATTER:
        return self->max_block_bytes >= DIRECT_ROOTED;
    case ASSAY_ALLGATHER:
    case ASSAY_ALLGATHERV:
        return self->group->count == 2 && self->max_block_bytes >= DIRECT_PAIR;
    case ASSAY_ALLTOALL: /* In place, a rank would overwrite blocks that others have yet to read. */
        return !self->args.in_place && self->max_block_bytes >= DIRECT_ALLTOALL;
    default:
        return false;
    }
}

static void do_nothing(const plan *self) {
    (void)self;
}

static void run_barrier(const plan *self) {
    node_group *group = self->group;
    const uint64_t round = ++group->round;
    group_acquire_slot(group, round);
    group_set_flag(group, round, POSTED);
    group_wait_for_flags(group, 0, group->count, round, POSTED);
    group_finish_round(group, round);
}

void plan_build(plan *self, node_group *group, const assay_collective *args, bool allows_cma) {
    *self = (plan){.run = do_nothing, .group = group, .args = *args};
    if (args->operation == ASSAY_BARRIER) {
        self->run = run_barrier;
        return;
    }
    assign_roles(self);
    measure_blocks(self);
    if (self->max_block_bytes == 0) {
        return;
    }
    use_staged(self); /* The other algorithms start from its sizes. */
    if (group->count == 1) {
        return;
    }
    if (allows_cma && group->has_cma && should_use_direct(self)) {
        use_direct(self);
    } else if (allows_cma && group->has_cma && should_use_fetched(self)) {
        use_fetched(self);
    } else if (should_use_sliced(self)) {
        use_sliced(self);
    }
}
