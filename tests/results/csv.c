/* The CSV writer and reader, and the roles of columns in files without a schema. */
#include "model/variant_label.h"
#include "store/csv_parser.h"
#include "store/csv_reader.h"
#include "store/csv_writer.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Enough rows that records straddle the parser's chunks. */
enum { ROW_COUNT = 20000, COLUMN_COUNT = 3 };

typedef struct expected_records {
    const char *cells[ROW_COUNT][COLUMN_COUNT];
    size_t lines[ROW_COUNT];
    size_t next;
} expected_records;

static const char *generate_cell(memory_arena *arena, unsigned *seed) {
    static const char *const pieces[] = {"a",    "7", "x y", ",", "\"", "\n",
                                         "\r\n", ";", "é",   "=", "'"};
    const char *cell = "";
    for (int remaining = rand_r(seed) % 6; remaining > 0; remaining--) {
        cell = arena_format(arena, "%s%s", cell, pieces[(size_t)rand_r(seed) % COUNT_OF(pieces)]);
    }
    return cell;
}

static bool check_record(void *context, const string_list *cells, size_t line, error_info *error) {
    (void)error;
    expected_records *expected = context;
    assert_int_equal(line, expected->lines[expected->next]);
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        assert_string_equal(cells->items[i], expected->cells[expected->next][i]);
    }
    expected->next++;
    return true;
}

static void test_cells_and_line_numbers_survive_a_round_trip(void **state) {
    (void)state;
    memory_arena arena = {0};
    expected_records *expected = arena_allocate(&arena, 1, sizeof *expected);
    string_buffer text = {0};
    unsigned seed = 1;
    size_t line = 1;
    string_buffer_printf(&text, "\uFEFF");
    for (size_t row = 0; row < ROW_COUNT; row++) {
        const size_t start = text.length;
        expected->lines[row] = line;
        for (size_t i = 0; i < COLUMN_COUNT; i++) {
            expected->cells[row][i] = i == 0 ? "key" : generate_cell(&arena, &seed);
        }
        format_csv_line(&text, &(string_list){expected->cells[row], COLUMN_COUNT});
        string_buffer_printf(&text, "%s", rand_r(&seed) % 4 ? "" : ",,\n\n");
        for (size_t i = start; i < text.length; i++) {
            line += text.bytes[i] == '\n';
        }
    }
    FILE *stream = fmemopen(text.bytes, text.length, "r");
    assert_true(parse_csv_stream("t.csv", stream, check_record, expected, &(error_info){0}));
    assert_int_equal(expected->next, ROW_COUNT);
    fclose(stream);
    string_buffer_free(&text);
    arena_free(&arena);
}

static result_set read_text(memory_arena *arena, const char *text) {
    result_set set;
    FILE *stream = fmemopen(arena_copy_string(arena, text), strlen(text), "r");
    assert_true(read_result_stream(arena, "/nonexistent/t.csv", stream, &set, &(error_info){0}));
    fclose(stream);
    return set;
}

static column_role get_role(const result_set *set, const char *name) {
    const result_file *file = set->files.items[0];
    return file->columns.items[result_file_find_column(file, name)].role;
}

static void test_roles_are_inferred_without_a_meta_file(void **state) {
    (void)state;
    memory_arena arena = {0};
    const result_set set = read_text(
        &arena, "index,op,impl,input,type,a.b.lanes,cache,seed,size,status,median_us,notes\n"
                "1,o,a.b,x,f32,4,cold,1,10,ok,1,\n2,o,a.b,y,f32,4,cold,1,20,ok,1,slow\n"
                "3,o,a.b,y,f32,4,cold,2,20,ok,1,\n");
    assert_int_equal(get_role(&set, "index"), ROLE_ANNOTATION);
    assert_int_equal(get_role(&set, "input"), ROLE_PARAMETER);
    assert_int_equal(get_role(&set, "type"), ROLE_PARAMETER);
    assert_int_equal(get_role(&set, "a.b.lanes"), ROLE_TUNABLE);
    assert_int_equal(get_role(&set, "seed"), ROLE_SETTING);
    assert_int_equal(get_role(&set, "size"), ROLE_FACT);
    assert_int_equal(get_role(&set, "notes"), ROLE_ANNOTATION);
    arena_free(&arena);
}

static void test_flags_are_recovered_from_older_details(void **state) {
    (void)state;
    memory_arena arena = {0};
    const result_set set = read_text(
        &arena,
        "op,impl,status,median_us,detail\n"
        "o,a,ok,1,budget ended with the interval at 3.3%; throttled: the clock ran at 70%\n"
        "o,b,ok,1,\"budget ended before the interval was narrow; waits for the device, so\"\n"
        "o,c,ok,1,its setup reads the inputs\no,d,error,,budget ended\n");
    assert_int_equal(set.rows.items[0]->flags, FLAG_NOT_CONVERGED | FLAG_THROTTLED);
    assert_int_equal(set.rows.items[1]->flags, FLAG_NOT_CONVERGED | FLAG_SYNCHRONIZES);
    assert_int_equal(set.rows.items[2]->flags, FLAG_SETUP_READS_INPUTS);
    assert_int_equal(set.rows.items[3]->flags, 0);
    arena_free(&arena);
}

static void test_a_contended_row_needs_no_timing(void **state) {
    (void)state;
    memory_arena arena = {0};
    const result_set set =
        read_text(&arena, "op,impl,status,median_us,flags\no,a,ok,,later_flag contention\n");
    assert_int_equal(set.rows.items[0]->flags, FLAG_CONTENTION);
    assert_false(result_row_has_timing(set.rows.items[0]));
    arena_free(&arena);
}

static void test_labels_name_only_tunables_that_vary(void **state) {
    (void)state;
    memory_arena arena = {0};
    const result_set set = read_text(&arena, "op,impl,a.fixed,define.unroll,status,median_us\n"
                                             "o,a,0,1,ok,1\no,a,0,2.0,ok,1\np,a,,,ok,1\n");
    string_map labels = {0};
    index_variant_labels(&arena, &set, NULL, &labels);
    assert_int_equal(labels.keys.count, 3);
    assert_string_equal(labels.keys.items[1], "a unroll=2");
    assert_string_equal(labels.keys.items[2], "a");
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_cells_and_line_numbers_survive_a_round_trip),
        cmocka_unit_test(test_roles_are_inferred_without_a_meta_file),
        cmocka_unit_test(test_flags_are_recovered_from_older_details),
        cmocka_unit_test(test_a_contended_row_needs_no_timing),
        cmocka_unit_test(test_labels_name_only_tunables_that_vary)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
