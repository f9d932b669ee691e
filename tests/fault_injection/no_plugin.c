#include <stdint.h>

__attribute__((visibility("default"))) const uint32_t something_else = 1;
