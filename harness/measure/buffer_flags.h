/* Which usage flags apply to which buffers. */
#ifndef MEASURE_BUFFER_FLAGS_H
#define MEASURE_BUFFER_FLAGS_H

#include <assay/operation.h>

/* Whether it was built against the headers of 0.4.0, which ignored flags that do not apply. */
bool is_legacy_operation(const assay_operation *operation);

/* Returns NULL, or an error message to follow the buffer's name. For a legacy operation it removes
 * such flags from `usage` instead. `type` must be valid. `is_provided`: an input provider declares
 * it. */
const char *validate_buffer_flags(const assay_operation *operation, bool is_provided,
                                  assay_type type, uint32_t *usage);

#endif
