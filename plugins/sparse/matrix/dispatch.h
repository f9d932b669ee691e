/* Specialization of inlined functions for each floating-point type. */
#ifndef SPARSE_MATRIX_DISPATCH_H
#define SPARSE_MATRIX_DISPATCH_H

#include <assay/base.h>

/* Calls function(type, ...) with `type` as a compile-time constant. */
#define CALL_WITH_CONSTANT_TYPE(type, function, ...) \
    switch (type) {                                  \
    case ASSAY_F16:                                  \
        function(ASSAY_F16, __VA_ARGS__);            \
        break;                                       \
    case ASSAY_BF16:                                 \
        function(ASSAY_BF16, __VA_ARGS__);           \
        break;                                       \
    case ASSAY_F32:                                  \
        function(ASSAY_F32, __VA_ARGS__);            \
        break;                                       \
    default:                                         \
        function(ASSAY_F64, __VA_ARGS__);            \
    }

#endif
