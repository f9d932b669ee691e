/* NAME.meta.ini: what ran, with which plugins, on which machine, and each column's role. */
#ifndef STORE_METADATA_H
#define STORE_METADATA_H

#include "base/string_buffer.h"
#include "model/result_row.h"

enum { RESULTS_FORMAT = 1 };

/* Whether `section` is a benchmark's [config NAME]. */
bool is_config_section(const char *section);

/* NAME.csv has NAME.meta.ini; any other name gets that extension appended. A symbolic link without
 * a meta file of its own shares that of its target. */
const char *get_metadata_path(memory_arena *arena, const char *csv_path);

/* The same for another `extension`, such as ".samples.csv". */
const char *get_sibling_path(memory_arena *arena, const char *csv_path, const char *extension);

/* A file that does not exist gives an empty list. Keys are in lower case. */
bool metadata_read(memory_arena *arena, const char *path, metadata_list *metadata,
                   error_info *error);

/* Appends the INI text. Sections come in the order of their first keys. */
void metadata_format(const metadata_list *metadata, string_buffer *text);

/* Appends the section [columns]: the role and unit of each column in file->header. */
void metadata_add_columns(memory_arena *arena, const result_file *file, metadata_list *metadata);

/* The column as [columns] describes it or, in older files, as the [config] sections imply it.
 * Its role is ROLE_UNKNOWN if neither does. */
result_column metadata_read_column(memory_arena *arena, const metadata_list *metadata,
                                   const char *name);

#endif
