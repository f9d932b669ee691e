#include "render/plugin_scaffold.h"

#include "base/files.h"
#include "base/glob.h"
#include "base/string_util.h"

#include <ctype.h>
#include <strings.h>

typedef struct scaffold_backend {
    const char *name;
    const char *source_extension;
    const char *header_name;
    const char *descriptor_fields;
    bool is_collective;
} scaffold_backend;

static const scaffold_backend backends[] = {{"host", "c", "plugin", "", false},
                                            {"cuda", "cu", "cuda", " .device = \"cuda\",", false},
                                            {"mpi", "c", "mpi", " .group = \"mpi\",", true}};

typedef struct template_variable {
    const char *placeholder; /* Such as "@NAME@". */
    const char *value;
} template_variable;

typedef struct template_context {
    memory_arena *arena;
    const char *directory;
    LIST(template_variable) variables;
    error_info *error;
} template_context;

static void define_variable(template_context *context, const char *placeholder, const char *value) {
    APPEND(context->arena, context->variables, (template_variable){placeholder, value});
}

/* The variable whose placeholder starts `text`, or NULL. */
static const template_variable *find_variable(const template_context *context, const char *text) {
    for (size_t i = 0; i < context->variables.count; i++) {
        const template_variable *variable = &context->variables.items[i];
        if (strncmp(text, variable->placeholder, strlen(variable->placeholder)) == 0) {
            return variable;
        }
    }
    return NULL;
}

/* Returns the template `name` with its placeholders substituted, or NULL if it cannot be read. */
static const char *expand_template(const template_context *context, const char *name) {
    string_buffer contents = {0};
    string_buffer expanded = {0};
    const bool is_read = read_file(resolve_path(context->arena, context->directory, name),
                                   MAX_INI_FILE_BYTES, &contents, context->error);
    for (const char *c = contents.bytes; is_read && *c;) {
        const template_variable *variable = find_variable(context, c);
        string_buffer_append(&expanded, variable ? variable->value : c,
                             variable ? strlen(variable->value) : 1);
        c += variable ? strlen(variable->placeholder) : 1;
    }
    string_buffer_free(&contents);
    return is_read ? string_buffer_finish(&expanded, context->arena) : NULL;
}

static bool validate_plugin_name(memory_arena *arena, const plugin_catalog *catalog,
                                 const char *name, error_info *error) {
    bool is_identifier = isalpha((unsigned char)name[0]);
    for (const char *c = name; *c; c++) {
        is_identifier = is_identifier && (isalnum((unsigned char)*c) || *c == '_' || *c == '-');
    }
    if (!is_identifier || strcasecmp(name, "global") == 0) {
        return FAIL(error,
                    "'%s' cannot name a plugin: use letters, digits, _ and -, start with a letter, "
                    "and avoid 'global'",
                    name);
    }
    const char *prefix = arena_format(arena, "%s.", name);
    for (size_t i = 0; i < catalog->implementations.count; i++) {
        const char *implementation_name = catalog->implementations.items[i].name;
        if (strncasecmp(implementation_name, prefix, strlen(prefix)) == 0) {
            return FAIL(error, "'%s' is taken by %s", name, implementation_name);
        }
    }
    return true;
}

static const scaffold_backend *select_backend(memory_arena *arena, const assay_operation *operation,
                                              const char *name, error_info *error) {
    string_list supported_names = {0};
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        if (backends[i].is_collective != operation->collective) {
            continue;
        }
        if (!name || strcasecmp(name, backends[i].name) == 0) {
            return &backends[i];
        }
        APPEND(arena, supported_names, backends[i].name);
    }
    error_set(error, "the backend '%s' does not support %s; use %s", name, operation->name,
              join_strings(arena, &supported_names, " or "));
    return NULL;
}

/* Defines the config's lines: the templates' values, and a blank for other required parameters. */
static bool define_cases(template_context *context, const assay_operation *operation) {
    memory_arena *arena = context->arena;
    string_list names = {0};
    glob_files(arena, context->directory, "*.ini", &names);
    ini_file *files = arena_allocate(arena, names.count, sizeof *files);
    for (size_t i = 0; i < names.count; i++) {
        if (!ini_file_read(arena, resolve_path(arena, context->directory, names.items[i]),
                           &files[i], context->error)) {
            return false;
        }
    }
    string_list lines = {0};
    for (const assay_parameter *parameter = operation->parameters; parameter->size; parameter++) {
        const char *value = NULL;
        for (size_t i = 0; !value && i < names.count; i++) {
            value = ini_file_get_value(&files[i], operation->name, parameter->name);
        }
        if (value || !(parameter->preset || parameter->flags & ASSAY_OPTIONAL)) {
            APPEND(arena, lines,
                   arena_format(arena, "%s = %s", parameter->name, value ? value : "; fill in"));
        }
    }
    define_variable(context, "@CASES@", join_strings(arena, &lines, "\n"));
    return true;
}

