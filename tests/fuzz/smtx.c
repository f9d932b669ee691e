/* Fuzzes the .smtx reader. */
#include "matrix_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return check_matrix_file(".smtx", data, size);
}
