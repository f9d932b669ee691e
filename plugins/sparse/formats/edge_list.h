/* Edge lists: a source, a target, and optionally a value and a timestamp on each line. */
#ifndef SPARSE_FORMATS_EDGE_LIST_H
#define SPARSE_FORMATS_EDGE_LIST_H

#include "sparse/formats/entries.h"

/* Parses a line before the first edge: a comment or the column names. At the first edge it sets
 * `has_size` and the layout instead, and that line must be parsed again by edges_parse. */
assay_status edges_read_header_line(const char *line, text_header *header, assay_reason *reason);

/* Parses a chunk. Its entries get the vertex numbers as they are written. */
void edges_parse(const text_header *header, text_chunk *chunk);

/* Makes the vertex numbers 0-based, and sets the size in `header`. */
assay_status edges_renumber(assay_problem *problem, text_header *header, entry_list *list);

#endif
