/* The best settings in a set of results, as a header for C, C++ and CUDA. */
#ifndef RENDER_C_HEADER_H
#define RENDER_C_HEADER_H

#include "base/string_buffer.h"
#include "model/result_row.h"

/* Appends the header. Fails if no implementation has a verified setting with a time. */
bool format_c_header(memory_arena *arena, const result_row_list *rows, string_buffer *text,
                     error_info *error);

#endif
