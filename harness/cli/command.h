/* A command is a table of options and a function. The table drives parsing and --help. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "cli/options.h"

#include <stdio.h>

enum exit_code {
    EXIT_OK = 0,
    EXIT_FAULTS = 1,    /* A row failed, no row is ok, or an output could not be written. */
    EXIT_BAD_INPUT = 2, /* Invalid command line, config or CSV: nothing was run. */
    EXIT_SLOWER = 3,
    EXIT_INCONCLUSIVE = 4
};

typedef struct command {
    const char *name;
    const char *operands; /* For the help, such as "FILE.csv...". */
    size_t min_operands;
    size_t max_operands; /* 0 for no limit. */
    const char *summary;
    const command_option *options;
    const char *examples; /* Newline-terminated lines. */

    /* main prints any message left in `error`. */
    enum exit_code (*run)(const command_arguments *arguments, error_info *error);
} command;

extern const command run_command;
extern const command tune_command;
extern const command export_command;
extern const command check_command;
extern const command list_command;
extern const command plot_command;
extern const command report_command;
extern const command compare_command;
extern const command new_command;

#endif
