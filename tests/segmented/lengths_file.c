/* The reader of text files of lengths. */
#include "segmented/input/lengths.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

static assay_status read_bytes(const char *bytes, size_t size, length_list *list,
                               assay_reason *reason) {
    FILE *file = fmemopen((void *)bytes, size, "r");
    assert_non_null(file);
    const assay_status status = lengths_read(file, "in.txt", list, reason);
    fclose(file);
    return status;
}

static void expect_lengths(const char *text, const int32_t *lengths, int64_t count) {
    length_list list = {0};
    assay_reason reason = {{0}};
    if (read_bytes(text, strlen(text), &list, &reason) != ASSAY_OK) {
        fail_msg("%s, for: %s", reason.text, text);
    }
    assert_int_equal(list.count, count);
    assert_memory_equal(list.lengths, lengths, count * sizeof(int32_t));
    free(list.lengths);
}

static void expect_rejection(const char *bytes, size_t size, const char *message) {
    length_list list = {0};
    assay_reason reason = {{0}};
    assert_int_equal(read_bytes(bytes, size, &list, &reason), ASSAY_ERROR);
    if (strstr(reason.text, message) == NULL) {
        fail_msg("expected: %s, actual: %s", message, reason.text);
    }
    free(list.lengths);
}

static void test_equivalent_notations(void **state) {
    (void)state;
    static const char *const texts[] = {"4\n0\n120\n",
                                        "4\n0\n120",
                                        "\357\273\2774\r\n0\r\n120\r\n",
                                        "4\r0\r120\r",
                                        "\n  4  \n\n\t0\t\n 120\n\n",
                                        "# lengths\n4 # 5\n0\n#\r120\n",
                                        "4 0 120\n",
                                        "[  4   0\n 120]\n",
                                        "[4,0,\n120]",
                                        "4, 0,\n120\n",
                                        "[[4], [0], [120]]",
                                        "[[4, 0, 120]]",
                                        "'4\n'0\n'120\n",
                                        ",4,\n,0,\n,120,\n",
                                        "\"4\",\" 0 \",\"120\"",
                                        "4.000\n0.000\n120.000\n",
                                        "#LENGTHS\n#!a/b\n####\n4\n0\n120 #ok?\n",
                                        "4,0,120\n",
                                        "4;0;120\n",
                                        "4\t0\t120\n",
                                        "4,\n0,\n120,\n",
                                        "[4, 0,\n 120]\n",
                                        "\"4\"\n\"0\"\n\"120\"\n",
                                        "4.0\n0.0\n+120.\n",
                                        "4.000000000000000000e+00\n0e0\n1.2E+02\n"};
    for (size_t i = 0; i < sizeof texts / sizeof texts[0]; i++) {
        expect_lengths(texts[i], (const int32_t[]){4, 0, 120}, 3);
    }
}

static void test_errors_name_line_and_text(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"length\n4\n", "in.txt:1: 'length' is not a number; put # before a header"},
        {"4\r\n5\r\n6x\r\n", "in.txt:3: '6x' is not a number"},
        {"4\nnan\n", "in.txt:2: 'nan' is not a number"},
        {"4\n0x10\n", "in.txt:2: '0x10' is not a number"},
        {"4\r-5\r", "in.txt:2: '-5' is a negative length"},
        {"4.5\n", "in.txt:1: '4.5' is not an integer"},
        {"2147483648\n", "the limit is 2^31 - 1"},
        {"99999999999999999999999\n", "the limit is 2^31 - 1"},
        {"1,000\n", "in.txt:1: '1,000' may be one number"},
        {"7\n1,234\n", "in.txt:2: '1,234' is several columns"},
        {"0\t4\n1\t5\n", "in.txt:1: '0\t4' is several columns"},
        {"0 4\n1 5\n", "in.txt:1: '0 4' is several columns"},
        {"0, 4\n1, 5\n", "in.txt:1: '0, 4' is several columns"},
        {"0,4,\n1,5,\n", "in.txt:1: '0,4' may be one number"},
        {"[[0, 4], [1, 5]]", "in.txt:1: '0, 4' is several columns"},
        {"7\n1 200\n", "in.txt:2: '1 200' is several columns"},
        {"4,5,\"1,200\",7\n", "in.txt:1: '1,200' is not a number; remove digit separators"},
        {"4\n\"1 200\"\n", "in.txt:2: '1 200' is not a number"},
        {"4\n1'200\n", "in.txt:2: '1'200' is not a number"},
        {"4;1,200;7\n", "in.txt:1: '1,200' may be one number"},
        {"4\t1,5\n", "in.txt:1: '1,5' may be one number"},
        {"4, 1,200, 7\n", "in.txt:1: '1,200' may be one number"},
        {"4 5 1,200 7\n", "in.txt:1: '1,200' may be one number"},
        {"4,1 200,7\n", "in.txt:1: '1 200' may be one number"},
        {"4\n2.000\n", "in.txt:2: '2.000' has a decimal point or a digit separator"},
        {"4\n#N/A\n6\n", "in.txt:2: '#N/A' is a spreadsheet error"},
        {"4,#DIV/0!,6\n", "in.txt:1: '#DIV/0!' is a spreadsheet error"},
        {"#NAME?\n6\n", "in.txt:1: '#NAME?' is a spreadsheet error"},
        {"4;#NV;6\n", "in.txt:1: '#NV' is a spreadsheet error"},
        {"4,,6\n", "in.txt:1: '4,,6' has an empty cell"},
        {"4\n\"\"\n6\n", "in.txt:2: '' is an empty cell"},
        {"[1] 4 5\n", "in.txt:1: '4' is outside the brackets"},
        {"[4, 5, 6", "in.txt:1: unbalanced brackets"},
        {"# nothing\n", "in.txt contains no lengths"}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        expect_rejection(cases[i][0], strlen(cases[i][0]), cases[i][1]);
    }
    expect_rejection("\377\3764\0\n\0", 6, "UTF-16");
}

static void test_random_lists_round_trip(void **state) {
    (void)state;
    enum { MAX_COUNT = 3000 };
    static const char *const separators[] = {"\n", "\r\n", " ", ", ", ",", ";", "\t", " # 1\n"};
    unsigned short seed[3] = {1, 2, 3};
    for (int32_t trial = 0; trial < 64; trial++) {
        const int64_t count = 1 + nrand48(seed) % MAX_COUNT;
        int32_t lengths[MAX_COUNT];
        char text[MAX_COUNT * 16];
        int32_t size = 0;
        for (int64_t i = 0; i < count; i++) {
            lengths[i] = (int32_t)(nrand48(seed) >> (i % 32));
            size += sprintf(text + size, "%d%s", lengths[i], separators[trial % 8]);
        }
        expect_lengths(text, lengths, count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_equivalent_notations),
                                       cmocka_unit_test(test_errors_name_line_and_text),
                                       cmocka_unit_test(test_random_lists_round_trip)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