/* `word`, quoted for a shell command in a Makefile. */
static const char *quote_for_make(memory_arena *arena, const char *word) {
    string_buffer quoted = {0};
    string_buffer escaped = {0};
    string_buffer_append_shell_word(&quoted, word);
    for (const char *c = quoted.bytes; *c; c++) {
        string_buffer_printf(&escaped, "%s%c", *c == '$' ? "$" : "", *c);
    }
    string_buffer_free(&quoted);
    return string_buffer_finish(&escaped, arena);
}

/* The --plugin option that loads `operation`, or "" if it is bundled. */
static const char *format_plugin_option(memory_arena *arena, const catalog_entry *operation) {
    const char *path = operation->reference.path;
    return is_same_file(get_path_directory(arena, path), get_installed_path(arena, "lib/assay"))
               ? ""
               : arena_format(arena, " --plugin %s", quote_for_make(arena, path));
}

static const char *generate_source(template_context *context, const char *operation_name,
                                   const scaffold_backend *backend) {
    memory_arena *arena = context->arena;
    const char *name =
        arena_format(arena, "%s.%s.%s", operation_name, backend->name, backend->source_extension);
    const char *functions = expand_template(
        context, is_file(resolve_path(arena, context->directory, name)) ? name : "blank.in");
    if (!functions) {
        return NULL;
    }
    define_variable(context, "@FIELDS@",
                    arena_format(arena, "%s\n%24s%s", backend->descriptor_fields, "",
                                 strstr(functions, " setup(") ? " .setup = setup," : ""));
    const char *table = expand_template(context, "table.in");
    return table ? arena_format(arena, "%s%s", functions, table) : NULL;
}

static const char *generate_makefile(template_context *context, const scaffold_backend *backend) {
    const char *rule =
        expand_template(context, arena_format(context->arena, "%s.rule", backend->name));
    if (!rule) {
        return NULL;
    }
    define_variable(context, "@RULE@", rule);
    return expand_template(context, "Makefile.in");
}

static const char *generate_operation_source(template_context *context,
                                             const scaffold_backend *backend) {
    const char *run =
        expand_template(context, arena_format(context->arena, "operation.%s.in", backend->name));
    if (!run) {
        return NULL;
    }
    define_variable(context, "@RUN@", run);
    define_variable(context, "@HEADER@", backend->header_name);
    define_variable(context, "@FIELDS@", backend->descriptor_fields);
    return expand_template(context, "operation.in");
}

/* The requested operation. A new one has a descriptor with only its name, and no path. */
static const catalog_entry *select_operation(memory_arena *arena, const plugin_catalog *catalog,
                                             const scaffold_request *request, error_info *error) {
    if (request->operation_name) {
        return catalog_find_operation(arena, catalog, request->operation_name, error);
    }
    if (catalog_find(&catalog->operations, request->plugin_name)) {
        error_set(error,
                  "the operation '%s' exists; choose another name, or implement it with --op",
                  request->plugin_name);
        return NULL;
    }
    assay_operation *descriptor = arena_allocate(arena, 1, sizeof *descriptor);
    catalog_entry *entry = arena_allocate(arena, 1, sizeof *entry);
    entry->name = descriptor->name = request->plugin_name;
    entry->descriptor = descriptor;
    return entry;
}

bool generate_plugin_scaffold(memory_arena *arena, const plugin_catalog *catalog,
                              const scaffold_request *request,
                              scaffold_file files[SCAFFOLD_FILE_COUNT], error_info *error) {
    const char *name = request->plugin_name;
    const bool is_new = !request->operation_name;
    const catalog_entry *operation = select_operation(arena, catalog, request, error);
    const scaffold_backend *backend =
        operation && validate_plugin_name(arena, catalog, name, error)
            ? select_backend(arena, operation->descriptor, request->backend_name, error)
            : NULL;
    template_context context = {arena, get_installed_path(arena, "share/assay/templates"),
                                .error = error};
    if (!backend || (!is_new && !define_cases(&context, operation->descriptor))) {
        return false;
    }
    const char *source_name = arena_format(arena, "%s.%s", name, backend->source_extension);
    define_variable(&context, "@NAME@", name);
    define_variable(&context, "@OP@", operation->name);
    define_variable(&context, "@SOURCE@", source_name);
    define_variable(&context, "@ASSAY@", quote_for_make(arena, get_executable_path(arena)));
    define_variable(&context, "@OPERATION_PLUGIN@",
                    is_new ? "" : format_plugin_option(arena, operation));
    files[SCAFFOLD_SOURCE] =
        (scaffold_file){source_name, is_new ? generate_operation_source(&context, backend)
                                            : generate_source(&context, operation->name, backend)};
    files[SCAFFOLD_MAKEFILE] = (scaffold_file){"Makefile", generate_makefile(&context, backend)};
    files[SCAFFOLD_CONFIG] =
        (scaffold_file){arena_format(arena, "%s.ini", name),
                        expand_template(&context, is_new ? "operation_config.in" : "config.in")};
    return files[SCAFFOLD_SOURCE].contents && files[SCAFFOLD_MAKEFILE].contents &&
           files[SCAFFOLD_CONFIG].contents;
}
