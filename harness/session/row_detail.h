/* The `detail` column. It holds no home directory and none of the launcher's arguments. */
#ifndef SESSION_ROW_DETAIL_H
#define SESSION_ROW_DETAIL_H

#include "base/string_buffer.h"
#include "supervisor/dispatcher.h"

/* An ok row's flags in English, or the cause of another status. After a failure it ends with the
 * command, starting with `command`, that reproduces only that row. */
const char *format_row_detail(memory_arena *arena, const char *command, const case_record *record,
                              size_t row_index);

/* Appends " --OPTION VALUE", or " --OPTION" if `value` is NULL, quoted for a shell. A launcher with
 * arguments becomes the variable "$LAUNCHER". */
void append_command_option(string_buffer *command, const char *option, const char *value);

#endif
