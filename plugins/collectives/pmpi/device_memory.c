/* The CUDA driver is loaded if it is installed, since the application may load it at any time. For
 * AMD and Intel GPUs, every address counts as device memory once their runtime is loaded. */
#include "device_memory.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

/* From the CUDA driver API, whose ABI is stable. */
typedef int get_pointer_attributes(unsigned count, int *attributes, void **values,
                                   unsigned long long address);
enum { CUDA_SUCCESS = 0, CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2, CU_MEMORYTYPE_HOST = 1 };

static get_pointer_attributes *query_cuda_pointer;
static bool has_other_gpu;
static atomic_bool has_other_runtime;
static _Atomic unsigned long long scanned_load_count;

static void find_drivers(void) {
    void *cuda = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
    const void *symbol = cuda != NULL ? dlsym(cuda, "cuPointerGetAttributes") : NULL;
    memcpy((void *)&query_cuda_pointer, (const void *)&symbol, sizeof symbol);
    (void)dlerror(); /* Clears the error, which is not the application's. */
    has_other_gpu = access("/dev/kfd", F_OK) == 0 || access("/sys/module/i915", F_OK) == 0 ||
                    access("/sys/module/xe", F_OK) == 0;
}

void initialize_device_memory(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, find_drivers);
}

/* Stops at the first object unless a library has been loaded since the last scan. */
static int scan_object(struct dl_phdr_info *object, size_t size, void *load_count) {
    (void)size;
    *(unsigned long long *)load_count = object->dlpi_adds;
    if (strstr(object->dlpi_name, "libhsa-runtime64") != NULL ||
        strstr(object->dlpi_name, "libze_loader") != NULL) {
        has_other_runtime = true;
    }
    return object->dlpi_adds == scanned_load_count;
}

static bool is_other_runtime_loaded(void) {
    unsigned long long load_count = 0;
    (void)dl_iterate_phdr(scan_object, &load_count);
    atomic_store_explicit(&scanned_load_count, load_count, memory_order_release);
    return has_other_runtime;
}

/* The query fails where no device memory can exist: before cuInit, or without a GPU. */
bool is_host_memory(const void *address) {
    int attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
    unsigned memory_type = 0; /* It stays 0 for memory that CUDA does not know. */
    void *value = &memory_type;
    if (has_other_gpu && is_other_runtime_loaded()) {
        return false;
    }
    return query_cuda_pointer == NULL ||
           query_cuda_pointer(1, &attribute, &value, (uintptr_t)address) != CUDA_SUCCESS ||
           memory_type <= CU_MEMORYTYPE_HOST;
}
