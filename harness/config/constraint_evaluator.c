#include "config/constraint.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static constraint_term make_integer(double number) {
    return (constraint_term){TERM_INTEGER, number};
}

constraint_term make_constraint_term(const char *text, bool is_real) {
    if (!text) {
        return (constraint_term){TERM_UNKNOWN};
    }
    if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0) {
        return make_integer(strcasecmp(text, "true") == 0);
    }
    char *end = NULL;
    const double number = strtod(text, &end);
    if (end == text || *end || !isfinite(number)) {
        return (constraint_term){TERM_TEXT, 0, text};
    }
    return (constraint_term){is_real || number != trunc(number) ? TERM_REAL : TERM_INTEGER, number};
}

static bool is_number(constraint_term term) {
    return term.kind == TERM_INTEGER || term.kind == TERM_REAL;
}

static constraint_term apply_to_numbers(constraint_opcode opcode, constraint_term left,
                                        constraint_term right) {
    const double a = left.number;
    const double b = right.number;
    constraint_term result = {left.kind == right.kind ? left.kind : TERM_REAL};
    switch (opcode) {
    case OPCODE_EQUAL:
    case OPCODE_NOT_EQUAL:
        return make_integer((a == b) == (opcode == OPCODE_EQUAL));
    case OPCODE_LESS:
    case OPCODE_GREATER_EQUAL:
        return make_integer((a < b) == (opcode == OPCODE_LESS));
    case OPCODE_GREATER:
    case OPCODE_LESS_EQUAL:
        return make_integer((a > b) == (opcode == OPCODE_GREATER));
    case OPCODE_ADD:
        result.number = a + b;
        break;
    case OPCODE_SUBTRACT:
        result.number = a - b;
        break;
    case OPCODE_MULTIPLY:
        result.number = a * b;
        break;
    case OPCODE_DIVIDE:
        result.number = result.kind == TERM_INTEGER ? trunc(a / b) : a / b;
        break;
    case OPCODE_REMAINDER:
        result.number = fmod(a, b);
        break;
    default:
        result.number = opcode == OPCODE_MIN ? fmin(a, b) : fmax(a, b);
    }
    return isfinite(result.number) ? result : (constraint_term){TERM_INVALID};
}

static constraint_term evaluate_node(const constraint_node *node, const constraint_term *values);

/* Short-circuits as C does. An unknown operand matters only if the other does not decide. */
static constraint_term evaluate_logic(const constraint_node *node, const constraint_term *values) {
    const bool deciding_value = node->opcode == OPCODE_OR;
    const constraint_node *const operands[] = {node->left, node->right};
    bool is_unknown = false;
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        const constraint_term term = evaluate_node(operands[i], values);
        if (term.kind == TERM_UNKNOWN) {
            is_unknown = true;
        } else if (!is_number(term)) {
            return (constraint_term){is_unknown ? TERM_UNKNOWN : TERM_INVALID};
        } else if ((term.number != 0) == deciding_value) {
            return make_integer(deciding_value);
        }
    }
    return is_unknown ? (constraint_term){TERM_UNKNOWN} : make_integer(!deciding_value);
}

static constraint_term evaluate_node(const constraint_node *node, const constraint_term *values) {
    const constraint_opcode opcode = node->opcode;
    if (opcode == OPCODE_CONSTANT || opcode == OPCODE_NAME) {
        return opcode == OPCODE_NAME ? values[node->name_index] : node->constant;
    }
    if (opcode == OPCODE_OR || opcode == OPCODE_AND) {
        return evaluate_logic(node, values);
    }
    const constraint_term left = evaluate_node(node->left, values);
    const constraint_term right = evaluate_node(node->right, values);
    if (is_number(left) && is_number(right)) {
        return apply_to_numbers(opcode, left, right);
    }
    if (left.kind == TERM_UNKNOWN || right.kind == TERM_UNKNOWN) {
        return (constraint_term){TERM_UNKNOWN};
    }
    if (left.kind == TERM_INVALID || right.kind == TERM_INVALID ||
        (opcode != OPCODE_EQUAL && opcode != OPCODE_NOT_EQUAL)) {
        return (constraint_term){TERM_INVALID};
    }
    const bool is_equal = left.kind == right.kind && strcasecmp(left.text, right.text) == 0;
    return make_integer(is_equal == (opcode == OPCODE_EQUAL));
}

bool evaluate_constraint(const constraint_expression *expression, const constraint_term *values) {
    if (!expression->root) {
        return true;
    }
    const constraint_term result = evaluate_node(expression->root, values);
    return result.kind == TERM_UNKNOWN || (is_number(result) && result.number != 0);
}
