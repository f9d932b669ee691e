/* What assay concludes from a `launcher` line. */
#include "../harness/unit.h"
#include "config/launcher.h"

#include <stdlib.h>

static void test_launcher_is_classified(void **state) {
    (void)state;
    static const struct {
        const char *line;
        const char *name;
        size_t argument_count;
        bool is_local;
        bool sets_placement;
    } cases[] = {
        {"mpirun", "mpirun", 1, true, false},
        {"'/home/a b/bin/mpiexec' -x KEY='c d'", "mpiexec", 3, true, false},
        {"mpirun --hostfile hosts --map-by node", "mpirun", 5, false, false},
        {"mpirun -H a,b --map-by ppr:2:socket", "mpirun", 5, false, true},
        {"mpirun --bind-to none", "mpirun", 3, true, true},
        {"mpirun --mca hwloc_base_binding_policy core", "mpirun", 4, true, true},
        {"srun --mpi=pmix --cpu-bind=cores", "srun", 3, false, true},
        {"KEY=secret/value mpirun", "KEY", 2, false, false},
    };
    clearenv();
    cmocka_set_message_output(CM_OUTPUT_TAP); /* clearenv removed CMOCKA_MESSAGE_OUTPUT. */
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        memory_arena arena = {0};
        launcher parsed;
        assert_true(launcher_parse(&arena, cases[i].line, ".", &parsed, &(error_info){0}));
        assert_string_equal(parsed.name, cases[i].name);
        assert_int_equal(parsed.arguments.count, cases[i].argument_count);
        assert_int_equal(parsed.is_local, cases[i].is_local);
        assert_int_equal(parsed.sets_placement, cases[i].sets_placement);
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_launcher_is_classified)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
