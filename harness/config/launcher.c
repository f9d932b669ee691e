#include "config/launcher.h"

#include "base/files.h"
#include "base/string_util.h"
#include "config/list_parser.h"

#include <stdlib.h>
#include <string.h>

/* Whether an option's name contains any of the NULL-terminated `substrings`. */
static bool has_option(const string_list *arguments, const char *const *substrings) {
    for (; *substrings; substrings++) {
        for (size_t i = 1; i < arguments->count; i++) {
            if (arguments->items[i][0] == '-' && strstr(arguments->items[i], *substrings)) {
                return true;
            }
        }
    }
    return false;
}

/* mpirun stays on this machine unless it is given hosts or runs in a batch job. */
static bool is_local_launcher(memory_arena *arena, const string_list *arguments) {
    static const char *const batch_variables[] = {"SLURM_JOB_ID",
                                                  "PBS_JOBID",
                                                  "LSB_JOBID",
                                                  "PE_HOSTFILE",
                                                  "OMPI_MCA_orte_default_hostfile",
                                                  "PRTE_MCA_prte_default_hostfile",
                                                  "HYDRA_HOST_FILE",
                                                  "I_MPI_HYDRA_HOST_FILE"};
    static const char *const host_options[] = {"host", "machinefile", "rankfile",
                                               "app",  "configfile",  NULL};
    for (size_t i = 0; i < COUNT_OF(batch_variables); i++) {
        if (getenv(batch_variables[i])) {
            return false;
        }
    }
    const char *program = get_path_stem(arena, arguments->items[0]);
    return (strcmp(program, "mpirun") == 0 || strcmp(program, "mpiexec") == 0) &&
           string_list_find(arguments, "-H") < 0 && string_list_find(arguments, "-f") < 0 &&
           !has_option(arguments, host_options);
}

/* Mapping by node or by slot says nothing about the placement within a node. */
static bool has_placement_option(const string_list *arguments) {
    static const char *const options[] = {"bind",     "rankfile",  "cpu-set", "cpu-list",
                                          "cpus-per", "persocket", NULL};
    for (size_t i = 2; i < arguments->count; i++) {
        const char *value = arguments->items[i];
        if (ends_with(arguments->items[i - 1], "-map-by") && !ends_with(value, "node") &&
            !ends_with(value, "slot")) {
            return true;
        }
    }
    return has_option(arguments, options) ||
           string_list_find(arguments, "hwloc_base_binding_policy") >= 0 ||
           getenv("OMPI_MCA_hwloc_base_binding_policy") ||
           getenv("PRTE_MCA_hwloc_default_binding_policy") || getenv("HYDRA_BINDING");
}

/* A first argument of the form NAME=value is cut before its value. */
static const char *get_program_name(memory_arena *arena, const char *program) {
    const char *path = arena_copy_substring(arena, program, strcspn(program, "="));
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Adds up a list such as "16(x2),8". */
static int64_t count_slurm_cpus(void) {
    int64_t total = 0;
    for (const char *item = getenv("SLURM_JOB_CPUS_PER_NODE"); item; item = strchr(item, ',')) {
        char *end = NULL;
        item += *item == ',';
        const int64_t cpu_count = (int32_t)strtol(item, &end, 10);
        total += cpu_count * (strncmp(end, "(x", 2) == 0 ? (int32_t)strtol(end + 2, NULL, 10) : 1);
    }
    return total;
}

bool launcher_parse(memory_arena *arena, const char *line, const char *directory, launcher *out,
                    error_info *error) {
    const string_list arguments = split_words(arena, strip_quotes(arena, line));
    if (arguments.count == 0) {
        return FAIL(error, "has no value");
    }
    if (string_list_find(&arguments, "-np") > 0 || string_list_find(&arguments, "-n") == 1) {
        return FAIL(error, "leave out the number of processes, which comes from 'ranks'");
    }
    *out = (launcher){.line = line,
                      .name = get_program_name(arena, arguments.items[0]),
                      .arguments = arguments,
                      .directory = directory,
                      .is_local = is_local_launcher(arena, &arguments),
                      .sets_placement = has_placement_option(&arguments),
                      .slurm_cpu_count = count_slurm_cpus()};
    return true;
}

/* The library's own launcher needs no PMI plugin in Slurm. But it cannot give each rank its own
 * GPU, and inside a job step it sees the tasks of that step, not those of the other nodes. */
static bool needs_srun(void) {
    const char *cpus_per_node = getenv("SLURM_JOB_CPUS_PER_NODE");
    const bool has_several_nodes = cpus_per_node && strpbrk(cpus_per_node, ",x");
    return getenv("SLURM_GPUS_PER_TASK") || (has_several_nodes && getenv("SLURM_STEP_NUM_TASKS"));
}

void launcher_select_default(memory_arena *arena, const assay_group *group, launcher *out) {
    const bool has_own_launcher =
        group->launcher && group->launcher[0] == '/' && is_file(group->launcher);
    if (getenv("SLURM_JOB_ID") && group->slurm_launcher && (!has_own_launcher || needs_srun())) {
        launcher_parse(arena, group->slurm_launcher, out->directory, out, &(error_info){0});
    } else if (has_own_launcher) {
        out->arguments.items[0] = group->launcher;
    }
}

static int32_t get_integer_variable(const char *name) {
    const char *value = getenv(name);
    return value ? (int32_t)strtol(value, NULL, 10) : 0;
}

/* A single task under srun is the usual way to reach a GPU node, so it does not count. */
bool is_launched_rank(int32_t *rank) {
    static const struct {
        const char *size_variable;
        const char *rank_variable;
        int32_t min_size;
    } launchers[] = {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", 1},
                     {"PMI_SIZE", "PMI_RANK", 2},
                     {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID", 2}};
    for (size_t i = 0; i < COUNT_OF(launchers); i++) {
        if (get_integer_variable(launchers[i].size_variable) >= launchers[i].min_size) {
            *rank = get_integer_variable(launchers[i].rank_variable);
            return true;
        }
    }
    return false;
}
