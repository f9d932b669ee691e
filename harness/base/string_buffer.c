#include "base/string_buffer.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void reserve_capacity(string_buffer *buffer, size_t extra_bytes) {
    if (!buffer->bytes || buffer->length + extra_bytes >= buffer->capacity) {
        buffer->capacity = 2 * (buffer->length + extra_bytes) + 64;
        buffer->bytes = reallocate_array(buffer->bytes, buffer->capacity, 1);
    }
}

void string_buffer_vprintf(string_buffer *buffer, const char *format, va_list arguments) {
    va_list arguments_copy;
    va_copy(arguments_copy, arguments);
    reserve_capacity(buffer, 0);
    const size_t free_bytes = buffer->capacity - buffer->length;
    const size_t added_bytes =
        (size_t)vsnprintf(buffer->bytes + buffer->length, free_bytes, format, arguments);
    if (added_bytes >= free_bytes) {
        reserve_capacity(buffer, added_bytes);
        (void)vsnprintf(buffer->bytes + buffer->length, added_bytes + 1, format, arguments_copy);
    }
    va_end(arguments_copy);
    buffer->length += added_bytes;
}

void string_buffer_printf(string_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    string_buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void string_buffer_append(string_buffer *buffer, const void *bytes, size_t count) {
    reserve_capacity(buffer, count);
    if (count > 0) {
        memcpy(buffer->bytes + buffer->length, bytes, count);
    }
    buffer->length += count;
    buffer->bytes[buffer->length] = '\0';
}

void string_buffer_append_shell_word(string_buffer *buffer, const char *word) {
    bool is_safe = *word != '\0';
    for (const char *c = word; *c; c++) {
        is_safe = is_safe && (isalnum((unsigned char)*c) || strchr("_-+=./:,", *c));
    }
    if (is_safe) {
        string_buffer_printf(buffer, "%s", word);
        return;
    }
    string_buffer_printf(buffer, "'");
    for (const char *c = word; *c; c++) {
        string_buffer_append(buffer, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
    }
    string_buffer_printf(buffer, "'");
}

char *string_buffer_finish(string_buffer *buffer, memory_arena *arena) {
    char *string = arena_copy_string(arena, buffer->bytes ? buffer->bytes : "");
    string_buffer_free(buffer);
    return string;
}

void string_buffer_free(string_buffer *buffer) {
    free(buffer->bytes);
    *buffer = (string_buffer){0};
}
