#include "base/number.h"
#include "base/string_buffer.h"
#include "base/string_util.h"
#include "config/ini_parser.h"
#include "config/value_parser.h"
#include "unit.h"

#include <math.h>

static const assay_parameter grid_arguments[] = {ASSAY_PARAMETER(.name = "n", .minimum = 1),
                                                 ASSAY_PARAMETER(.name = "dof", .preset = "1"),
                                                 ASSAY_END};
static const assay_parameter list_arguments[] = {
    ASSAY_PARAMETER(.name = "n", .flags = ASSAY_REPEATED), ASSAY_END};
static const assay_generator generators[] = {
    ASSAY_GENERATOR(.name = "grid", .arguments = grid_arguments),
    ASSAY_GENERATOR(.name = "list", .arguments = list_arguments), ASSAY_END};
static const assay_parameter integer = ASSAY_PARAMETER(.name = "k");
static const assay_parameter real = ASSAY_PARAMETER(.name = "alpha", .kind = ASSAY_REAL);
static const assay_parameter input =
    ASSAY_PARAMETER(.name = "matrix", .kind = ASSAY_INPUT, .generators = generators);

/* Returns the values as "a|b|c", or "!" and the error message. */
static const char *parse_to_text(memory_arena *arena, const assay_parameter *parameter,
                                 const char *list) {
    value_list values = {0};
    string_list texts = {0};
    error_info error = {0};
    if (!parse_values(arena, parameter, list, ".", &values, &error)) {
        const char *message = arena_format(arena, "!%s", error.message);
        error_clear(&error);
        return message;
    }
    for (size_t i = 0; i < values.count; i++) {
        APPEND(arena, texts, values.items[i].text);
    }
    return join_strings(arena, &texts, "|");
}

typedef struct value_test_case {
    const assay_parameter *parameter;
    const char *list;
    const char *expected;
} value_test_case;

static void valid_lists_give_the_expected_values(void **state) {
    (void)state;
    static const value_test_case test_cases[] = {
        {&integer, "64K, 64 KiB, 65536, 64kb, 1e6, 1.5M", "65536|1000000|1572864"},
        {&integer, "8..4K *8", "8|64|512|4096"},
        {&integer, "10 .. 45 + 10, 7,", "10|20|30|40|7"},
        {&integer, "1e+2..1e+3 +4.5e+2", "100|550|1000"},
        {&integer, "\"1, 2\"", "1|2"},
        {&integer, "'1', \"2\"", "1|2"},
        {&integer, "8,16,32", "8|16|32"},
        {&integer, "8,4K", "8|4096"},
        {&integer, "1..3 *1.2", "1|2|3"},
        {&real, "0..0.3 +0.1, -2, .5", "0|0.1|0.2|0.3|-2|0.5"},
        {&real, "0.5,1.5", "0.5|1.5"},
        {&input, "GRID( 2K ), grid(Dof = 3, n=4), grid(4, 3)", "grid(n=2048)|grid(n=4, dof=3)"},
        {&input, "grid(n=8..32 *2)", "grid(n=8)|grid(n=16)|grid(n=32)"},
        {&input, "grid(1..2 +1, dof=2..4 *2)",
         "grid(n=1, dof=2)|grid(n=1, dof=4)|grid(n=2, dof=2)|grid(n=2, dof=4)"},
        {&input, "list(0..4 +2, 9)", "list(0, 2, 4, 9)"},
        {&input, "grid(1..4 +1), !GRID(2..3 +1)", "grid(n=1)|grid(n=4)"},
        {&input, "!list*, grid(1), list(2)", "grid(n=1)"}};
    memory_arena arena = {0};
    for (const value_test_case *test_case = test_cases;
         test_case < test_cases + COUNT_OF(test_cases); test_case++) {
        assert_string_equal(parse_to_text(&arena, test_case->parameter, test_case->list),
                            test_case->expected);
    }
    arena_free(&arena);
}

static void invalid_lists_report_the_cause(void **state) {
    (void)state;
    static const value_test_case test_cases[] = {
        {&integer, "1,000", "'1,000' is ambiguous"},
        {&integer, "5, 12,500,000", "'12,500,000' is ambiguous"},
        {&integer, "8..1,000 *2", "ambiguous"},
        {&integer, "1.000", "ambiguous"},
        {&integer, "1,5M", "ambiguous"},
        {&real, "0,5", "'0,5' is ambiguous"},
        {&real, "-1,5", "ambiguous"},
        {&input, "grid(n=1,000)", "ambiguous"},
        {&integer, "1 000", "not a number"},
        {&integer, "1.5", "not an integer"},
        {&integer, "-1", "below the minimum"},
        {&integer, "1e30", "too large"},
        {&real, "nan", "not a number"},
        {&integer, "", "no value"},
        {&integer, "1,,2", "no value before"},
        {&integer, "8..64", "needs a step"},
        {&integer, "64..8 *2", "empty"},
        {&integer, "0..8 *2", "never reaches"},
        {&integer, "1..1e9 +1", "the limit is"},
        {&input, "gird(4)", "did you mean 'grid'"},
        {&input, "grid(m=4)", "did you mean 'n'"},
        {&input, "grid(dof=4)", "'n' is missing"},
        {&input, "grid(4, n=4)", "twice"},
        {&input, "grid(4", "parentheses"},
        {&input, "grid(8..64)", "needs a step"},
        {&input, "grid(0..4 +1)", "below the minimum"},
        {&input, "grid(1..2000 +1, 1..2000 +1)", "the limit is"},
        {&input, "grid(4), !grid(4)", "no input remains"},
        {&input, "grid(4), !absent.mtx", "no file matches"},
        {&input, "absent.mtx", "no file matches"}};
    memory_arena arena = {0};
    for (const value_test_case *test_case = test_cases;
         test_case < test_cases + COUNT_OF(test_cases); test_case++) {
        const char *actual = parse_to_text(&arena, test_case->parameter, test_case->list);
        if (actual[0] != '!' || !strstr(actual, test_case->expected)) {
            fail_msg("'%s' gave '%s'", test_case->list, actual);
        }
    }
    arena_free(&arena);
}

