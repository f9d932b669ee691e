/* Fuzzes the Matrix Market reader. Any input must give a valid matrix or a reason, and the same
 * matrix however the text is split into blocks. */
#include "../sparse/fixture.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { SMALL_BLOCK = 96, LARGE_BLOCK = 8192 };
    matrix single_block;
    matrix small_blocks;
    assay_reason reason = {{0}};
    const assay_status status = read_bytes(data, size, LARGE_BLOCK, &single_block, &reason);
    if (status == ASSAY_OK ? !is_valid_matrix(&single_block) : reason.text[0] == '\0') {
        abort();
    }
    if (read_bytes(data, size, SMALL_BLOCK, &small_blocks, &reason) == ASSAY_OK
            ? status != ASSAY_OK || !are_matrices_equal(&single_block, &small_blocks)
            : status == ASSAY_OK && !strstr(reason.text, "bytes per line")) {
        abort();
    }
    matrix_free(&single_block);
    matrix_free(&small_blocks);
    return 0;
}
