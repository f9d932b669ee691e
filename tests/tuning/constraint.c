/* The constraint's parser and evaluator, on examples and against C's own operators. */
#include "config/constraint.h"

#include "../harness/unit.h"

#include <string.h>

typedef enum outcome { FAILS, HOLDS, SYNTAX_ERROR } outcome;

/* a = 6, b = -4, dtype = f32 and scale = 3 (a real); any other name is unknown. */
static outcome evaluate_text(const char *text) {
    static const char *const variables[][2] = {
        {"a", "6"}, {"b", "-4"}, {"dtype", "f32"}, {"scale", "3"}};
    memory_arena arena = {0};
    error_info error = {0};
    constraint_expression expression;
    outcome result = SYNTAX_ERROR;
    if (parse_constraint(&arena, text, &expression, &error)) {
        constraint_term *values = arena_allocate(&arena, expression.names.count, sizeof *values);
        for (size_t i = 0; i < COUNT_OF(variables); i++) {
            const ptrdiff_t index = string_list_find(&expression.names, variables[i][0]);
            if (index >= 0) {
                values[index] = make_constraint_term(variables[i][1], i == 3);
            }
        }
        result = evaluate_constraint(&expression, values) ? HOLDS : FAILS;
    }
    assert_int_equal(result == SYNTAX_ERROR, error.message != NULL);
    error_clear(&error);
    arena_free(&arena);
    return result;
}

static void expect_outcome(outcome expected, const char *const *texts) {
    for (; *texts; texts++) {
        if (evaluate_text(*texts) != expected) {
            fail_msg("'%s' gave %d, expected %d", *texts, evaluate_text(*texts), expected);
        }
    }
}

static void test_examples(void **state) {
    (void)state;
    expect_outcome(HOLDS, (const char *[]){"A * 512 == 3K", "a / 4 == 1", "a / 4.0 == 1.5",
                                           "scale / 2 == 1.5", "dtype == 'F32'", "dtype != 32",
                                           "a > 1, b < 1", "a == 6 || 1 / 0", "1e-3 < 1",
                                           "a\xC2\xA0> 1", "true", NULL});
    expect_outcome(FAILS, (const char *[]){"a / 0 == 1", "a % 0 != 1", "!(1 / 0)", "dtype < 3",
                                           "dtype", "a > 1, b > 1", NULL});
    expect_outcome(SYNTAX_ERROR,
                   (const char *[]){"", "a = 6", "a & 1", "1 < a < 9", "(a", "a)", "a b", "min(a)",
                                    "abs(a)", "'f32", "3x", "a +", "a and b", "a << 1", NULL});
}

static void test_an_unknown_name_excludes_nothing_by_itself(void **state) {
    (void)state;
    expect_outcome(HOLDS, (const char *[]){"x > 1", "!(x > 1)", "x > 1 && a == 6",
                                           "x > 1 || a == 7", "x || 1 / 0", NULL});
    expect_outcome(FAILS, (const char *[]){"x > 1 && a == 7", "!(x > 1 || a == 6)", NULL});
}

static void test_deep_nesting_is_an_error(void **state) {
    (void)state;
    static char text[1 << 20];
    memset(text, '(', sizeof text - 1);
    assert_int_equal(evaluate_text(text), SYNTAX_ERROR);
}

typedef struct generated_expression {
    const char *text;
    int64_t value;
    uint32_t level; /* The precedence of its outermost operator; 6 for an operand. */
} generated_expression;

static const char *enclose_below(memory_arena *arena, generated_expression operand,
                                 uint32_t level) {
    return operand.level < level ? arena_format(arena, "(%s)", operand.text) : operand.text;
}

/* With no more parentheses than C needs, except around a comparison inside a like one. */
static generated_expression generate_expression(memory_arena *arena, random_generator *generator,
                                                int32_t depth) {
    static const generated_expression operands[] = {
        {"a", 6, 6},   {"b", -4, 6}, {"0", 0, 6},         {"3", 3, 6},
        {"-a", -6, 6}, {"!b", 0, 6}, {"max(a, b)", 6, 6}, {"min(a,b)", -4, 6}};
    if (depth == 0 || draw_random_below(generator, 6) == 0) {
        return operands[draw_random_below(generator, COUNT_OF(operands))];
    }
    const generated_expression left = generate_expression(arena, generator, depth - 1);
    const generated_expression right = generate_expression(arena, generator, depth - 1);
    const int64_t x = left.value;
    const int64_t y = right.value;
    const generated_expression results[] = {
        {"||", x || y, 0},      {"&&", x && y, 1}, {"==", x == y, 2}, {"!=", x != y, 2},
        {"<", x < y, 3},        {"<=", x <= y, 3}, {">", x > y, 3},   {">=", x >= y, 3},
        {"+", x + y, 4},        {"-", x - y, 4},   {"*", x * y, 5},   {"/", y ? x / y : 0, 5},
        {"%", y ? x % y : 0, 5}};
    generated_expression result = results[draw_random_below(generator, y ? 13 : 11)];
    const bool is_comparison = result.level == 2 || result.level == 3;
    result.text =
        arena_format(arena, "%s %s %s", enclose_below(arena, left, result.level + is_comparison),
                     result.text, enclose_below(arena, right, result.level + 1));
    return result;
}

static void test_random_expressions_evaluate_as_in_c(void **state) {
    (void)state;
    random_generator generator = {1};
    for (int32_t i = 0; i < 3000; i++) {
        memory_arena arena = {0};
        const generated_expression expression = generate_expression(&arena, &generator, 4);
        const long long value = expression.value;
        expect_outcome(
            HOLDS,
            (const char *[]){arena_format(&arena, "(%s) == %lld", expression.text, value), NULL});
        expect_outcome(FAILS,
                       (const char *[]){
                           arena_format(&arena, "(%s) == %lld", expression.text, value + 1), NULL});
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_examples),
        cmocka_unit_test(test_an_unknown_name_excludes_nothing_by_itself),
        cmocka_unit_test(test_deep_nesting_is_an_error),
        cmocka_unit_test(test_random_expressions_evaluate_as_in_c)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
