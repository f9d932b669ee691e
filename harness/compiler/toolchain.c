#include "compiler/toolchain.h"

#include "base/files.h"
#include "base/glob.h"
#include "base/string_util.h"
#include "base/subprocess.h"
#include "config/list_parser.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { MAX_SOURCE_BYTES = 256 << 20, MAX_QUERY_BYTES = 1 << 16 };

static const char c_flags[] = "-O3 -g1 -Wall -pipe -shared -fPIC -fvisibility=hidden -fopenmp";

/* The shared runtime is the one that assay has loaded, so it sees the plugin's launch errors. */
static const char cuda_flags[] = "-O3 -lineinfo -std=c++20 -shared -cudart shared "
                                 "-Xcompiler=-fPIC,-fvisibility=hidden";

static const char *const compiler_variables[] = {
    "CPATH",   "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",      "LD_RUN_PATH",
    "OMPI_CC", "NVCC_CCBIN",     "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "MPICH_CC"};

static void append_words(memory_arena *arena, string_list *list, string_list words) {
    for (size_t i = 0; i < words.count; i++) {
        APPEND(arena, *list, words.items[i]);
    }
}

static const char *get_variable(const char *name, const char *fallback) {
    const char *value = getenv(name);
    return value && value[strspn(value, " \t")] ? value : fallback;
}

/* The absolute path of `program`, which is searched for in `directories` unless it has a slash. */
static const char *find_program(memory_arena *arena, const char *program, const char *directories) {
    const string_list list = split_string(arena, strchr(program, '/') ? "." : directories, ":");
    for (size_t i = 0; i < list.count; i++) {
        const char *path = get_absolute_path(arena, list.items[i], program);
        if (is_file(path) && access(path, X_OK) == 0) {
            return path;
        }
    }
    return NULL;
}

/* The build passes the compiler wrapper of the MPI library that it used. */
#ifndef DEFAULT_MPICC
#define DEFAULT_MPICC "mpicc"
#endif

static bool includes_mpi(const char *source_path) {
    string_buffer source = {0};
    error_info ignored = {0};
    const bool is_included = read_file(source_path, MAX_SOURCE_BYTES, &source, &ignored) &&
                             source.bytes && strstr(source.bytes, "mpi.h>");
    error_clear(&ignored);
    string_buffer_free(&source);
    return is_included;
}

static bool select_compiler(memory_arena *arena, compile_command *command, bool is_cuda,
                            error_info *error) {
    static const char *const compilers[][2] = {
        {"CC", "cc"}, {"MPICC", DEFAULT_MPICC}, {"NVCC", "nvcc"}};
    const char *const *compiler = compilers[is_cuda ? 2 : includes_mpi(command->source_path)];
    const char *directories = get_variable("PATH", "/usr/bin");
    const char *toolkit = get_variable("CUDA_HOME", get_variable("CUDA_PATH", NULL));
    if (is_cuda) {
        directories = arena_format(arena, "%s%s%s:/usr/local/cuda/bin:/opt/cuda/bin",
                                   toolkit ? toolkit : "", toolkit ? "/bin:" : "", directories);
    }
    command->arguments = split_words(arena, get_variable(compiler[0], compiler[1]));
    const char *name = command->arguments.items[0];
    command->arguments.items[0] = find_program(arena, name, directories);
    return command->arguments.items[0] ||
           FAIL(error, "the compiler '%s' was not found; put it on PATH or set %s", name,
                compiler[0]);
}

/* Returns what the program printed, or NULL if it failed. */
static const char *query_program(memory_arena *arena, string_list arguments) {
    subprocess child;
    string_buffer output = {0};
    error_info ignored = {0};
    const bool has_run = subprocess_run(&child, (subprocess_options){arguments}, &output, &ignored);
    const char *text = string_buffer_finish(&output, arena);
    error_clear(&ignored);
    return has_run && child.status == 0 ? text : NULL;
}

/* The first `max_bytes` of a file, or "". */
static const char *read_file_start(memory_arena *arena, const char *path, size_t max_bytes) {
    char *text = arena_allocate(arena, max_bytes + 1, 1);
    FILE *stream = fopen(path, "re");
    if (stream) {
        text[fread(text, 1, max_bytes, stream)] = '\0';
        (void)fclose(stream);
    }
    return text;
}

/* Changes with a reboot, and between the nodes and containers that share a cache. */
static const char *identify_machine(memory_arena *arena) {
    struct utsname system;
    uname(&system);
    string_list devices = {0};
    glob_files(arena, "/dev", "nvidia[0-9]*", &devices);
    return hash_text(
        arena, arena_format(arena, "%s %s %s", system.nodename, join_strings(arena, &devices, " "),
                            read_file_start(arena, "/proc/sys/kernel/random/boot_id", 64)));
}

/* "9.0", one line for each GPU. The query can take a second, so its result is cached. */
static const char *get_compute_capabilities(memory_arena *arena, const plugin_cache *cache) {
    const char *path = arena_format(arena, "%s/%s.gpus", cache->directory, identify_machine(arena));
    const char *text = read_file_start(arena, path, MAX_QUERY_BYTES);
    if (!*text) {
        text = query_program(
            arena, split_words(arena, "nvidia-smi --query-gpu=compute_cap --format=csv,noheader"));
        string_buffer contents = {0};
        error_info ignored = {0};
        string_buffer_printf(&contents, "%s", text ? text : "");
        write_file(path, &contents, &ignored);
        error_clear(&ignored);
        string_buffer_free(&contents);
    }
    return text;
}

static bool contains_any(const char *text, const char *const *substrings) {
    while (*substrings && !strstr(text, *substrings)) {
        substrings++;
    }
    return *substrings;
}

static void add_cuda_flags(memory_arena *arena, const plugin_cache *cache,
                           compile_command *command) {
    static const char *const architecture_options[] = {" -arch", " -gencode", " --gpu-architecture",
                                                       " --generate-code", NULL};
    static const char *const device_link_options[] = {" -rdc", " --relocatable", "lto", NULL};
    const char *flags =
        arena_format(arena, " %s", join_strings(arena, &command->settings->cflags, " "));
    if (!contains_any(flags, device_link_options)) {
        APPEND(arena, command->arguments, "--no-device-link");
    }
    if (contains_any(flags, architecture_options)) {
        return;
    }
    const size_t old_count = command->arguments.count;
    const string_list lines = split_string(arena, get_compute_capabilities(arena, cache), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const long number = (long)(10 * strtod(lines.items[i], NULL) + 0.5);
        if (number > 0) {
            string_list_add(
                arena, &command->arguments,
                arena_format(arena, "-gencode=arch=compute_%ld,code=sm_%ld", number, number));
        }
    }
    if (command->arguments.count == old_count) {
        APPEND(arena, command->arguments, "-arch=sm_80");
    }
}

/* nvcc starts its tools through a shell. It puts paths in double quotes, and other text in none. */
static bool reject_shell_syntax(const char *word, error_info *error) {
    const bool is_path = word[0] == '/' || strncmp(word, "-I/", 3) == 0;
    const char *found = strpbrk(word, is_path ? "$`\"\\\n" : "$`\"\\\n';&|<>()*?[]{}~#!");
    return !found ||
           FAIL(error, "nvcc would pass the '%c' in '%s' to a shell; remove it", *found, word);
}

static const char *identify_command(memory_arena *arena, plugin_cache *cache,
                                    const compile_command *command) {
    const string_list *arguments = &command->arguments;
    struct stat program = {0};
    stat(arguments->items[0], &program);
    string_buffer text = {0};
    string_buffer_printf(&text, "%s\n%lld %lld\n%s\n", command->version, (long long)program.st_size,
                         (long long)program.st_mtime,
                         plugin_cache_hash_file(cache, command->source_path));
    for (size_t i = 0; i < arguments->count; i++) {
        const char *word = arguments->items[i];
        string_buffer_printf(&text, "%s\n%s %s\n", word,
                             i > 0 && word[0] == '/' ? plugin_cache_hash_file(cache, word) : "",
                             ends_with(word, "=native") ? identify_machine(arena) : "");
    }
    for (size_t i = 0; i < COUNT_OF(compiler_variables); i++) {
        string_buffer_printf(&text, "%s\n", get_variable(compiler_variables[i], ""));
    }
    return string_buffer_finish(&text, arena);
}

static bool read_version(memory_arena *arena, compile_command *command, error_info *error) {
    string_list query = {0};
    append_words(arena, &query, command->arguments);
    APPEND(arena, query, "--version");
    command->version = query_program(arena, query);
    return command->version || FAIL(error, "'%s' failed", join_strings(arena, &query, " "));
}

bool create_compile_command(memory_arena *arena, plugin_cache *cache, compile_command *command,
                            error_info *error) {
    const bool is_cuda = ends_with(command->source_path, ".cu");
    if (strpbrk(command->source_path, "\"\n")) {
        return FAIL(error, "a path with a double quote or a newline cannot be compiled");
    }
    if (!select_compiler(arena, command, is_cuda, error) || !read_version(arena, command, error)) {
        return false;
    }
    string_list *arguments = &command->arguments;
    command->input_name = is_cuda ? "variant.cu" : "variant.c";
    append_words(arena, arguments, split_words(arena, is_cuda ? cuda_flags : c_flags));
    if (is_cuda) {
        add_cuda_flags(arena, cache, command);
    }
    APPEND(arena, *arguments, arena_format(arena, "-I%s", get_installed_path(arena, "include")));
    append_words(arena, arguments, command->settings->cflags);
    append_words(arena, arguments,
                 split_words(arena, "-MD -MF " RULE_FILE_NAME " -o " LIBRARY_FILE_NAME));
    APPEND(arena, *arguments, command->input_name);
    append_words(arena, arguments, command->settings->ldflags);
    APPEND(arena, *arguments, "-lm");
    bool is_safe = !is_cuda || reject_shell_syntax(cache->directory, error);
    for (size_t i = 0; is_cuda && is_safe && i < arguments->count; i++) {
        is_safe = reject_shell_syntax(arguments->items[i], error);
    }
    command->identity = identify_command(arena, cache, command);
    return is_safe;
}
