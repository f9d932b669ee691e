/* How much host memory this process can still take. */
#ifndef MEASURE_FREE_MEMORY_H
#define MEASURE_FREE_MEMORY_H

#include <stdint.h>

/* The minimum of what the machine, the cgroups and the process's resource limits still allow. */
uint64_t get_free_host_bytes(void);

/* What the cgroups, v1 or v2, under `mount_point` allow a process whose /proc/PID/cgroup holds
 * `memberships`; INFINITY if they set no limit. */
double get_cgroup_free_bytes(const char *mount_point, const char *memberships);

#endif
