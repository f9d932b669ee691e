#include "config/constraint.h"

#include "base/number.h"
#include "base/string_util.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* It bounds the recursion of the parser and of the evaluator. */
enum { MAX_OPERANDS = 1000 };

typedef enum precedence {
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_EQUALITY,
    PRECEDENCE_ORDER,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT
} precedence;

typedef struct binary_operator {
    const char *token;
    constraint_opcode opcode;
    precedence level;
} binary_operator;

/* A token precedes its own prefixes. */
static const binary_operator operators[] = {{"||", OPCODE_OR, PRECEDENCE_OR},
                                            {"&&", OPCODE_AND, PRECEDENCE_AND},
                                            {"==", OPCODE_EQUAL, PRECEDENCE_EQUALITY},
                                            {"!=", OPCODE_NOT_EQUAL, PRECEDENCE_EQUALITY},
                                            {"<=", OPCODE_LESS_EQUAL, PRECEDENCE_ORDER},
                                            {">=", OPCODE_GREATER_EQUAL, PRECEDENCE_ORDER},
                                            {"<", OPCODE_LESS, PRECEDENCE_ORDER},
                                            {">", OPCODE_GREATER, PRECEDENCE_ORDER},
                                            {"+", OPCODE_ADD, PRECEDENCE_SUM},
                                            {"-", OPCODE_SUBTRACT, PRECEDENCE_SUM},
                                            {"*", OPCODE_MULTIPLY, PRECEDENCE_PRODUCT},
                                            {"/", OPCODE_DIVIDE, PRECEDENCE_PRODUCT},
                                            {"%", OPCODE_REMAINDER, PRECEDENCE_PRODUCT}};

typedef struct constraint_parser {
    memory_arena *arena;
    const char *cursor;
    size_t operand_count;
    string_list *names;
    error_info *error;
} constraint_parser;

static const constraint_node *parse_expression(constraint_parser *parser, precedence min_level);

static bool is_next_token(constraint_parser *parser, const char *token) {
    static const char no_break_space[] = "\xC2\xA0";
    while (isspace((unsigned char)*parser->cursor) ||
           strncmp(parser->cursor, no_break_space, 2) == 0) {
        parser->cursor += *parser->cursor == no_break_space[0] ? 2 : 1;
    }
    return strncmp(parser->cursor, token, strlen(token)) == 0;
}

static bool accept_token(constraint_parser *parser, const char *token) {
    const bool is_next = is_next_token(parser, token);
    parser->cursor += is_next ? strlen(token) : 0;
    return is_next;
}

static bool fail_at_cursor(const constraint_parser *parser, const char *expected) {
    return *parser->cursor ? FAIL(parser->error, "expected %s at '%s'", expected, parser->cursor)
                           : FAIL(parser->error, "expected %s at the end", expected);
}

static bool expect_token(constraint_parser *parser, const char *token) {
    return accept_token(parser, token) ||
           fail_at_cursor(parser, arena_format(parser->arena, "'%s'", token));
}

static const constraint_node *create_node(const constraint_parser *parser, constraint_node node) {
    return memcpy(arena_allocate(parser->arena, 1, sizeof node), &node, sizeof node);
}

static const constraint_node *create_constant(const constraint_parser *parser,
                                              constraint_term constant) {
    return create_node(parser, (constraint_node){OPCODE_CONSTANT, constant});
}

/* NULL if either operand is. */
static const constraint_node *create_operation(const constraint_parser *parser,
                                               constraint_opcode opcode,
                                               const constraint_node *left,
                                               const constraint_node *right) {
    return left && right
               ? create_node(parser, (constraint_node){opcode, .left = left, .right = right})
               : NULL;
}

/* A name or a number; the latter may have a signed exponent. */
static const char *read_word(constraint_parser *parser, bool is_number) {
    const char *start = parser->cursor;
    const char *end = start;
    while (isalnum((unsigned char)*end) || *end == '_' || *end == '.' ||
           (is_number && (*end == '-' || *end == '+') && tolower((unsigned char)end[-1]) == 'e')) {
        end++;
    }
    parser->cursor = end;
    return arena_copy_substring(parser->arena, start, (size_t)(end - start));
}

static const constraint_node *parse_literal(constraint_parser *parser) {
    const char *word = read_word(parser, true);
    double number = 0;
    if (!parse_number(word, &number, parser->error)) {
        return NULL;
    }
    const bool is_real = strchr(word, '.') || number != trunc(number);
    return create_constant(parser, (constraint_term){is_real ? TERM_REAL : TERM_INTEGER, number});
}

