#include "synchronized_start.h"

#include <math.h>
#include <time.h>

/* Quartz clocks drift apart by up to 50 ppm: half a microsecond in this time. */
static const double OFFSET_LIFETIME = 10e-3;

/* Limits of the lead time. A longer one costs time in every sample; a rank that is later than the
 * maximum was descheduled, and no lead time would have helped. */
static const double MIN_LEAD_TIME = 5e-6;
static const double MAX_LEAD_TIME = 1e-3;

/* Round trips in one measurement of an offset. The fastest is used. */
enum { ROUND_TRIP_COUNT = 8 };

static double read_node_clock(void) {
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double read_global_clock(const start_barrier *barrier) {
    return read_node_clock() + barrier->clock_offset;
}

static void serve_clock(const start_barrier *barrier, int client) {
    for (int trip = 0; trip < ROUND_TRIP_COUNT; trip++) {
        MPI_Recv(NULL, 0, MPI_BYTE, client, 0, barrier->leaders, MPI_STATUS_IGNORE);
        const double now = read_global_clock(barrier);
        MPI_Send(&now, 1, MPI_DOUBLE, client, 0, barrier->leaders);
    }
}

/* Assumes that the server read its clock at the midpoint of the round trip. */
static void measure_clock_offset(start_barrier *barrier, int server) {
    double min_round_trip = INFINITY;
    for (int trip = 0; trip < ROUND_TRIP_COUNT; trip++) {
        double server_time = 0;
        const double send_time = read_node_clock();
        MPI_Sendrecv(NULL, 0, MPI_BYTE, server, 0, &server_time, 1, MPI_DOUBLE, server, 0,
                     barrier->leaders, MPI_STATUS_IGNORE);
        const double round_trip = read_node_clock() - send_time;
        if (round_trip < min_round_trip) {
            min_round_trip = round_trip;
            barrier->clock_offset = server_time - (send_time + round_trip / 2);
        }
    }
}

/* Propagates the global clock to the nodes along a binomial tree. */
static void measure_offsets(start_barrier *barrier) {
    if (barrier->leaders != MPI_COMM_NULL) {
        int node = 0;
        int node_count = 0;
        MPI_Comm_rank(barrier->leaders, &node);
        MPI_Comm_size(barrier->leaders, &node_count);
        for (int synchronized_count = 1; synchronized_count < node_count; synchronized_count *= 2) {
            if (node < synchronized_count && node + synchronized_count < node_count) {
                serve_clock(barrier, node + synchronized_count);
            } else if (node >= synchronized_count && node < 2 * synchronized_count) {
                measure_clock_offset(barrier, node - synchronized_count);
            }
        }
    }
    MPI_Bcast(&barrier->clock_offset, 1, MPI_DOUBLE, 0, barrier->node);
}

void start_barrier_open(start_barrier *barrier, MPI_Comm world, MPI_Comm node,
                        bool is_oversubscribed) {
    int local_rank = 0;
    int local_count = 0;
    int count = 0;
    MPI_Comm_rank(node, &local_rank);
    MPI_Comm_size(node, &local_count);
    MPI_Comm_size(world, &count);
    *barrier = (start_barrier){.world = world,
                               .node = node,
                               .is_multi_node = local_count < count,
                               .is_oversubscribed = is_oversubscribed,
                               .last_sync_time = -INFINITY,
                               .lead_time = 10 * MIN_LEAD_TIME};
    MPI_Comm_split(world, local_rank == 0 ? 0 : MPI_UNDEFINED, 0, &barrier->leaders);
    MPI_Allreduce(MPI_IN_PLACE, &barrier->is_oversubscribed, 1, MPI_C_BOOL, MPI_LOR, world);
}

void start_barrier_close(start_barrier *barrier) {
    if (barrier->leaders != MPI_COMM_NULL) {
        MPI_Comm_free(&barrier->leaders);
    }
}

/* Returns when the last rank arrived. The lead time tracks twice the maximum recent latency. */
static double find_last_arrival(start_barrier *barrier) {
    double latest[2] = {read_global_clock(barrier), barrier->latency};
    MPI_Allreduce(MPI_IN_PLACE, latest, 2, MPI_DOUBLE, MPI_MAX, barrier->world);
    const double target = fmax(2 * latest[1], 0.9 * barrier->lead_time);
    barrier->lead_time = fmin(fmax(target, MIN_LEAD_TIME), MAX_LEAD_TIME);
    return latest[0];
}

void start_barrier_wait(start_barrier *barrier) {
    double arrival = find_last_arrival(barrier);
    if (barrier->is_oversubscribed) {
        return; /* Ranks that share a core cannot start simultaneously. */
    }
    if (barrier->is_multi_node && arrival - barrier->last_sync_time > OFFSET_LIFETIME) {
        measure_offsets(barrier);
        arrival = find_last_arrival(barrier);
        barrier->last_sync_time = arrival;
    }
    barrier->latency = read_global_clock(barrier) - arrival;
    const double start_time = arrival + barrier->lead_time - barrier->clock_offset;
    while (read_node_clock() < start_time) {
    }
}
