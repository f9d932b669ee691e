/* The kernels for f32. */
typedef float real;
#define KERNEL_SET f32_kernels

#include "sparse/cpu/kernel_set.inc.h"
