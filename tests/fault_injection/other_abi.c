#include <stdint.h>

__attribute__((visibility("default"))) const uint32_t assay_plugin_v2 = 8;
