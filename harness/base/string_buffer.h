/* A growable string. */
#ifndef BASE_STRING_BUFFER_H
#define BASE_STRING_BUFFER_H

#include "base/arena.h"

#include <stdarg.h>
#include <stdbool.h>

/* A zeroed buffer is empty. After the first append, `bytes` is NUL-terminated. */
typedef struct string_buffer {
    char *bytes;
    size_t length;
    size_t capacity;
} string_buffer;

__attribute__((format(printf, 2, 3))) void string_buffer_printf(string_buffer *buffer,
                                                                const char *format, ...);
__attribute__((format(printf, 2, 0))) void
string_buffer_vprintf(string_buffer *buffer, const char *format, va_list arguments);
void string_buffer_append(string_buffer *buffer, const void *bytes, size_t count);

/* Appends `word`, quoted so that a POSIX shell parses it as one word. */
void string_buffer_append_shell_word(string_buffer *buffer, const char *word);

/* Returns a copy of the contents in `arena`, and frees the buffer. */
char *string_buffer_finish(string_buffer *buffer, memory_arena *arena);
void string_buffer_free(string_buffer *buffer);

#endif
