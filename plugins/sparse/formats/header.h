/* The banner and the size line of a Matrix Market file, or the layout of an edge list. */
#ifndef SPARSE_FORMATS_HEADER_H
#define SPARSE_FORMATS_HEADER_H

#include "sparse/matrix/matrix.h"

typedef struct text_header {
    bool has_banner;
    bool has_size;
    bool is_array;   /* Only values, in column-major order. */
    bool is_pattern; /* Only indices. */
    int32_t mirror;  /* The factor of a mirrored entry: 1, -1, or 0 for no mirroring. */
    int32_t rows;
    int32_t cols;
    int32_t entries; /* The number of entry lines that must follow. */

    bool is_edge_list; /* Its sizes are known only at the end. */
    bool has_column_names;
    char delimiter;
    int32_t field_count;
} text_header;

bool is_banner(const char *line);

/* Parses the next line of a file whose size line has not been read yet. */
assay_status header_read_line(assay_problem *problem, const char *line, text_header *header);

#endif
