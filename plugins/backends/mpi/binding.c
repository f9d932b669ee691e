#include "binding.h"

#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CPUS = 8192 };

typedef struct cpu_mask {
    cpu_set_t sets[MAX_CPUS / CPU_SETSIZE];
} cpu_mask;

static cpu_mask get_affinity(void) {
    cpu_mask mask = {0};
    (void)sched_getaffinity(0, sizeof mask, mask.sets);
    return mask;
}

int32_t count_node_cores(MPI_Comm node) {
    cpu_mask mask = get_affinity();
    MPI_Allreduce(MPI_IN_PLACE, &mask, sizeof mask, MPI_BYTE, MPI_BOR, node);
    return CPU_COUNT_S(sizeof mask, mask.sets);
}

/* The lowest-numbered hardware thread of the physical core that `cpu` belongs to. */
static int get_core_id(int cpu) {
    char path[96];
    char siblings[32] = "";
    (void)snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list",
                   cpu);
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return cpu;
    }
    const long id = fgets(siblings, sizeof siblings, file) ? strtol(siblings, NULL, 10) : cpu;
    (void)fclose(file);
    return id >= 0 && id < MAX_CPUS ? (int)id : cpu;
}

/* CPUs first..first+count-1 of `available`, which must have that many. They are ordered so that
 * every physical core is used once before any is used again. */
static cpu_mask select_cpus(cpu_mask available, int first, int count) {
    cpu_mask selected = {0};
    for (int position = 0; position < first + count;) {
        bool is_core_used[MAX_CPUS] = {0};
        for (int cpu = 0; cpu < MAX_CPUS && position < first + count; cpu++) {
            if (!CPU_ISSET_S(cpu, sizeof available, available.sets)) {
                continue;
            }
            const int core = get_core_id(cpu);
            if (!is_core_used[core]) {
                is_core_used[core] = true;
                CPU_CLR_S(cpu, sizeof available, available.sets);
                if (position++ >= first) {
                    CPU_SET_S(cpu, sizeof selected, selected.sets);
                }
            }
        }
    }
    return selected;
}

void bind_rank(MPI_Comm node, int32_t thread_count) {
    const cpu_mask available = get_affinity();
    int local_rank = 0;
    int local_count = 0;
    MPI_Comm_rank(node, &local_rank);
    MPI_Comm_size(node, &local_count);
    cpu_mask *masks = calloc((size_t)local_count, sizeof *masks);
    MPI_Allgather(&available, sizeof available, MPI_BYTE, masks, sizeof available, MPI_BYTE, node);
    int index = 0;
    int64_t sharing_count = 0;
    for (int rank = 0; masks != NULL && rank < local_count; rank++) {
        if (memcmp(&masks[rank], &available, sizeof available) == 0) {
            index += rank < local_rank;
            sharing_count++;
        }
    }
    free(masks);
    if (sharing_count * thread_count <= CPU_COUNT_S(sizeof available, available.sets)) {
        const cpu_mask selected = select_cpus(available, index * thread_count, thread_count);
        (void)sched_setaffinity(0, sizeof selected, selected.sets);
    }
}