static void format_exact_round_trips(void **state) {
    (void)state;
    random_generator generator = {4};
    error_info error = {0};
    for (int32_t iteration = 0; iteration < 5000; iteration++) {
        const double number =
            ldexp(draw_random_fraction(&generator) - draw_random_fraction(&generator) / 3,
                  (int)draw_random_below(&generator, 200) - 100);
        double parsed_number = 0;
        assert_true(parse_number(format_exact(number).text, &parsed_number, &error));
        assert_true(parsed_number == number);
    }
}

static const char *choose_option(random_generator *generator, const char *options) {
    static char buffers[4][32];
    static size_t next_buffer = 0;
    size_t count = 1;
    for (const char *c = options; *c; c++) {
        count += *c == '|';
    }
    for (uint32_t skip = draw_random_below(generator, (uint32_t)count); skip > 0; skip--) {
        options = strchr(options, '|') + 1;
    }
    char *buffer = buffers[next_buffer++ % 4];
    snprintf(buffer, sizeof *buffers, "%.*s", (int)strcspn(options, "|"), options);
    return buffer;
}

/* Random line endings, indentation, comments, letter case, continuations and line lengths. */
static void ini_layout_does_not_change_values(void **state) {
    (void)state;
    random_generator generator = {5};
    for (int32_t iteration = 0; iteration < 300; iteration++) {
        memory_arena arena = {0};
        const char *line_ending =
            arena_copy_string(&arena, choose_option(&generator, "\n|\r\n|\r"));
        string_buffer file = {0};
        string_buffer expected_values = {0};
        string_buffer_printf(&file, "%s%s[%0300d]%s%s", choose_option(&generator, "|\xEF\xBB\xBF"),
                             choose_option(&generator, "|  "), 7,
                             choose_option(&generator, "| ; a| # b"), line_ending);
        string_buffer_printf(&file, "%s%s%s", choose_option(&generator, "|\t|  "),
                             choose_option(&generator, "k|K"),
                             choose_option(&generator, "=| = |: "));
        for (uint32_t i = 0, count = 1 + draw_random_below(&generator, 600); i < count; i++) {
            string_buffer_printf(&expected_values, "%s%u", i ? "|" : "", 1000 + i);
            string_buffer_printf(&file, "%u%s", 1000 + i,
                                 i + 1 < count ? ", " : choose_option(&generator, "|,"));
            if (i + 1 == count || draw_random_below(&generator, 200) == 0) {
                string_buffer_printf(&file, "%s%s%s%s",
                                     choose_option(&generator, "| ; it's| # x = 1,"), line_ending,
                                     choose_option(&generator, "|; note"), line_ending);
            }
        }
        string_buffer_printf(&file, "  after = 1");
        ini_file parsed;
        error_info error = {0};
        assert_true(ini_file_parse(&arena, "f", file.bytes, &parsed, &error));
        const char *section = arena_format(&arena, "%0300d", 7);
        assert_string_equal(
            parse_to_text(&arena, &integer, ini_file_get_value(&parsed, section, "k")),
            expected_values.bytes);
        assert_string_equal(ini_file_get_value(&parsed, section, "after"), "1");
        string_buffer_free(&file);
        string_buffer_free(&expected_values);
        arena_free(&arena);
    }
}

static void generator_ranges_give_each_call_its_own_arguments(void **state) {
    (void)state;
    memory_arena arena = {0};
    value_list calls = {0};
    error_info error = {0};
    assert_true(parse_values(&arena, &input, "grid(dof=3, n=8..32 *2)", ".", &calls, &error));
    assert_int_equal(calls.count, 3);
    for (size_t i = 0; i < calls.count; i++) {
        assert_int_equal(calls.items[i].argument_count, 2);
        assert_int_equal(calls.items[i].arguments[0], 8U << i);
        assert_int_equal(calls.items[i].arguments[1], 3);
    }
    arena_free(&arena);
}

static void ini_values_keep_what_inih_would_cut(void **state) {
    (void)state;
    static const char contents[] = "[empty]\n[a]\nquoted = \"x ;y\", 'z #w' ; comment\n"
                                   "blank =\ncall = f(a=1,\n\nb=2),\n# comment\n  c:d\nlast: x=y";
    memory_arena arena = {0};
    error_info error = {0};
    ini_file file;
    assert_true(ini_file_parse(&arena, "f", contents, &file, &error));
    assert_int_equal(file.sections.count, 2);
    assert_string_equal(ini_file_get_value(&file, "a", "quoted"), "\"x ;y\", 'z #w'");
    assert_string_equal(ini_file_get_value(&file, "a", "blank"), "");
    assert_string_equal(ini_file_get_value(&file, "a", "call"), "f(a=1, b=2), c:d");
    assert_string_equal(ini_file_get_value(&file, "a", "last"), "x=y");
    assert_int_equal(file.sections.items[1].entries.items[3].line, 10);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(valid_lists_give_the_expected_values),
        cmocka_unit_test(invalid_lists_report_the_cause),
        cmocka_unit_test(format_exact_round_trips),
        cmocka_unit_test(ini_layout_does_not_change_values),
        cmocka_unit_test(generator_ranges_give_each_call_its_own_arguments),
        cmocka_unit_test(ini_values_keep_what_inih_would_cut)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
