/* A child's environment, output and exit status. */
#include "../harness/unit.h"
#include "base/subprocess.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>

static void test_child_receives_options_and_reports_output(void **state) {
    (void)state;
    const char *arguments[] = {"sh", "-c", "echo $A $B $C; pwd >&2; cat; exit 3"};
    const char *environment[] = {"A=new"};
    const char *defaults[] = {"B=default", "C=default"};
    setenv("A", "old", true);
    setenv("B", "old", true);
    unsetenv("C");
    const subprocess_options options = {{arguments, 3}, {environment, 1}, {defaults, 2}, "/"};
    subprocess child;
    string_buffer output = {0};
    assert_true(subprocess_run(&child, options, &output, &(error_info){0}));
    assert_string_equal(output.bytes, "new old default\n/\n");
    assert_int_equal(WEXITSTATUS(child.status), 3);
    string_buffer_free(&output);
}

static void test_missing_program_is_a_start_error(void **state) {
    (void)state;
    const char *arguments[] = {"/nonexistent/program"};
    subprocess child;
    error_info error = {0};
    assert_false(subprocess_start(&child, &(subprocess_options){{arguments, 1}}, &error));
    assert_int_equal(child.start_error, ENOENT);
    assert_false(child.is_running || child.is_output_open);
    error_clear(&error);
}

static void test_stop_kills_a_running_child(void **state) {
    (void)state;
    const char *arguments[] = {"sleep", "600"};
    subprocess child;
    assert_true(subprocess_start(&child, &(subprocess_options){{arguments, 2}}, &(error_info){0}));
    assert_false(subprocess_wait(&child, 0));
    subprocess_stop(&child, 0);
    assert_int_equal(WTERMSIG(child.status), SIGKILL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_child_receives_options_and_reports_output),
        cmocka_unit_test(test_missing_program_is_a_start_error),
        cmocka_unit_test(test_stop_kills_a_running_child),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