static const constraint_node *parse_quotation(constraint_parser *parser) {
    const char *start = parser->cursor + 1;
    const char *end = strchr(start, *parser->cursor);
    if (!end) {
        fail_at_cursor(parser, "a closed quotation");
        return NULL;
    }
    parser->cursor = end + 1;
    const char *text = arena_copy_substring(parser->arena, start, (size_t)(end - start));
    return create_constant(parser, make_constraint_term(text, false));
}

static const constraint_node *parse_call(constraint_parser *parser, const char *name) {
    if (strcmp(name, "min") != 0 && strcmp(name, "max") != 0) {
        error_set(parser->error, "unknown function '%s'; use min or max", name);
        return NULL;
    }
    const constraint_node *left = parse_expression(parser, PRECEDENCE_OR);
    const constraint_node *right =
        left && expect_token(parser, ",") ? parse_expression(parser, PRECEDENCE_OR) : NULL;
    return right && expect_token(parser, ")")
               ? create_operation(parser, strcmp(name, "min") == 0 ? OPCODE_MIN : OPCODE_MAX, left,
                                  right)
               : NULL;
}

static const constraint_node *parse_name(constraint_parser *parser) {
    const char *name = to_lower_case(parser->arena, read_word(parser, false));
    if (accept_token(parser, "(")) {
        return parse_call(parser, name);
    }
    if (strcmp(name, "true") == 0 || strcmp(name, "false") == 0) {
        return create_constant(parser, make_constraint_term(name, false));
    }
    const size_t index = string_list_add(parser->arena, parser->names, name);
    return create_node(parser, (constraint_node){OPCODE_NAME, .name_index = index});
}

static const constraint_node *parse_operand(constraint_parser *parser) {
    if (++parser->operand_count > MAX_OPERANDS) {
        error_set(parser->error, "the expression has more than %d operands", MAX_OPERANDS);
        return NULL;
    }
    if (accept_token(parser, "(")) {
        const constraint_node *inner = parse_expression(parser, PRECEDENCE_OR);
        return inner && expect_token(parser, ")") ? inner : NULL;
    }
    const unsigned char first = (unsigned char)*parser->cursor;
    if (accept_token(parser, "!") || accept_token(parser, "-")) {
        return create_operation(parser, first == '!' ? OPCODE_EQUAL : OPCODE_SUBTRACT,
                                create_constant(parser, (constraint_term){TERM_INTEGER}),
                                parse_operand(parser));
    }
    if (first == '"' || first == '\'') {
        return parse_quotation(parser);
    }
    if (isdigit(first) || first == '.') {
        return parse_literal(parser);
    }
    if (isalpha(first) || first == '_') {
        return parse_name(parser);
    }
    fail_at_cursor(parser, "a name, a number or '('");
    return NULL;
}

static const binary_operator *find_next_operator(constraint_parser *parser) {
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (is_next_token(parser, operators[i].token)) {
            return &operators[i];
        }
    }
    return NULL;
}

static const constraint_node *parse_expression(constraint_parser *parser, precedence min_level) {
    const constraint_node *left = parse_operand(parser);
    const binary_operator *previous = NULL;
    while (left) {
        const binary_operator *next = find_next_operator(parser);
        if (!next || next->level < min_level) {
            break;
        }
        if (previous && previous->level == next->level &&
            (next->level == PRECEDENCE_EQUALITY || next->level == PRECEDENCE_ORDER)) {
            error_set(parser->error, "comparisons cannot be chained at '%s'; join them with &&",
                      parser->cursor);
            return NULL;
        }
        parser->cursor += strlen(next->token);
        left = create_operation(parser, next->opcode, left,
                                parse_expression(parser, (precedence)(next->level + 1)));
        previous = next;
    }
    return left;
}

bool parse_constraint(memory_arena *arena, const char *text, constraint_expression *expression,
                      error_info *error) {
    *expression = (constraint_expression){0};
    constraint_parser parser = {arena, text, 0, &expression->names, error};
    const constraint_node *root = parse_expression(&parser, PRECEDENCE_OR);
    /* A comma is an && of lowest precedence, with which a value can continue on the next line. */
    while (root && accept_token(&parser, ",")) {
        root =
            create_operation(&parser, OPCODE_AND, root, parse_expression(&parser, PRECEDENCE_OR));
    }
    expression->root = root;
    return root &&
           (!*parser.cursor || fail_at_cursor(&parser, "one of || && == != < <= > >= + - * / %"));
}
