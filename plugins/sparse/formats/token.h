/* Tokens and numbers in a line of text. Every line ends in '\n', which bounds every scan. */
#ifndef SPARSE_FORMATS_TOKEN_H
#define SPARSE_FORMATS_TOKEN_H

#include <assay/base.h>

/* Bytes after the end of a line that must be readable, since digits are loaded eight at a time. */
enum { LINE_PADDING_BYTES = 8 };

static inline bool is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}

/* Whether the line ends or a comment begins. */
static inline bool is_line_end(char c) {
    return c == '\n' || c == '%';
}

static inline bool is_token_end(char c) {
    return is_blank(c) || is_line_end(c);
}

static inline const char *skip_blanks(const char *cursor) {
    while (is_blank(*cursor)) {
        cursor++;
    }
    return cursor;
}

static inline const char *find_token_end(const char *cursor) {
    while (!is_token_end(*cursor)) {
        cursor++;
    }
    return cursor;
}

static inline const char *find_next_line(const char *cursor) {
    return *cursor == '\n' ? cursor + 1 : (const char *)rawmemchr(cursor, '\n') + 1;
}

static inline const char *skip_byte_order_mark(const char *line) {
    return line[0] == '\xef' && line[1] == '\xbb' && line[2] == '\xbf' ? line + 3 : line;
}

/* A token formatted for a message: truncated, with non-printable and non-ASCII bytes escaped. */
typedef struct formatted_token {
    char text[64];
} formatted_token;

formatted_token format_text(const char *start, const char *end);

static inline formatted_token format_token(const char *cursor) {
    return format_text(cursor, find_token_end(cursor));
}

static inline formatted_token format_name(const char *name) {
    return format_text(name, name + strlen(name));
}

/* Parses the token at `cursor` as a decimal number, correctly rounded and independent of the
 * locale. Returns its end, or NULL if it is not a number. Accepts Fortran's D exponent marker. */
const char *parse_number(const char *cursor, double *value);

/* As parse_number, but any character may follow the number. */
const char *parse_number_prefix(const char *cursor, double *value);

/* Sets `reason` to why the text from `start` to `end` is not a finite number. `field_name` names
 * the field. Returns ASSAY_SKIP for an infinity or NaN, and otherwise ASSAY_ERROR. */
assay_status explain_field(const char *start, const char *end, const char *field_name,
                           assay_reason *reason);

/* The same for the token at `cursor`. */
static inline assay_status explain_number(const char *cursor, const char *field_name,
                                          assay_reason *reason) {
    return explain_field(cursor, find_token_end(cursor), field_name, reason);
}

#endif
