/* The kernels for f64. */
typedef double real;
#define KERNEL_SET f64_kernels

#include "sparse/cpu/kernel_set.inc.h"
