/* The expression of the `constraint` key: C's arithmetic, comparisons and logic over named values.
 */
#ifndef CONFIG_CONSTRAINT_H
#define CONFIG_CONSTRAINT_H

#include "base/arena.h"
#include "base/error.h"

typedef enum term_kind {
    TERM_UNKNOWN, /* A name without a value here, or a result that depends on one. */
    TERM_INTEGER,
    TERM_REAL,
    TERM_TEXT,
    TERM_INVALID /* The result of a division by zero, or of arithmetic on text. */
} term_kind;

typedef struct constraint_term {
    term_kind kind;
    double number;
    const char *text;
} constraint_term;

typedef enum constraint_opcode {
    OPCODE_CONSTANT,
    OPCODE_NAME,
    OPCODE_OR,
    OPCODE_AND,
    OPCODE_EQUAL,
    OPCODE_NOT_EQUAL,
    OPCODE_LESS,
    OPCODE_LESS_EQUAL,
    OPCODE_GREATER,
    OPCODE_GREATER_EQUAL,
    OPCODE_ADD,
    OPCODE_SUBTRACT,
    OPCODE_MULTIPLY,
    OPCODE_DIVIDE,
    OPCODE_REMAINDER,
    OPCODE_MIN,
    OPCODE_MAX
} constraint_opcode;

typedef struct constraint_node {
    constraint_opcode opcode;
    constraint_term constant;
    size_t name_index;
    const struct constraint_node *left, *right;
} constraint_node;

/* A zeroed constraint always holds. */
typedef struct constraint_expression {
    const constraint_node *root;
    string_list names; /* Distinct, in lower case. */
} constraint_expression;

bool parse_constraint(memory_arena *arena, const char *text, constraint_expression *expression,
                      error_info *error);

/* A value as a config spells it: a number, true or false, or text. NULL gives TERM_UNKNOWN. */
constraint_term make_constraint_term(const char *text, bool is_real);

/* `values` has one term for each of expression->names. A constraint holds unless it is false or
 * invalid whatever the unknown values are. */
bool evaluate_constraint(const constraint_expression *expression, const constraint_term *values);

#endif
