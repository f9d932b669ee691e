#include "render/plot/text_metrics.h"

#include "base/string_buffer.h"
#include "base/utf8.h"

#include <string.h>

/* In ems. */
static double get_character_width(uint32_t code) {
    static const struct {
        const char *characters;
        double width;
    } classes[] = {{" ',.:;/\\|ijlIJ", 0.32},
                   {"!()[]-frt", 0.41},
                   {"\"*?_`csz", 0.54},
                   {"#&+<=>^~wM", 0.86},
                   {"%@mW", 1.0}};
    if (code >= 0x80) {
        return code < 0x2C00 ? 0.8 : 1.2;
    }
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (strchr(classes[i].characters, (int)code)) {
            return classes[i].width;
        }
    }
    return code >= 'A' && code <= 'Z' ? 0.75 : 0.64;
}

double measure_text(const char *text, double font_size) {
    double ems = 0;
    while (*text) {
        ems += get_character_width(decode_utf8_character(&text));
    }
    return ems * font_size;
}

/* The end of the longest start of `text` that fits, which has at least one character. */
static const char *find_prefix_end(const char *text, double font_size, double width) {
    const char *end = text;
    for (const char *next = text; *end; end = next) {
        width -= font_size * get_character_width(decode_utf8_character(&next));
        if (width < 0 && end > text) {
            break;
        }
    }
    return end;
}

string_list wrap_text(memory_arena *arena, const char *text, double font_size, double width) {
    string_list lines = {0};
    while (*text) {
        const char *end = find_prefix_end(text, font_size, width);
        const char *space = *end ? memrchr(text, ' ', (size_t)(end - text) + 1) : NULL;
        end = space && space > text ? space : end;
        APPEND(arena, lines, arena_copy_substring(arena, text, (size_t)(end - text)));
        text = end + strspn(end, " ");
    }
    return lines;
}

const char *truncate_text(memory_arena *arena, const char *text, double font_size, double width) {
    const double full_width = measure_text(text, font_size);
    if (full_width <= width) {
        return text;
    }
    const double half = width / 2 - font_size;
    const char *head_end = find_prefix_end(text, font_size, half);
    return arena_format(arena, "%.*s…%s", (int)(head_end - text), text,
                        find_prefix_end(text, font_size, full_width - half));
}

const char *quote_gnuplot_string(memory_arena *arena, const char *text) {
    string_buffer out = {0};
    string_buffer_printf(&out, "\"");
    for (const char *c = make_printable(arena, text); *c; c++) {
        if (*c == '`' || *c == '@' || *c == '\\') {
            string_buffer_printf(&out, "\\%03o", *c); /* Commands, macros and escapes. */
        } else if (*c == '&' && c[1] == '#') {
            string_buffer_printf(&out,
                                 "&\u2060"); /* gnuplot would put "&#x" into an SVG unescaped. */
        } else {
            string_buffer_printf(&out, "%s%c", *c == '"' ? "\\" : "", *c);
        }
    }
    string_buffer_printf(&out, "\"");
    return string_buffer_finish(&out, arena);
}
