/* A device for tests that behaves like a GPU: its addresses are invalid on the host, and its work
 * runs asynchronously, in order, on queues that can be held. */
#ifndef FAULT_INJECTION_SIMULATED_DEVICE_H
#define FAULT_INJECTION_SIMULATED_DEVICE_H

#include <assay/plugin.h>

/* The harness's queue, and one that is not ordered with it. */
enum { MAIN_QUEUE, SIDE_QUEUE, QUEUE_COUNT };

/* Has the queue's thread call `function` on a copy of the `bytes` at `arguments`. */
void simulated_enqueue(int32_t queue, void (*function)(void *arguments), const void *arguments,
                       size_t bytes);
void simulated_synchronize(int32_t queue);

/* The host address behind a device address, for code that runs on a queue. NULL stays NULL. */
void *simulated_map(const void *device_address);

/* A setting like a GPU's cache policy, which the device saves and restores. Its default is 0. */
extern uint64_t simulated_cache_policy;

extern const assay_device simulated_devices[];

#endif
