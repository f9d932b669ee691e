/* Diagnostics on standard error. Lower layers return errors and warnings instead of logging. */
#ifndef BASE_LOG_H
#define BASE_LOG_H

#include "base/arena.h"

/* Writes one line that starts with "assay: ". */
__attribute__((format(printf, 1, 2))) void log_message(const char *format, ...);

/* Calls log_message for each of `messages`. */
void log_messages(const string_list *messages);

/* Reports a failed allocation, and allocates nothing itself. */
void log_out_of_memory(void);

#endif
