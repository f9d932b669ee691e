#include "base/utf8.h"

#include "base/string_buffer.h"

enum { REPLACEMENT_CODE_POINT = 0xFFFD };

uint32_t decode_utf8_character(const char **position) {
    static const uint32_t min_code_points[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*position)++;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4) {
        return bytes[0] < 0x80 ? bytes[0] : REPLACEMENT_CODE_POINT;
    }
    const unsigned continuation_count = 1U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t code = bytes[0] & (0x3FU >> continuation_count);
    for (unsigned i = 1; i <= continuation_count; i++) {
        if ((bytes[i] & 0xC0U) != 0x80U) {
            return REPLACEMENT_CODE_POINT;
        }
        code = code << 6U | (bytes[i] & 0x3FU);
    }
    const bool is_reserved = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
    if (code < min_code_points[continuation_count] || code > 0x10FFFF || is_reserved) {
        return REPLACEMENT_CODE_POINT;
    }
    *position += continuation_count;
    return code;
}

const char *make_printable(memory_arena *arena, const char *string) {
    const char *position = string;
    while (*position >= ' ' && *position <= '~') {
        position++;
    }
    if (*position == '\0') {
        return string;
    }
    string_buffer sanitized = {0};
    for (position = string; *position;) {
        const char *start = position;
        const uint32_t code = decode_utf8_character(&position);
        if (code < ' ' || (code >= 0x7F && code < 0xA0)) {
            string_buffer_printf(&sanitized, " ");
        } else if (code == REPLACEMENT_CODE_POINT) {
            string_buffer_printf(&sanitized, REPLACEMENT_CHARACTER);
        } else {
            string_buffer_append(&sanitized, start, (size_t)(position - start));
        }
    }
    return string_buffer_finish(&sanitized, arena);
}

size_t count_utf8_characters(const char *string) {
    size_t count = 0;
    for (; *string; count++) {
        decode_utf8_character(&string);
    }
    return count;
}
