/* Parses a command's arguments according to its option table. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/arena.h"
#include "base/error.h"

typedef struct command_option {
    const char *name;       /* Without the dashes. NULL terminates the table. */
    char letter;            /* The short form, or 0. */
    const char *value_name; /* For the help, such as "FILE". NULL for a flag. */
    const char *help;
} command_option;

typedef struct command_arguments {
    const struct command *command;
    const char *command_line; /* Quoted for a POSIX shell. */
    string_list operands;
    string_list *values; /* One list per option. */
    bool has_help;       /* -h or --help was given. */
    memory_arena *arena; /* Freed when the command returns. */
} command_arguments;

/* Fills `arguments`, whose `command` and `arena` must be set. argv[0] is the command's name. */
bool parse_command_arguments(command_arguments *arguments, int argc, char **argv,
                             error_info *error);

/* All values of the option `name`, in order. A flag has "" for each occurrence. The list is empty
 * if the command has no such option. */
const string_list *get_option_values(const command_arguments *arguments, const char *name);

/* The last value of the option `name`, or NULL. */
const char *get_option_value(const command_arguments *arguments, const char *name);

#endif
