/* The pass of --profile over a case that has been timed. */
#ifndef SESSION_CASE_PROFILE_H
#define SESSION_CASE_PROFILE_H

#include "supervisor/dispatcher.h"

/* Adds a profile to the attachments of each row that has a time. A wrong output fails the row; any
 * other failure is a warning. Returns false after an interrupt signal. */
bool profile_case(dispatcher *workers, case_record *record, memory_arena *arena);

#endif
