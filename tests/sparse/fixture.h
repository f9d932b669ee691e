/* What the unit tests and the fuzzer need to make matrices without the harness. */
#ifndef TESTS_SPARSE_FIXTURE_H
#define TESTS_SPARSE_FIXTURE_H

#include "sparse/formats/matrix_file.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>
#include <unistd.h>

#define PICK(random, ...)                             \
    ((const char *[]){__VA_ARGS__}[random_next_below( \
        random, sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *))])

enum { MAX_MEMORY_BYTES = 128 << 20 };

static inline assay_status require_within_limit(assay_problem *problem, double bytes) {
    return bytes <= MAX_MEMORY_BYTES ? ASSAY_OK
                                     : assay_skip(problem->reason, "needs %.0f bytes", bytes);
}

static inline assay_problem create_problem(uint64_t seed, assay_reason *reason) {
    static const assay_problem_services services = {.require = require_within_limit};
    return (assay_problem){.seed = seed, .reason = reason, .harness = &services};
}

/* Reads these bytes as a file whose name ends in `extension`. */
static inline assay_status read_named_bytes(const char *extension, const void *bytes, size_t count,
                                            size_t block_bytes, matrix *result,
                                            assay_reason *reason) {
    char path[64];
    snprintf(path, sizeof path, "/tmp/matrixXXXXXX%s", extension);
    const int file = mkstemps(path, (int)strlen(extension));
    if (file < 0 || write(file, bytes, count) != (ssize_t)count) {
        abort();
    }
    assay_problem problem = create_problem(1, reason);
    *result = (matrix){0};
    const assay_status status = read_matrix_file(&problem, path, block_bytes, result);
    unlink(path);
    close(file);
    return status;
}

/* Reads them as a Matrix Market file. */
static inline assay_status read_bytes(const void *bytes, size_t count, size_t block_bytes,
                                      matrix *result, assay_reason *reason) {
    return read_named_bytes(".mtx", bytes, count, block_bytes, result, reason);
}

typedef struct memory_file {
    char *bytes;
    size_t count;
} memory_file;

/* `file` is complete after archive_write_free. The caller frees its bytes. */
static inline struct archive *open_zip(memory_file *file, bool is_compressed) {
    enum { MAX_ZIP_BYTES = 1 << 18 };
    struct archive *zip = archive_write_new();
    file->bytes = malloc(MAX_ZIP_BYTES);
    archive_write_set_format_zip(zip);
    archive_write_set_format_option(zip, "zip", "compression", is_compressed ? "deflate" : "store");
    archive_write_open_memory(zip, file->bytes, MAX_ZIP_BYTES, &file->count);
    return zip;
}

static inline void add_zip_member(struct archive *zip, const char *name, const void *bytes,
                                  size_t count) {
    struct archive_entry *member = archive_entry_new();
    archive_entry_set_pathname(member, name);
    archive_entry_set_filetype(member, AE_IFREG);
    archive_entry_set_size(member, (la_int64_t)count);
    archive_write_header(zip, member);
    archive_write_data(zip, bytes, count);
    archive_entry_free(member);
}

/* Offsets run from 0 to nnz, and columns ascend within each row and within range. */
static inline bool is_valid_matrix(const matrix *a) {
    bool valid = a->offsets[0] == 0 && a->offsets[a->rows] == a->nnz;
    for (int32_t row = 0; valid && row < a->rows; row++) {
        valid = a->offsets[row] <= a->offsets[row + 1] && a->offsets[row + 1] <= a->nnz;
        int32_t previous = -1;
        for (int32_t i = a->offsets[row]; valid && i < a->offsets[row + 1]; i++) {
            valid = a->columns[i] > previous && a->columns[i] < a->cols;
            previous = a->columns[i];
        }
    }
    return valid;
}

static inline bool are_matrices_equal(const matrix *a, const matrix *b) {
    return a->rows == b->rows && a->cols == b->cols && a->nnz == b->nnz &&
           !a->values == !b->values &&
           memcmp(a->offsets, b->offsets, sizeof(int32_t) * (a->rows + 1U)) == 0 &&
           memcmp(a->columns, b->columns, sizeof(int32_t) * a->nnz) == 0 &&
           (!a->values || memcmp(a->values, b->values, sizeof(double) * a->nnz) == 0);
}

/* The index of an entry, or -1. */
static inline int32_t find_entry(const matrix *a, int32_t row, int32_t column) {
    for (int32_t i = a->offsets[row]; i < a->offsets[row + 1]; i++) {
        if (a->columns[i] == column) {
            return i;
        }
    }
    return -1;
}

#endif
