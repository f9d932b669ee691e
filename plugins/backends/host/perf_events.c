#include "perf_events.h"

#include <dirent.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/syscall.h>
#include <unistd.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static const struct {
    const char *name;
    uint32_t type;
    uint32_t config;
    bool occurs_in_kernel; /* Other events are counted in user mode only, which needs no privilege.
                            */
} named_events[] = {
    {"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"cpu-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"ref-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES},
    {"bus-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BUS_CYCLES},
    {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {"cache-references", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES},
    {"cache-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
    {"branches", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
    {"branch-instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
    {"branch-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    {"stalled-cycles-frontend", PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND},
    {"stalled-cycles-backend", PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND},
    {"task-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK},
    {"cpu-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK},
    {"page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
    {"minor-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN},
    {"major-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ},
    {"context-switches", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES, true},
    {"cpu-migrations", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS, true},
};

/* CACHE-ACCESS, such as LLC-load-misses. The arrays are in the order of the kernel's constants. */
static bool parse_cache_event(const char *name, struct perf_event_attr *attributes) {
    static const char *const caches[] = {"L1-dcache", "L1-icache", "LLC", "dTLB",
                                         "iTLB",      "branch",    "node"};
    static const char *const accesses[] = {"loads",        "load-misses", "stores",
                                           "store-misses", "prefetches",  "prefetch-misses"};
    for (uint64_t cache = 0; cache < COUNT_OF(caches); cache++) {
        for (uint64_t access = 0; access < COUNT_OF(accesses); access++) {
            char candidate[32];
            snprintf(candidate, sizeof candidate, "%s-%s", caches[cache], accesses[access]);
            if (strcasecmp(name, candidate) == 0) {
                attributes->type = PERF_TYPE_HW_CACHE;
                attributes->config = cache | (access / 2) << 8U | (access % 2) << 16U;
                return true;
            }
        }
    }
    return false;
}

static bool parse_event(const char *name, struct perf_event_attr *attributes) {
    for (size_t i = 0; i < COUNT_OF(named_events); i++) {
        if (strcasecmp(name, named_events[i].name) == 0) {
            attributes->type = named_events[i].type;
            attributes->config = named_events[i].config;
            attributes->exclude_kernel = !named_events[i].occurs_in_kernel;
            return true;
        }
    }
    if (name[0] == 'r' && name[1] && !name[1 + strspn(name + 1, "0123456789abcdefABCDEF")]) {
        attributes->type = PERF_TYPE_RAW;
        attributes->config = strtoull(name + 1, NULL, 16);
        return true;
    }
    return parse_cache_event(name, attributes);
}

static const char *describe_open_error(int error_number) {
    if (error_number == EACCES || error_number == EPERM) {
        return "perf_event_open is not permitted; see /proc/sys/kernel/perf_event_paranoid";
    }
    if (error_number == ENOENT || error_number == EOPNOTSUPP || error_number == ENODEV ||
        error_number == ENOSYS) {
        return "this machine has no such perf event";
    }
    return strerror(error_number);
}

/* Returns an errno, or 0. A thread may have exited since it was listed. */
static int open_on_thread(perf_counter *counter, struct perf_event_attr *attributes,
                          pid_t thread_id) {
    int *descriptors = realloc(counter->descriptors, (counter->count + 1) * sizeof *descriptors);
    if (!descriptors) {
        return ENOMEM;
    }
    counter->descriptors = descriptors;
    descriptors[counter->count] =
        (int)syscall(SYS_perf_event_open, attributes, thread_id, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (descriptors[counter->count] < 0) {
        return errno == ESRCH ? 0 : errno;
    }
    counter->count++;
    return 0;
}

const char *perf_counter_open(perf_counter *counter, const char *name) {
    struct perf_event_attr attributes = {.size = sizeof attributes,
                                         .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
                                                        PERF_FORMAT_TOTAL_TIME_RUNNING,
                                         .inherit = 1,
                                         .exclude_kernel = 1,
                                         .exclude_hv = 1};
    if (!parse_event(name, &attributes)) {
        return "not the name of a perf event";
    }
    DIR *threads = opendir("/proc/self/task");
    if (!threads) {
        return "/proc/self/task cannot be read";
    }
    int error_number = 0;
    for (const struct dirent *entry = readdir(threads); entry && error_number == 0;
         entry = readdir(threads)) {
        if (entry->d_name[0] != '.') {
            error_number =
                open_on_thread(counter, &attributes, (pid_t)strtol(entry->d_name, NULL, 10));
        }
    }
    closedir(threads);
    return error_number ? describe_open_error(error_number) : NULL;
}

double perf_counter_read(const perf_counter *counter) {
    double total = 0;
    for (size_t i = 0; i < counter->count; i++) {
        struct {
            uint64_t value, enabled_ns, running_ns;
        } reading = {0};
        const bool is_read =
            read(counter->descriptors[i], &reading, sizeof reading) == sizeof reading;
        total += is_read && reading.running_ns >= reading.enabled_ns ? (double)reading.value : NAN;
    }
    return total;
}

void perf_counter_close(perf_counter *counter) {
    for (size_t i = 0; i < counter->count; i++) {
        close(counter->descriptors[i]);
    }
    free(counter->descriptors);
    *counter = (perf_counter){0};
}
