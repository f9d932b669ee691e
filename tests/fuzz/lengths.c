/* libFuzzer target: any bytes give either valid lengths or a message that names the file. */
#include "segmented/input/lengths.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *file = fmemopen((void *)data, size, "r");
    if (file == NULL) {
        return 0;
    }
    length_list list = {0};
    assay_reason reason = {{0}};
    bool is_valid = false;
    if (lengths_read(file, "fuzzed", &list, &reason) == ASSAY_OK) {
        is_valid = list.count > 0 && (size_t)list.count <= size;
        for (int64_t i = 0; i < list.count; i++) {
            is_valid &= list.lengths[i] >= 0;
        }
    } else {
        is_valid = strstr(reason.text, "fuzzed") != NULL;
    }
    if (!is_valid) {
        abort();
    }
    free(list.lengths);
    fclose(file);
    return 0;
}
