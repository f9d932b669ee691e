/* Keeps commands from replacing a file that assay did not write, or that was edited since.
 *
 * A report ends with a comment that holds its own checksum. Images cannot, so a directory of
 * figures has a manifest with the checksum of each file. */
#ifndef RENDER_OUTPUT_GUARD_H
#define RENDER_OUTPUT_GUARD_H

#include "base/error.h"
#include "base/string_buffer.h"
#include "model/result_set.h"

#include <stdint.h>

#define MANIFEST_NAME ".assay-checksums"

enum { MAX_OUTPUT_FILE_BYTES = 1 << 30 };

typedef enum output_status {
    OUTPUT_WRITTEN,
    OUTPUT_REFUSED, /* Nothing was written. */
    OUTPUT_FAILED
} output_status;

typedef struct output_policy {
    const result_set *inputs; /* Its files are never replaced, even with `force`. */
    bool force;
} output_policy;

/* The delimiters of a one-line comment. */
typedef struct comment_syntax {
    const char *prefix;
    const char *suffix;
} comment_syntax;

/* Appends the checksum comment to `contents` and writes it to `path`, creating its directory. */
output_status write_guarded_file(const char *path, string_buffer *contents, comment_syntax comment,
                                 const output_policy *policy, error_info *error);

typedef struct output_file {
    const char *name; /* Without a directory, white space or control characters. */
    string_buffer contents;
} output_file;

typedef LIST(output_file) output_file_list;

typedef struct output_directory {
    const char *path;
    uint64_t source_hash;     /* Identifies the results that the files were made from. */
    bool require_same_source; /* Refuse to replace a file with another source_hash. */
} output_directory;

/* Checks all `files` before it writes any. */
output_status write_guarded_directory(const output_directory *directory,
                                      const output_file_list *files, const output_policy *policy,
                                      error_info *error);

void output_file_list_free(output_file_list *files);

#endif
