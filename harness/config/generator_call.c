#include "config/generator_call.h"

#include "base/string_buffer.h"
#include "base/string_util.h"
#include "config/list_parser.h"
#include "config/scalar_parser.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

typedef struct call_parser {
    memory_arena *arena;
    const assay_generator *generator;
    int32_t generator_index;
    string_list items; /* The arguments as written. */
    value_list *calls;
    error_info *error;
} call_parser;

bool is_generator_call(const char *item) {
    return ends_with(item, ")") && item[strcspn(item, "(/.")] == '(';
}

const char *format_generator_signature(memory_arena *arena, const assay_generator *generator) {
    string_list parts = {0};
    for (const assay_parameter *argument = generator->arguments; argument && argument->size;
         argument++) {
        const char *suffix = argument->flags & ASSAY_OPTIONAL ? "?" : "";
        suffix = argument->flags & ASSAY_REPEATED ? ", ..." : suffix;
        suffix = argument->preset ? arena_format(arena, "=%s", argument->preset) : suffix;
        APPEND(arena, parts, arena_format(arena, "%s%s", argument->name, suffix));
    }
    return arena_format(arena, "%s(%s)", generator->name, join_strings(arena, &parts, ", "));
}

/* Appends a call with `count` arguments. `names` is NULL for a repeated argument; otherwise the
 * call's text omits each argument whose name is NULL. */
static void append_call(const call_parser *parser, const assay_value *arguments,
                        const char *const *names, size_t count) {
    double *numbers = arena_allocate(parser->arena, count, sizeof *numbers);
    string_buffer text = {0};
    const char *separator = "";
    string_buffer_printf(&text, "%s(", parser->generator->name);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = arguments[i].real;
        if (!names || names[i]) {
            string_buffer_printf(&text, "%s%s%s%s", separator, names ? names[i] : "",
                                 names ? "=" : "", arguments[i].text);
            separator = ", ";
        }
    }
    string_buffer_printf(&text, ")");
    APPEND(parser->arena, *parser->calls,
           (assay_value){.size = sizeof(assay_value),
                         .text = string_buffer_finish(&text, parser->arena),
                         .choice = parser->generator_index,
                         .arguments = numbers,
                         .argument_count = (int64_t)count});
}

static bool parse_repeated_argument(const call_parser *parser) {
    value_list arguments = {0};
    for (size_t i = 0; i < parser->items.count; i++) {
        const char *item = parser->items.items[i];
        if (item[0] == '0' && isdigit((uint8_t)item[1])) {
            return FAIL(parser->error, "'%s' is ambiguous: write a number with no comma", item);
        }
        if (!parse_scalar_or_range(parser->arena, parser->generator->arguments, item, &arguments,
                                   parser->error)) {
            return false;
        }
    }
    append_call(parser, arguments.items, NULL, arguments.count);
    return true;
}

/* Stores each positional or named item in `texts`, at the index of its argument in `names`. */
static bool bind_arguments(const call_parser *parser, const string_list *names,
                           const char **texts) {
    memory_arena *arena = parser->arena;
    bool has_named_argument = false;
    for (size_t i = 0; i < parser->items.count; i++) {
        const char *item = parser->items.items[i];
        const char *equals = strchr(item, '=');
        const char *name = equals ? trim_string(arena, item, equals) : NULL;
        const size_t index = name ? string_list_find_ignoring_case(names, name) : i;
        if (name && index >= names->count) {
            return FAIL(parser->error, "unknown argument '%s'%s", name,
                        format_suggestion(arena, name, names));
        }
        if (!name && (has_named_argument || index >= names->count)) {
            return FAIL(parser->error, "'%s' is %s (the decimal separator is a point)", item,
                        has_named_argument ? "a positional argument after a named one"
                                           : "one argument too many");
        }
        if (texts[index]) {
            return FAIL(parser->error, "'%s' is given twice", names->items[index]);
        }
        has_named_argument = has_named_argument || name;
        texts[index] = equals ? trim_string(arena, equals + 1, equals + strlen(equals)) : item;
    }
    return true;
}

/* `text` is NULL if the call omits the argument. */
static bool parse_argument(const call_parser *parser, const assay_parameter *argument,
                           const char *text, value_list *values) {
    text = text ? text : argument->preset;
    if (!text) {
        APPEND(parser->arena, *values, (assay_value){.real = NAN});
        return argument->flags & ASSAY_OPTIONAL ||
               FAIL(parser->error, "'%s' is missing", argument->name);
    }
    return parse_scalar_or_range(parser->arena, argument, text, values, parser->error) ||
           FAIL(parser->error, "%s: %s", argument->name, parser->error->message);
}

static bool parse_fixed_arguments(const call_parser *parser) {
    memory_arena *arena = parser->arena;
    const assay_parameter *table = parser->generator->arguments;
    string_list names = {0};
    for (const assay_parameter *argument = table; argument && argument->size; argument++) {
        APPEND(arena, names, argument->name);
    }
    const char **texts = arena_allocate(arena, names.count, sizeof *texts);
    value_list *choices = arena_allocate(arena, names.count, sizeof *choices);
    if (!bind_arguments(parser, &names, texts)) {
        return false;
    }
    for (size_t i = 0; table && i < names.count; i++) {
        if (!parse_argument(parser, &table[i], texts[i], &choices[i])) {
            return false;
        }
        names.items[i] = texts[i] ? names.items[i] : NULL;
    }
    const double call_count = count_combinations(choices, names.count);
    if (call_count + (double)parser->calls->count > MAX_CASES) {
        return FAIL(parser->error, "the ranges give %.3g calls; the limit is %d cases", call_count,
                    MAX_CASES);
    }
    assay_value *arguments = arena_allocate(arena, names.count, sizeof *arguments);
    for (size_t index = 0; index < (size_t)call_count; index++) {
        get_combination(choices, names.count, index, arguments);
        append_call(parser, arguments, names.items, names.count);
    }
    return true;
}

bool parse_generator_call(memory_arena *arena, const assay_parameter *parameter, const char *item,
                          value_list *calls, error_info *error) {
    const char *parenthesis = strchr(item, '(');
    const char *name = trim_string(arena, item, parenthesis);
    string_list names = {0};
    for (const assay_generator *generator = parameter->generators; generator && generator->size;
         generator++) {
        APPEND(arena, names, generator->name);
    }
    const size_t index = string_list_find_ignoring_case(&names, name);
    if (!parameter->generators || index == names.count) {
        return FAIL(error, "unknown generator '%s'%s", name,
                    format_suggestion(arena, name, &names));
    }
    const assay_generator *generator = &parameter->generators[index];
    const char *arguments = trim_string(arena, parenthesis + 1, item + strlen(item) - 1);
    const bool is_repeated = generator->arguments && generator->arguments->flags & ASSAY_REPEATED;
    call_parser parser = {arena, generator, (int32_t)index, .calls = calls, .error = error};
    return (split_list(arena, arguments, &parser.items, error) &&
            (is_repeated ? parse_repeated_argument(&parser)
                         : reject_ambiguous_commas(arguments, false, error) &&
                               parse_fixed_arguments(&parser))) ||
           FAIL(error, "%s: %s", format_generator_signature(arena, generator), error->message);
}
