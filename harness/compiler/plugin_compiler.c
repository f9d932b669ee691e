#include "compiler/plugin_compiler.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "base/string_util.h"
#include "model/variant.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SHOWN_MESSAGES = 3, MAX_OUTPUT_BYTES = 16 << 10, MAX_OPEN_DIRECTORIES = 8 };
static const double compile_timeout_seconds = 600;
static const double poll_seconds = 1e-3;

/* One distinct key that is not in the cache. */
typedef struct compile_task {
    compile_request *request;
    const compile_command *command;
    const char *key;
    const char *input;
    const char *directory; /* Not NULL while it runs. */
    subprocess child;
    string_buffer output;
    struct timespec start_time;
    double timeout_time;
} compile_task;

typedef LIST(compile_task) compile_task_list;

static const compile_command *get_command(plugin_compiler *self, const compile_request *request,
                                          error_info *error) {
    for (size_t i = 0; i < self->commands.count; i++) {
        const compile_command *command = self->commands.items[i];
        if (command->settings == request->settings &&
            strcmp(command->source_path, request->source_path) == 0) {
            return command;
        }
    }
    compile_command *command = arena_allocate(&self->arena, 1, sizeof *command);
    *command = (compile_command){request->source_path, request->settings};
    if ((!self->cache.directory && !plugin_cache_open(&self->cache, error)) ||
        !create_compile_command(&self->arena, &self->cache, command, error)) {
        error_set(error, "cannot compile %s: %s", request->source_path, error->message);
        return NULL;
    }
    APPEND(&self->arena, self->commands, command);
    return command;
}

/* The macros are in a file and not in the arguments, which nvcc would hand to a shell. A source
 * that redefines one would give every variant the same code. */
static const char *format_input(memory_arena *arena, const compile_request *request) {
    string_buffer head = {0};
    string_buffer tail = {0};
    for (size_t i = 0; i < request->defines.count; i++) {
        const char *macro = format_macro_name(arena, request->settings->define_keys.items[i]);
        const char *value = request->defines.items[i].text;
        string_buffer_printf(&head, "#define %s %s\n", macro, value);
        if (!value[strspn(value, "0123456789")]) {
            string_buffer_printf(&tail,
                                 "#ifdef %s\n#if %s != %s\n#error the source redefines %s: put its "
                                 "default under #ifndef\n#endif\n#endif\n",
                                 macro, macro, value, macro);
        }
    }
    string_buffer_printf(&head, "#include \"%s\"\n%s", request->source_path,
                         string_buffer_finish(&tail, arena));
    return string_buffer_finish(&head, arena);
}

static void collect_output(void *task, const char *bytes, size_t count) {
    string_buffer *output = &((compile_task *)task)->output;
    string_buffer_append(output, bytes, output->length < MAX_OUTPUT_BYTES ? count : 0);
}

