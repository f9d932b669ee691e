/* The `launcher` setting: the command that starts the ranks of a collective. */
#ifndef CONFIG_LAUNCHER_H
#define CONFIG_LAUNCHER_H

#include "base/arena.h"
#include "base/error.h"

#include <assay/backend.h>

typedef struct launcher {
    const char *line; /* As the user wrote it. Its arguments may be secrets. */
    const char *name; /* The program without its directory: all that a row's detail may show. */
    string_list arguments;
    const char *directory;   /* Its paths, such as a host file, are relative to this. */
    bool is_local;           /* All ranks will run on this machine. */
    bool sets_placement;     /* It has options that map or bind the ranks. */
    int64_t slurm_cpu_count; /* In the Slurm allocation that assay runs in; 0 outside one. */
} launcher;

/* Splits `line` at spaces outside quotes. No shell interprets it. */
bool launcher_parse(memory_arena *arena, const char *line, const char *directory, launcher *out,
                    error_info *error);

/* Replaces `out`, the setting's preset, by the launcher that suits the library of `group`. */
void launcher_select_default(memory_arena *arena, const assay_group *group, launcher *out);

/* Whether a launcher started this process as one of its ranks; if so, sets `rank`. */
bool is_launched_rank(int32_t *rank);

#endif
