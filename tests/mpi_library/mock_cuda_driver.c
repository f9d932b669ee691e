/* A libcuda.so.1 that reports the range in mock_device_memory as device memory. */
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))

EXPORTED uintptr_t mock_device_memory[2];

EXPORTED int cuPointerGetAttributes(unsigned count, const int *attributes, void **values,
                                    unsigned long long address);

int cuPointerGetAttributes(unsigned count, const int *attributes, void **values,
                           unsigned long long address) {
    enum { ATTRIBUTE_MEMORY_TYPE = 2, MEMORY_TYPE_DEVICE = 2, ERROR_INVALID_VALUE = 1 };
    if (count != 1 || attributes[0] != ATTRIBUTE_MEMORY_TYPE) {
        return ERROR_INVALID_VALUE;
    }
    *(unsigned *)values[0] = address >= mock_device_memory[0] && address < mock_device_memory[1]
                                 ? MEMORY_TYPE_DEVICE
                                 : 0;
    return 0;
}
