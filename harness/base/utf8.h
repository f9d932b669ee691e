/* UTF-8 decoding and sanitizing. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/arena.h"

#include <stdint.h>

#define REPLACEMENT_CHARACTER "\uFFFD"

/* Returns the code point at *position and advances past it. An invalid sequence gives U+FFFD and
 * advances by one byte. */
uint32_t decode_utf8_character(const char **position);

/* The number of code points in `string`. */
size_t count_utf8_characters(const char *string);

/* `string` as one line of valid UTF-8: control characters become spaces, and invalid bytes U+FFFD.
 * It may return `string` itself. */
const char *make_printable(memory_arena *arena, const char *string);

#endif
