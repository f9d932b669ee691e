/* Child processes: the harness's only fork and exec. A child has its own process group, reads
 * /dev/null, writes both output streams to one pipe, and receives SIGTERM if this process dies. No
 * shell is involved. */
#ifndef BASE_SUBPROCESS_H
#define BASE_SUBPROCESS_H

#include "base/error.h"
#include "base/string_buffer.h"

#include <sys/types.h>

enum { FIRST_INHERITED_DESCRIPTOR = 3, MAX_INHERITED_DESCRIPTORS = 2 };

typedef void output_callback(void *data, const char *bytes, size_t count);

/* Only `arguments` is required. */
typedef struct subprocess_options {
    string_list arguments;           /* argv. The program is searched for in PATH. */
    string_list environment;         /* "NAME=value", added to this process's environment. */
    string_list default_environment; /* The same, for variables that are not set yet. */
    const char *directory;           /* The working directory. */
    int inherited[MAX_INHERITED_DESCRIPTORS]; /* Renumbered from FIRST_INHERITED_DESCRIPTOR. */
    size_t inherited_count;
    output_callback *on_output; /* If NULL, the output is discarded. */
    void *data;
} subprocess_options;

/* A zeroed subprocess is not running. */
typedef struct subprocess {
    pid_t id;
    bool is_running;
    bool is_output_open;
    int output;
    int start_error; /* The errno of a failed start: ENOENT if the program was not found. */
    int status;      /* From waitpid(2), once it has exited: 0 for success. */
    output_callback *on_output;
    void *data;
} subprocess;

bool subprocess_start(subprocess *child, const subprocess_options *options, error_info *error);

/* Passes pending output to `on_output`, without blocking. */
void subprocess_read_output(subprocess *child);

/* Reads output until the child exits or `timeout_seconds` pass, and returns whether it has exited.
 * When it exits, the rest of its process group is killed. */
bool subprocess_wait(subprocess *child, double timeout_seconds);

/* Sends a running child SIGTERM, and SIGKILL after `grace_seconds`. Releases its resources. */
void subprocess_stop(subprocess *child, double grace_seconds);

/* Runs a child until it exits or an interrupt signal arrives, and appends its output to `output`.
 * Returns false only if it could not start; `child->status` tells whether it succeeded. */
bool subprocess_run(subprocess *child, subprocess_options options, string_buffer *output,
                    error_info *error);

/* "was killed by signal 11 (Segmentation fault)", "exited with status 3". With `is_wrapper`, status
 * 128 + N means that the process it wraps was killed by signal N. */
const char *describe_exit_status(memory_arena *arena, int status, bool is_wrapper);

#endif
