/* Generates the files of `assay new` from share/assay/templates. That directory holds all that is
 * specific to an operation or a backend: OP.BACKEND.c or .cu with `run` and optionally `setup`,
 * BACKEND.rule for the Makefile, and a section [OP] with initial cases in any INI file.
 * The files operation*.in make a new operation. */
#ifndef RENDER_PLUGIN_SCAFFOLD_H
#define RENDER_PLUGIN_SCAFFOLD_H

#include "catalog/catalog.h"

typedef struct scaffold_request {
    const char *plugin_name;
    const char *operation_name; /* NULL writes a new operation, named like the plugin. */
    const char *backend_name;   /* NULL selects the default for the operation. */
} scaffold_request;

typedef struct scaffold_file {
    const char *name;
    const char *contents;
} scaffold_file;

enum { SCAFFOLD_SOURCE, SCAFFOLD_MAKEFILE, SCAFFOLD_CONFIG, SCAFFOLD_FILE_COUNT };

/* Validates `request` against `catalog` and fills `files`. It writes nothing to disk. */
bool generate_plugin_scaffold(memory_arena *arena, const plugin_catalog *catalog,
                              const scaffold_request *request,
                              scaffold_file files[SCAFFOLD_FILE_COUNT], error_info *error);

#endif
