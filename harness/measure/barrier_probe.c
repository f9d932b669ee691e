/* A probe compares no clocks. Each rank reads its own before a reduction, and the delayed rank
 * starts its delay after that reduction, so a correct barrier returns more than the delay later. */
#include "measure/barrier_probe.h"

#include "base/clock.h"
#include "measure/random.h"

#include <math.h>
#include <sched.h>

static const double min_delay_seconds = 200e-6;
static const double max_delay_seconds = 0.1;

/* The delay exceeds the two reductions that a rank's interval also contains. */
static const double delay_per_reduction = 4;

/* Allows for clocks of different nodes that run at different rates. */
static const double min_elapsed_fraction = 0.9;

enum { MAX_SIMULATED_PROBES = 32 };

static bool needs_probes(const variant_run *run) {
    return run->operands->problem->operation->is_barrier && run->worker->group.ranks.count > 1;
}

static uint32_t draw_word(variant_run *run) {
    return get_random_word(run->operands->problem->public_view.seed, (uint64_t)run->row,
                           run->barrier_draw_count++);
}

static void call_barrier(variant_run *run) {
    const assay_status status = run->implementation->run(&run->call);
    variant_wait(run, status == ASSAY_SKIP ? ASSAY_ERROR : status);
}

typedef struct probe_times {
    double delay;
    double elapsed;
} probe_times;

static probe_times time_real_probe(variant_run *run, bool is_delayed) {
    const rank_group *group = &run->worker->group;
    rank_group_get_max(group, 0); /* So that the next reduction does not wait for a late rank. */
    const double start_time = get_monotonic_time();
    rank_group_get_max(group, 0);
    const double reduction_seconds = rank_group_get_max(group, get_monotonic_time() - start_time);
    const double delay =
        fmin(min_delay_seconds + delay_per_reduction * reduction_seconds, max_delay_seconds);
    /* Sleeping would let the core enter an idle state before the next timed call. */
    const double entry_time = get_monotonic_time() + delay;
    while (is_delayed && get_monotonic_time() < entry_time) {
        sched_yield();
    }
    call_barrier(run);
    return (probe_times){delay, get_monotonic_time() - start_time};
}

static probe_times time_simulated_probe(variant_run *run, bool is_delayed) {
    device_handle *device = run->operands->device;
    rank_group_synchronize(&run->worker->group);
    device->backend->start(&device->context);
    if (is_delayed) {
        rank_group_sleep(&run->worker->group, max_delay_seconds);
    }
    call_barrier(run);
    device->backend->stop(&device->context);
    return (probe_times){max_delay_seconds, device->backend->elapsed(&device->context)};
}

static void probe_barrier(variant_run *run, int32_t delayed_rank) {
    const rank_group *group = &run->worker->group;
    report_phase(&run->worker->reporter, run->row, PHASE_CALL);
    const probe_times times = (group->backend->simulate ? time_simulated_probe : time_real_probe)(
        run, group->ranks.rank == delayed_rank);
    if (times.elapsed < min_elapsed_fraction * times.delay && is_pending(run)) {
        measurement_fail(&run->measurement, REASON_EARLY_RETURN,
                         "returned within %.0f us, although rank %d entered after %.0f us",
                         ceil(1e6 * times.elapsed), delayed_rank, 1e6 * times.delay);
    }
}

void probe_barrier_ranks(variant_run *run) {
    if (!needs_probes(run)) {
        return;
    }
    const int32_t rank_count = run->worker->group.ranks.count;
    const int32_t stride =
        run->worker->group.backend->simulate ? 1 + (rank_count - 1) / MAX_SIMULATED_PROBES : 1;
    for (int32_t rank = 0; rank < rank_count && run->barrier_draw_count == 0; rank += stride) {
        probe_barrier(run, rank);
    }
    probe_barrier(run, (int32_t)(draw_word(run) % (uint32_t)rank_count));
    /* The next call follows with no synchronization, so a fast rank can overtake a slow one. */
}

void probe_barrier_randomly(variant_run *run) {
    while (needs_probes(run) && draw_word(run) % 2 == 0) {
        probe_barrier(run, (int32_t)(draw_word(run) % (uint32_t)run->worker->group.ranks.count));
    }
}
