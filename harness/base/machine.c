#include "base/machine.h"

#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Large enough for Linux's maximum of 8192 CPUs. Empty if the mask could not be read. */
static cpu_set_t startup_affinity[8192 / CPU_SETSIZE];

static void save_startup_affinity(void) {
    sched_getaffinity(0, sizeof startup_affinity, startup_affinity);
}

/* An executable's .preinit_array runs before the constructors of its shared libraries. */
__attribute__((section(".preinit_array"),
               used)) static void (*const preinit_entry)(void) = save_startup_affinity;

int32_t count_usable_cores(void) {
    const int32_t count = CPU_COUNT_S(sizeof startup_affinity, startup_affinity);
    return count > 0 ? count : (int32_t)sysconf(_SC_NPROCESSORS_ONLN);
}

void restore_startup_affinity(void) {
    sched_setaffinity(0, sizeof startup_affinity, startup_affinity);
}

double get_peak_resident_bytes(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return 1024 * (double)usage.ru_maxrss;
}

int32_t get_thread_id(void) {
    return (int32_t)syscall(SYS_gettid);
}

uint64_t count_heap_bytes(void) {
#if __GLIBC_PREREQ(2, 33)
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#else
    const struct mallinfo heap = mallinfo();
    return (uint64_t)(uint32_t)heap.uordblks + (uint32_t)heap.hblkhd;
#endif
}
