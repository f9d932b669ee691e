/* Keeps home directories, which name a user, out of files that are shared. */
#ifndef BASE_REDACT_H
#define BASE_REDACT_H

#include "base/string_buffer.h"

/* `text` with "~" in place of each home directory that starts a path: $HOME, also with its symbolic
 * links resolved, /root, and such paths as /home/NAME and /gpfs/users/NAME. */
const char *redact_home_directories(memory_arena *arena, const char *text);

/* string_buffer_append_shell_word, with the variable "$HOME" in place of this user's directory. */
void append_redacted_shell_word(string_buffer *command, const char *word);

#endif
