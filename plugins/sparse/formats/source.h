/* The decompressed byte stream of a matrix file or archive. */
#ifndef SPARSE_FORMATS_SOURCE_H
#define SPARSE_FORMATS_SOURCE_H

#include "sparse/formats/detection.h"

#include <limits.h>
#include <locale.h>

typedef struct matrix_source {
    struct gzFile_s *stream; /* Passes data that is not gzip through unchanged. */
    char *chunk;
    struct archive *archive;
    locale_t name_locale; /* libarchive discards member names that the locale cannot represent. */
    /* Of the current member or the file, without its directory or a compressor's extension. Empty
     * after the last member. */
    char name[NAME_MAX + 1];
    bool is_npz; /* The source is at the first array of a SciPy archive, and has no prefix. */
    file_prefix prefix; /* Also returned by the first reads. */
    size_t prefix_position;
} matrix_source;

/* Opens a file, or the member of a tar or zip archive that members.h selects. `file` must be
 * zeroed. Call source_close in every case. */
assay_status source_open(matrix_source *file, const char *path, assay_reason *reason);

/* Reads up to `capacity` bytes of the current member and sets *count, even on failure. A short read
 * means its end, at which its checksum is verified. */
assay_status source_read_member(matrix_source *file, char *bytes, size_t capacity, size_t *count,
                                assay_reason *reason);

/* The same, but at the member's end the remainder of the archive is validated. */
assay_status source_read(matrix_source *file, char *bytes, size_t capacity, size_t *count,
                         assay_reason *reason);

/* Moves to the next member, and sets `name`. */
assay_status source_next_member(matrix_source *file, assay_reason *reason);

void source_close(matrix_source *file);

#endif
