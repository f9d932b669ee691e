/* File replacement and globs, in a temporary directory. */
#include "base/files.h"
#include "base/glob.h"
#include "base/string_util.h"
#include "config/value_parser.h"
#include "temporary_directory.h"
#include "unit.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void expect_contents(const char *path, const char *expected) {
    string_buffer contents = {0};
    assert_true(read_file(path, 100, &contents, &(error_info){0}));
    assert_string_equal(contents.bytes, expected);
    string_buffer_free(&contents);
}

static void write_file_keeps_links_and_modes(void **state) {
    (void)state;
    struct stat status;
    assert_int_equal(mkdir("sub", 0777), 0);
    assert_int_equal(symlink("../target", "sub/link"), 0);
    assert_true(write_text("sub/link", "old"));
    assert_int_equal(chmod("target", 0640), 0);
    assert_true(write_text("sub/link", "new"));
    expect_contents("target", "new");
    assert_true(lstat("sub/link", &status) == 0 && S_ISLNK(status.st_mode));
    assert_true(stat("target", &status) == 0 && (status.st_mode & ALLPERMS) == 0640);
    assert_false(write_text("sub", "text"));
    assert_int_equal(symlink("cycle", "cycle"), 0);
    assert_false(write_text("cycle", "text"));
}

/* The root's name has wildcard characters, which must be taken literally. */
static void create_tree(memory_arena *arena) {
    const string_list paths = split_string(
        arena, "t/x.mtx t/x_b.mtx t/a/y.mtx t/a/b/z.mtx t/a/b/z_b.mtx t/.git/h.mtx far/w.mtx", " ");
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = resolve_path(arena, "root[1]", paths.items[i]);
        assert_true(make_directories(get_path_directory(arena, path), &(error_info){0}));
        assert_true(write_text(path, ""));
    }
    assert_int_equal(symlink("..", "root[1]/t/a/cycle"), 0);
    assert_int_equal(symlink("../far", "root[1]/t/link"), 0);
}

static void expect_inputs(memory_arena *arena, const char *list, const char *expected) {
    static const assay_parameter input = ASSAY_PARAMETER(.name = "matrix", .kind = ASSAY_INPUT);
    value_list values = {0};
    string_list texts = {0};
    error_info error = {0};
    if (!parse_values(arena, &input, list, "root[1]", &values, &error)) {
        fail_msg("%s", error.message);
    }
    for (size_t i = 0; i < values.count; i++) {
        assert_true(is_file(values.items[i].path));
        APPEND(arena, texts, values.items[i].text);
    }
    assert_string_equal(join_strings(arena, &texts, " "), expected);
}

static void double_star_matches_any_depth(void **state) {
    create_tree(*state);
    expect_inputs(*state, "t/**/?.mtx", "t/a/b/z.mtx t/a/y.mtx t/link/w.mtx t/x.mtx");
    expect_inputs(*state, "**/*_b.mtx", "t/a/b/z_b.mtx t/x_b.mtx");
    expect_inputs(*state, "t/**_b.mtx", "t/a/b/z_b.mtx t/x_b.mtx");
    expect_inputs(*state, "t/a/b/**", "t/a/b/z.mtx t/a/b/z_b.mtx");
    expect_inputs(*state, "t/**/b/**/**/z.mtx", "t/a/b/z.mtx");
    expect_inputs(*state, "t/*/?.mtx", "t/a/y.mtx t/link/w.mtx");
}

static void exclusions_remove_files(void **state) {
    create_tree(*state);
    expect_inputs(*state, "t/**/[xz]*, !**/*_b.mtx", "t/a/b/z.mtx t/x.mtx");
    expect_inputs(*state, "!*_b.mtx, t/**/[xz]*", "t/a/b/z.mtx t/x.mtx");
    expect_inputs(*state, "./t/**/?.mtx, !t/a/**, !w.mtx", "./t/x.mtx");
    expect_inputs(*state, "t/x*, !\"../root[1]/t/x.mtx\"", "t/x_b.mtx");
    expect_inputs(*state, "t/x*, !x*, t/x.mtx", "t/x.mtx");
    assert_true(write_text("root[1]/!literal", ""));
    expect_inputs(*state, "!literal", "!literal");
}

static void patterns_match_whole_components(void **state) {
    (void)state;
    assert_true(glob_matches_path("**/*_b.mtx", "/data/a/x_b.mtx"));
    assert_true(glob_matches_path("**/a/**", "../a/b/c"));
    assert_true(glob_matches_path("a/**/c", "a/c"));
    assert_false(glob_matches_path("a/*", "a/b/c"));
    assert_false(glob_matches_path("a/**", "a"));
    assert_false(glob_matches_path("/a/b", "a/b"));
}

#define DIRECTORY_TEST(function) \
    cmocka_unit_test_setup_teardown(function, enter_temporary_directory, remove_temporary_directory)

int main(void) {
    const struct CMUnitTest tests[] = {DIRECTORY_TEST(write_file_keeps_links_and_modes),
                                       DIRECTORY_TEST(double_star_matches_any_depth),
                                       DIRECTORY_TEST(exclusions_remove_files),
                                       cmocka_unit_test(patterns_match_whole_components)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
