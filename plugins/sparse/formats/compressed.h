/* Validation of the offsets and indices that a file in a compressed format stores. */
#ifndef SPARSE_FORMATS_COMPRESSED_H
#define SPARSE_FORMATS_COMPRESSED_H

#include <assay/base.h>

/* Fails unless offsets[0..count] ascend from 0 to `total`. */
assay_status validate_offsets(const int32_t *offsets, int32_t count, int64_t total,
                              assay_reason *reason);

/* Fails unless each index is in 0..limit-1. `axis` is "row" or "column". */
assay_status validate_indices(const int32_t *indices, int64_t count, int32_t limit,
                              const char *axis, assay_reason *reason);

#endif
