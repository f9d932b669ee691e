#include "sparse/formats/compressed.h"

assay_status validate_offsets(const int32_t *offsets, int32_t count, int64_t total,
                              assay_reason *reason) {
    if (offsets[0] != 0 || offsets[count] != total) {
        return assay_fail(reason, "the offsets run from %d to %d, not from 0 to the %lld entries",
                          offsets[0], offsets[count], (long long)total);
    }
    for (int32_t i = 0; i < count; i++) {
        if (offsets[i] > offsets[i + 1]) {
            return assay_fail(reason, "the offsets decrease from %d to %d at index %d", offsets[i],
                              offsets[i + 1], i + 1);
        }
    }
    return ASSAY_OK;
}

assay_status validate_indices(const int32_t *indices, int64_t count, int32_t limit,
                              const char *axis, assay_reason *reason) {
    for (int64_t i = 0; i < count; i++) {
        if (indices[i] < 0 || indices[i] >= limit) {
            return assay_fail(reason, "the %s index %d of entry %lld is out of range 0..%d", axis,
                              indices[i], (long long)i, limit - 1);
        }
    }
    return ASSAY_OK;
}
