#include "measure/free_memory.h"

#include "base/files.h"
#include "base/string_util.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { STATUS_FILE_LIMIT = 1 << 16 };

static const char *read_status_file(memory_arena *arena, const char *directory, const char *name) {
    string_buffer contents = {0};
    error_info ignored_error = {0};
    read_file(arena_format(arena, "%s/%s", directory, name), STATUS_FILE_LIMIT, &contents,
              &ignored_error);
    error_clear(&ignored_error);
    return string_buffer_finish(&contents, arena);
}

static double parse_number_after(const char *contents, const char *label, double fallback) {
    const char *found = strstr(contents, label);
    char *end = NULL;
    const double number = found ? strtod(found + strlen(label), &end) : 0;
    return found && end != found + strlen(label) ? number : fallback;
}

/* The hierarchy that has the memory controller, in each version of cgroups. */
static const struct cgroup_version {
    const char *controller; /* In /proc/self/cgroup; v2 lists none. */
    const char *directory;
    const char *limit_file;
    const char *usage_labels[2]; /* In memory.stat: what cannot be reclaimed. */
} cgroup_versions[] = {
    {NULL, "", "memory.max", {"anon ", "shmem "}},
    {"memory", "/memory", "memory.limit_in_bytes", {"total_rss ", "total_shmem "}}};

/* A batch system or container sets its limit on this process's cgroup or on an ancestor. */
static double get_hierarchy_free_bytes(memory_arena *arena, const struct cgroup_version *version,
                                       const char *mount_point, const char *cgroup) {
    const char *root = arena_format(arena, "%s%s", mount_point, version->directory);
    double free_bytes = INFINITY;
    for (const char *directory = arena_format(arena, "%s%s", root, cgroup);
         strlen(directory) >= strlen(root); directory = get_path_directory(arena, directory)) {
        const double limit = parse_number_after(
            read_status_file(arena, directory, version->limit_file), "", INFINITY);
        if (isfinite(limit)) {
            const char *statistics = read_status_file(arena, directory, "memory.stat");
            free_bytes = fmin(free_bytes,
                              limit - parse_number_after(statistics, version->usage_labels[0], 0) -
                                  parse_number_after(statistics, version->usage_labels[1], 0));
        }
    }
    return free_bytes;
}

double get_cgroup_free_bytes(const char *mount_point, const char *memberships) {
    memory_arena arena = {0};
    const string_list lines = split_string(&arena, memberships, "\n");
    double free_bytes = INFINITY;
    for (size_t i = 0; i < lines.count; i++) {
        const char *first_colon = strchr(lines.items[i], ':');
        const char *second_colon = first_colon ? strchr(first_colon + 1, ':') : NULL;
        if (!second_colon) {
            continue;
        }
        const string_list controllers =
            split_string(&arena, trim_string(&arena, first_colon + 1, second_colon), ",");
        for (size_t v = 0; v < COUNT_OF(cgroup_versions); v++) {
            const struct cgroup_version *version = &cgroup_versions[v];
            if (version->controller ? string_list_find(&controllers, version->controller) >= 0
                                    : controllers.count == 0) {
                free_bytes = fmin(free_bytes, get_hierarchy_free_bytes(&arena, version, mount_point,
                                                                       second_colon + 1));
            }
        }
    }
    arena_free(&arena);
    return free_bytes;
}

static double get_rlimit_free_bytes(memory_arena *arena, int resource, const char *label) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
        return INFINITY;
    }
    return (double)limit.rlim_cur -
           1024 * parse_number_after(read_status_file(arena, "/proc/self", "status"), label, 0);
}

uint64_t get_free_host_bytes(void) {
    memory_arena arena = {0};
    double free_bytes = 1024 * parse_number_after(read_status_file(&arena, "/proc", "meminfo"),
                                                  "MemAvailable:", 0x1p40);
    free_bytes =
        fmin(free_bytes, get_cgroup_free_bytes("/sys/fs/cgroup",
                                               read_status_file(&arena, "/proc/self", "cgroup")));
    free_bytes = fmin(free_bytes, get_rlimit_free_bytes(&arena, RLIMIT_AS, "VmSize:"));
    free_bytes = fmin(free_bytes, get_rlimit_free_bytes(&arena, RLIMIT_DATA, "VmData:"));
    arena_free(&arena);
    return (uint64_t)fmax(free_bytes, 0);
}
