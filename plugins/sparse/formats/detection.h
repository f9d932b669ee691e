/* Recognizes file formats by their names and first bytes. */
#ifndef SPARSE_FORMATS_DETECTION_H
#define SPARSE_FORMATS_DETECTION_H

#include <assay/base.h>

enum { PREFIX_BYTES = 512 };

/* The start of a file after decompression, followed by a zero byte. */
typedef struct file_prefix {
    char bytes[PREFIX_BYTES + 1];
    size_t count;
} file_prefix;

/* Whether the `length` characters at `word` are one of the space-separated `words`, in any case. */
bool is_listed_word(const char *word, size_t length, const char *words);

/* Whether `name` has one of the space-separated `extensions`, in any case. */
bool has_extension(const char *name, const char *extensions);

/* KONECT names its edge lists out.NAME. */
static inline bool is_konect_name(const char *name) {
    return strncmp(name, "out.", strlen("out.")) == 0;
}

bool is_smtx(const char *name, const file_prefix *prefix);

/* Returns a phrase such as "a MATLAB file", or NULL if the file may be in a supported text format.
 * Without `prefix`, only the name is considered. */
const char *identify_unsupported_format(const char *name, const file_prefix *prefix);

/* Returns ASSAY_ERROR, with a reason that begins with `subject` and `format`. */
assay_status report_unsupported_format(assay_reason *reason, const char *subject,
                                       const char *format);

#endif
