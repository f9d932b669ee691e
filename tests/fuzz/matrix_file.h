/* The property of every matrix reader: any input gives a valid matrix or a printable reason, and
 * the same matrix however the text is split into blocks. */
#ifndef TESTS_FUZZ_MATRIX_FILE_H
#define TESTS_FUZZ_MATRIX_FILE_H

#include "../sparse/fixture.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline bool is_printable_text(const char *text) {
    while (*text >= ' ' && *text <= '~') {
        text++;
    }
    return *text == '\0';
}

static inline int check_matrix_file(const char *extension, const void *data, size_t size) {
    enum { SMALL_BLOCK = 96, LARGE_BLOCK = 8192 };
    matrix single_block;
    matrix small_blocks;
    assay_reason reason = {{0}};
    const assay_status status =
        read_named_bytes(extension, data, size, LARGE_BLOCK, &single_block, &reason);
    if (status == ASSAY_OK ? !is_valid_matrix(&single_block)
                           : reason.text[0] == '\0' || !is_printable_text(reason.text)) {
        abort();
    }
    if (read_named_bytes(extension, data, size, SMALL_BLOCK, &small_blocks, &reason) == ASSAY_OK
            ? status != ASSAY_OK || !are_matrices_equal(&single_block, &small_blocks)
            : status == ASSAY_OK && !strstr(reason.text, "bytes per line")) {
        abort();
    }
    matrix_free(&single_block);
    matrix_free(&small_blocks);
    return 0;
}

#endif
