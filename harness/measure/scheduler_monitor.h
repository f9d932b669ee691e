/* How long this process's threads have been runnable without a core, from Linux's schedstat files.
 * Where those do not exist, every delay reads zero. */
#ifndef MEASURE_SCHEDULER_MONITOR_H
#define MEASURE_SCHEDULER_MONITOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum { MAX_MONITORED_THREADS = 512 };

typedef struct monitored_thread {
    int file;
    bool is_caller;
    uint64_t activity; /* Changes whenever the thread runs. */
    uint64_t delay_ns;
} monitored_thread;

/* It starts zeroed. */
typedef struct scheduler_monitor {
    nlink_t link_count; /* Of /proc/self/task, which follows the thread count. */
    size_t thread_count;
    monitored_thread threads[MAX_MONITORED_THREADS];
} scheduler_monitor;

typedef struct scheduling_delay {
    double own_seconds;   /* Of the calling thread. */
    double other_seconds; /* The maximum over the other threads. */
    bool have_others_run;
} scheduling_delay;

/* The delays since the previous call. */
scheduling_delay read_scheduling_delay(scheduler_monitor *monitor);

/* Sleeps until the other threads have stopped spinning, or for a fraction of a second. */
void wait_for_idle_threads(scheduler_monitor *monitor);

void close_scheduler_monitor(scheduler_monitor *monitor);

#endif
