#include "simulator.h"

#include <assay/mpi.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <simgrid/actor.h>
#include <simgrid/host.h>
#include <simgrid/version.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { MAX_ARGUMENTS = 32 };

typedef struct rank_placement {
    sg_host_t host;
    int32_t local_rank;
    int32_t local_count;
} rank_placement;

static struct {
    int32_t rank_count;
    void (*run_rank)(void *data);
    void *data;
    rank_placement *placements;
    int32_t placed_count; /* Below rank_count if the platform has too few cores. */
} simulation;

static int compare_host_names(const void *first, const void *second) {
    return strverscmp(sg_host_get_name(*(const sg_host_t *)first),
                      sg_host_get_name(*(const sg_host_t *)second));
}

/* One rank for each core, host by host. SMPI's own order would put node-10 before node-2. */
static void place_ranks(void) {
    const size_t host_count = sg_host_count();
    sg_host_t *hosts = sg_host_list();
    qsort((void *)hosts, host_count, sizeof(sg_host_t), compare_host_names);
    simulation.placements = xbt_new0(rank_placement, (size_t)simulation.rank_count);
    for (size_t i = 0; i < host_count; i++) {
        const int32_t unplaced_count = simulation.rank_count - simulation.placed_count;
        const int32_t core_count = sg_host_core_count(hosts[i]);
        const int32_t local_count = core_count < unplaced_count ? core_count : unplaced_count;
        for (int32_t local_rank = 0; local_rank < local_count; local_rank++) {
            simulation.placements[simulation.placed_count++] =
                (rank_placement){hosts[i], local_rank, local_count};
        }
    }
    free((void *)hosts);
}

/* smpi_main names each actor after its rank. */
int32_t get_running_rank(void) {
    return (int32_t)strtol(sg_actor_self_get_name(), NULL, 10);
}

void get_rank_placement(assay_ranks *ranks) {
    ranks->rank = get_running_rank();
    ranks->count = simulation.rank_count;
    ranks->local_rank = simulation.placements[ranks->rank].local_rank;
    ranks->local_count = simulation.placements[ranks->rank].local_count;
    ranks->local_cores = ranks->local_count;
}

/* smpi_main loads this plugin as its program, and calls this function on every rank. */
__attribute__((visibility("default"))) int main(int argument_count, char **arguments) {
    (void)argument_count;
    (void)arguments;
    if (simulation.placements == NULL) {
        place_ranks();
    }
    if (simulation.placed_count == simulation.rank_count) {
        sg_actor_set_host(sg_actor_self(), simulation.placements[get_running_rank()].host);
        simulation.run_rank(simulation.data);
    }
    return 0;
}

typedef struct platform_file {
    char path[PATH_MAX];
    bool has_network_model; /* An option on the command line would override it. */
} platform_file;

/* SimGrid's parser rejects a byte order mark, so such a file is copied without it. */
static assay_status read_platform(const char *path, platform_file *platform, assay_reason *reason) {
    static const char mark[] = "\xEF\xBB\xBF";
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return assay_fail(reason, "cannot read the platform: %s", strerror(errno));
    }
    char *text = NULL;
    size_t capacity = 0;
    const ssize_t length = getdelim(&text, &capacity, '\0', file);
    const bool is_text = length > 0 && text[length - 1] != '\0';
    (void)fclose(file);
    platform->has_network_model = is_text && strstr(text, "network/model");
    (void)snprintf(platform->path, sizeof platform->path, "%s", path);
    if (is_text && strncmp(text, mark, strlen(mark)) == 0) {
        const int copy = memfd_create("platform", 0);
        (void)dprintf(copy, "%s", text + strlen(mark));
        (void)snprintf(platform->path, sizeof platform->path, "/proc/self/fd/%d", copy);
    }
    free(text);
    return is_text ? ASSAY_OK : assay_fail(reason, "the platform is empty, or is not UTF-8 text");
}

assay_status simulate_ranks(const char *platform, int32_t rank_count, void (*run_rank)(void *data),
                            void *data, assay_reason *reason) {
    simulation.rank_count = rank_count;
    simulation.run_rank = run_rank;
    simulation.data = data;
    platform_file file = {0};
    ASSAY_TRY(read_platform(platform, &file, reason));
    Dl_info plugin;
    (void)dladdr(&simulation, &plugin);
    char rank_option[64];
    (void)snprintf(rank_option, sizeof rank_option, "--cfg=smpi/np:%d", rank_count);
    const char *arguments[MAX_ARGUMENTS] = {plugin.dli_fname,
                                            "--log=root.threshold:error",
                                            "--cfg=debug/verbose-exit:no",
                                            "--cfg=smpi/privatization:no",
                                            "--cfg=smpi/simulate-computation:no",
                                            SIMGRID_VERSION < 33400 ? "--cfg=surf/precision:1e-9"
                                                                    : "--cfg=precision/timing:1e-9",
                                            rank_option,
                                            file.path};
    int count = 0;
    while (arguments[count] != NULL) {
        count++;
    }
    if (!file.has_network_model) {
        arguments[count++] = "--cfg=network/model:SMPI"; /* As in smpirun. */
    }
    /* An implementation's environment selects its algorithm, as "--cfg=NAME:VALUE,NAME:VALUE". */
    if (getenv("ASSAY_SMPI_OPTION") != NULL) {
        arguments[count++] = getenv("ASSAY_SMPI_OPTION");
    }
    char *copies[MAX_ARGUMENTS] = {0};
    for (int i = 0; i < count; i++) {
        copies[i] = xbt_strdup(arguments[i]); /* SimGrid writes to them, and keeps them. */
    }
    (void)smpi_main(plugin.dli_fname, count, copies);
    return simulation.placed_count < rank_count
               ? assay_skip(reason, "the platform has %d cores, fewer than ranks=%d",
                            simulation.placed_count, rank_count)
               : ASSAY_OK;
}
