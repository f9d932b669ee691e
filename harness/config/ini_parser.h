/* An INI file as sections of entries with line numbers. Duplicate keys, duplicate sections and
 * empty sections are all preserved, for the caller to validate. */
#ifndef CONFIG_INI_PARSER_H
#define CONFIG_INI_PARSER_H

#include "base/arena.h"
#include "base/error.h"

enum { MAX_INI_FILE_BYTES = 16 << 20 };

typedef struct ini_entry {
    const char *key;   /* In lower case. */
    const char *value; /* Without comments, and joined with its continuation lines. */
    int line;
} ini_entry;

typedef struct ini_section {
    const char *name;
    int line;
    LIST(ini_entry) entries;
} ini_section;

typedef struct ini_file {
    const char *path;
    LIST(ini_section) sections;
} ini_file;

bool ini_file_read(memory_arena *arena, const char *path, ini_file *file, error_info *error);

/* ini_file_read for `contents` in memory. `path` is used only in messages. */
bool ini_file_parse(memory_arena *arena, const char *path, const char *contents, ini_file *file,
                    error_info *error);

/* The first value of `key` in a section called `section_name`, or NULL. */
const char *ini_file_get_value(const ini_file *file, const char *section_name, const char *key);

#endif