static bool start_task(const plugin_compiler *self, memory_arena *arena, compile_task *task,
                       error_info *error) {
    task->directory = mkdtemp(resolve_path(arena, self->cache.directory, "build-XXXXXX"));
    if (!task->directory) {
        return FAIL(error, "cannot write to the plugin cache %s: %s", self->cache.directory,
                    strerror(errno));
    }
    subprocess_options options = {task->command->arguments, .directory = task->directory,
                                  .on_output = collect_output, .data = task};
    APPEND(arena, options.environment, "LC_ALL=C");
    APPEND(arena, options.environment, arena_format(arena, "TMPDIR=%s", task->directory));
    clock_gettime(CLOCK_REALTIME, &task->start_time);
    task->timeout_time = get_monotonic_time() + compile_timeout_seconds;
    const string_buffer input = {arena_copy_string(arena, task->input), strlen(task->input)};
    return write_file(resolve_path(arena, task->directory, task->command->input_name), &input,
                      error) &&
           subprocess_start(&task->child, &options, error);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

static void release_task(compile_task *task) {
    subprocess_stop(&task->child, 0);
    if (task->directory) {
        nftw(task->directory, remove_entry, MAX_OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
    }
    task->directory = NULL;
    string_buffer_free(&task->output);
}

static const char *describe_failure(memory_arena *arena, const compile_task *task) {
    if (task->child.is_running) {
        return arena_format(arena, "the compiler timed out after %.0f s", compile_timeout_seconds);
    }
    const string_list lines = split_string(arena, task->output.bytes, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (strstr(line, "error:") || strstr(line, "error #") || strstr(line, " error ") ||
            strstr(line, " fatal ") || strstr(line, "ld: ")) {
            return line;
        }
    }
    return arena_format(arena, "the compiler %s: %s",
                        describe_exit_status(arena, task->child.status, false),
                        join_strings(arena, &lines, " "));
}

/* Variants mostly repeat each other's messages. */
static void show_output(plugin_compiler *self, const compile_task *task) {
    const char *failure = task->request->failure;
    const char *summary = failure ? failure : task->command->source_path;
    if (self->on_output && task->output.length > 0 &&
        self->shown_messages.count < MAX_SHOWN_MESSAGES &&
        string_list_find(&self->shown_messages, summary) < 0) {
        APPEND(&self->arena, self->shown_messages, arena_copy_string(&self->arena, summary));
        self->on_output(self->data, task->output.bytes, task->output.length);
    }
}

static bool finish_task(plugin_compiler *self, memory_arena *arena, compile_task *task,
                        error_info *error) {
    bool is_finished = true;
    if (task->child.is_running || task->child.status != 0) {
        task->request->failure = describe_failure(arena, task);
    } else {
        is_finished = plugin_cache_add(&self->cache, arena, task->key,
                                       resolve_path(arena, task->directory, LIBRARY_FILE_NAME),
                                       resolve_path(arena, task->directory, RULE_FILE_NAME),
                                       task->start_time, &task->request->library, error);
    }
    show_output(self, task);
    release_task(task);
    return is_finished;
}

static bool run_tasks(plugin_compiler *self, memory_arena *arena, compile_task_list tasks,
                      error_info *error) {
    const size_t max_running_count = (size_t)count_usable_cores();
    size_t started_count = 0;
    size_t finished_count = 0;
    bool is_ok = true;
    while (is_ok && finished_count < tasks.count &&
           (self->deadline == 0 || get_monotonic_time() < self->deadline)) {
        if (started_count < tasks.count && started_count - finished_count < max_running_count) {
            is_ok = start_task(self, arena, &tasks.items[started_count++], error);
            continue;
        }
        sleep_seconds(poll_seconds);
        for (compile_task *task = tasks.items; is_ok && task < tasks.items + started_count;
             task++) {
            if (task->directory &&
                (subprocess_wait(&task->child, 0) || get_monotonic_time() > task->timeout_time)) {
                is_ok = finish_task(self, arena, task, error);
                finished_count++;
            }
        }
        if (self->on_progress) {
            self->on_progress(self->data, finished_count, tasks.count);
        }
        is_ok = is_ok && (!get_interrupt_signal() || FAIL(error, "interrupted"));
    }
    for (size_t i = 0; i < started_count; i++) {
        release_task(&tasks.items[i]);
    }
    return is_ok;
}

bool compile_plugins(plugin_compiler *self, memory_arena *arena, compile_request_list requests,
                     error_info *error) {
    memory_arena scratch = {0};
    string_map keys = {0};
    LIST(const compile_request *) first_requests = {0}; /* One for each of `keys`. */
    size_t *key_indices = arena_allocate(&scratch, requests.count, sizeof *key_indices);
    compile_task_list tasks = {0};
    bool is_ok = true;
    for (size_t i = 0; i < requests.count; i++) {
        compile_request *request = &requests.items[i];
        const compile_command *command = get_command(self, request, error);
        if (!command) {
            is_ok = false;
            break;
        }
        const char *input = format_input(&scratch, request);
        const char *key =
            hash_text(&scratch, arena_format(&scratch, "%s%s", command->identity, input));
        key_indices[i] = string_map_add(&scratch, &keys, key);
        if (key_indices[i] == first_requests.count) {
            APPEND(&scratch, first_requests, request);
            request->library = plugin_cache_find(&self->cache, arena, key);
            if (!request->library.path) {
                APPEND(&scratch, tasks, (compile_task){request, command, key, input});
            }
        }
    }
    is_ok = is_ok && run_tasks(self, arena, tasks, error);
    for (size_t i = 0; is_ok && i < requests.count && key_indices[i] < first_requests.count; i++) {
        requests.items[i].library = first_requests.items[key_indices[i]]->library;
        requests.items[i].failure = first_requests.items[key_indices[i]]->failure;
    }
    arena_free(&scratch);
    return is_ok;
}

void plugin_compiler_free(plugin_compiler *self) {
    arena_free(&self->cache.hashes.arena);
    arena_free(&self->arena);
}
