#include "base/interrupt.h"
#include "base/log.h"
#include "base/string_util.h"
#include "cli/command.h"
#include "ipc/rendezvous.h"
#include "worker/worker_main.h"

#include <signal.h>

static const command *const commands[] = {&run_command,     &tune_command,   &check_command,
                                          &list_command,    &plot_command,   &report_command,
                                          &compare_command, &export_command, &new_command};

static void print_usage(FILE *stream) {
    fputs("Usage: assay COMMAND [ARGUMENT]...\n\n"
          "Benchmarks implementations of an operation, and verifies each against a CPU reference."
          "\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        fprintf(stream, "  %-8s %.*s\n", commands[i]->name,
                (int)strcspn(commands[i]->summary, "\n"), commands[i]->summary);
    }
    fputs("\nExamples:\n", stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        fprintf(stream, "  %.*s\n", (int)strcspn(commands[i]->examples, "\n"),
                commands[i]->examples);
    }
    fputs(
        "\n'assay COMMAND --help' prints a command's options, and 'assay --version' the version.\n",
        stream);
}

static void print_command_help(memory_arena *arena, const command *selected) {
    printf("Usage: assay %s %s [OPTION]...\n\n%s\n\nOptions:\n", selected->name, selected->operands,
           selected->summary);
    for (const command_option *option = selected->options; option->name; option++) {
        const char *short_form = option->letter ? arena_format(arena, "-%c,", option->letter) : "";
        const char *long_form = arena_format(arena, "%s %s", option->name,
                                             option->value_name ? option->value_name : "");
        printf("  %-3s --%-24s %s\n", short_form, long_form, option->help);
    }
    printf("  -h, --%-24s %s\n\nExamples:\n", "help", "show this help");
    const string_list examples = split_string(arena, selected->examples, "\n");
    for (size_t i = 0; i < examples.count; i++) {
        printf("  %s\n", examples.items[i]);
    }
}

static const command *find_command(memory_arena *arena, const char *name, error_info *error) {
    string_list names = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0) {
            return commands[i];
        }
        APPEND(arena, names, commands[i]->name);
    }
    error_set(error, "unknown command '%s'%s", name, format_suggestion(arena, name, &names));
    return NULL;
}

/* argv[0] is the command's name. */
static enum exit_code execute_command(memory_arena *arena, int argc, char **argv,
                                      error_info *error) {
    const command *selected = find_command(arena, argv[0], error);
    command_arguments arguments = {.command = selected, .arena = arena};
    if (!selected || !parse_command_arguments(&arguments, argc, argv, error)) {
        return EXIT_BAD_INPUT;
    }
    if (arguments.has_help) {
        print_command_help(arena, selected);
        return EXIT_OK;
    }
    if (arguments.operands.count < selected->min_operands ||
        (selected->max_operands > 0 && arguments.operands.count > selected->max_operands)) {
        error_set(error, "usage: assay %s %s; see 'assay %s --help'", selected->name,
                  selected->operands, selected->name);
        return EXIT_BAD_INPUT;
    }
    return selected->run(&arguments, error);
}

int main(int argc, char **argv) {
    const char *first_argument = argc > 1 ? argv[1] : NULL;
    if (!first_argument || strcmp(first_argument, "--help") == 0 ||
        strcmp(first_argument, "-h") == 0 || strcmp(first_argument, "help") == 0) {
        print_usage(first_argument ? stdout : stderr);
        return first_argument ? EXIT_OK : EXIT_BAD_INPUT;
    }
    if (strcmp(first_argument, "--version") == 0) {
        puts("assay " ASSAY_VERSION);
        return EXIT_OK;
    }
    if (strcmp(first_argument, WORKER_COMMAND) == 0) {
        return run_worker(argv + 2);
    }
    /* Exceeding RLIMIT_FSIZE then fails the write with EFBIG, which callers handle. */
    signal(SIGXFSZ, SIG_IGN);
    error_info error = {0};
    memory_arena arena = {0};
    const enum exit_code code = execute_command(&arena, argc - 1, argv + 1, &error);
    arena_free(&arena);
    if (error.message) {
        log_message("%s", error.message);
        error_clear(&error);
    }
    /* Terminating by the signal lets a calling shell abort its loop or script. */
    if (get_interrupt_signal()) {
        fflush(stdout);
        signal(get_interrupt_signal(), SIG_DFL);
        raise(get_interrupt_signal());
    }
    return (int)code;
}
