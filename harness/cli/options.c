#include "cli/options.h"

#include "base/string_buffer.h"
#include "base/string_util.h"
#include "cli/command.h"

#include <getopt.h>
#include <string.h>

/* Return values of getopt_long. */
enum { OPERAND_CODE = 1, FIRST_LONG_OPTION_CODE = 256 };

/* The index of the option `name`, or that of the table's terminator. */
static size_t find_option_index(const command_option *options, const char *name) {
    size_t index = 0;
    while (options[index].name && strcmp(options[index].name, name) != 0) {
        index++;
    }
    return index;
}

const string_list *get_option_values(const command_arguments *arguments, const char *name) {
    return &arguments->values[find_option_index(arguments->command->options, name)];
}

const char *get_option_value(const command_arguments *arguments, const char *name) {
    const string_list *values = get_option_values(arguments, name);
    return values->count > 0 ? values->items[values->count - 1] : NULL;
}

static bool fail_on_option(const command_arguments *arguments, int code, const char *word,
                           error_info *error) {
    if (code == ':') {
        return FAIL(error, "%s needs a value", word);
    }
    string_list names = {0};
    for (const command_option *option = arguments->command->options; option->name; option++) {
        APPEND(arguments->arena, names, arena_format(arguments->arena, "--%s", option->name));
    }
    return FAIL(error, "%s has no option '%s'%s", arguments->command->name, word,
                format_suggestion(arguments->arena, word, &names));
}

static const char *format_command_line(memory_arena *arena, int argc, char **argv) {
    string_buffer line = {0};
    string_buffer_printf(&line, "assay");
    for (int i = 0; i < argc; i++) {
        string_buffer_printf(&line, " ");
        string_buffer_append_shell_word(&line, argv[i]);
    }
    return string_buffer_finish(&line, arena);
}

bool parse_command_arguments(command_arguments *arguments, int argc, char **argv,
                             error_info *error) {
    memory_arena *arena = arguments->arena;
    const command_option *options = arguments->command->options;
    const size_t option_count = find_option_index(options, "");
    struct option *long_options = arena_allocate(arena, option_count + 2, sizeof *long_options);
    const char *short_options = "-:h"; /* "-" returns operands in order, as OPERAND_CODE. */
    for (size_t i = 0; i < option_count; i++) {
        const bool has_value = options[i].value_name != NULL;
        const int code = options[i].letter ? options[i].letter : FIRST_LONG_OPTION_CODE + (int)i;
        long_options[i] = (struct option){options[i].name, has_value, NULL, code};
        if (options[i].letter) {
            short_options =
                arena_format(arena, "%s%c%s", short_options, code, has_value ? ":" : "");
        }
    }
    long_options[option_count] = (struct option){"help", no_argument, NULL, 'h'};
    arguments->command_line = format_command_line(arena, argc, argv);
    arguments->values = arena_allocate(arena, option_count + 1, sizeof *arguments->values);
    for (int code = 0; (code = getopt_long(argc, argv, short_options, long_options, NULL)) != -1;) {
        if (code == '?' || code == ':') {
            return fail_on_option(arguments, code, argv[optind - 1], error);
        }
        arguments->has_help = arguments->has_help || code == 'h';
        if (code == OPERAND_CODE) {
            APPEND(arena, arguments->operands, optarg);
        }
        for (size_t i = 0; i < option_count; i++) {
            if (long_options[i].val == code) {
                APPEND(arena, arguments->values[i], optarg ? optarg : "");
            }
        }
    }
    for (; optind < argc; optind++) {
        APPEND(arena, arguments->operands, argv[optind]);
    }
    return true;
}
