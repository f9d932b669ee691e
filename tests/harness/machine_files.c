/* Reading the kernel's descriptions of memory limits and processors. */
#include "backends/host/host.h"
#include "base/files.h"
#include "measure/free_memory.h"
#include "temporary_directory.h"
#include "unit.h"

#include <math.h>

static void write_nested(memory_arena *arena, const char *path, const char *text) {
    error_info error = {0};
    assert_true(make_directories(get_path_directory(arena, path), &error) &&
                write_text(path, text));
}

static void test_the_tightest_cgroup_limit_counts(void **state) {
    const char *root = get_canonical_path(*state, ".");
    write_nested(*state, "job/memory.max", "1000\n");
    write_nested(*state, "job/memory.stat", "anon 100\nfile 500\nshmem 10\n");
    write_nested(*state, "job/step/memory.max", "max\n");
    write_nested(*state, "memory/memory.limit_in_bytes", "9223372036854771712\n");
    write_nested(*state, "memory/slurm/memory.limit_in_bytes", "700\n");
    write_nested(*state, "memory/slurm/memory.stat",
                 "rss 1\ntotal_cache 300\ntotal_rss 200\ntotal_shmem 20\n");
    assert_true(get_cgroup_free_bytes(root, "0::/job/step\n") == 890);
    assert_true(get_cgroup_free_bytes(root, "5:cpu:/job\n4:hugetlb,memory:/slurm/step\n0::/\n") ==
                480);
    assert_true(isinf(get_cgroup_free_bytes(root, "5:cpu:/slurm\n0::/other\n")));
}

static void test_cpu_models_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"model\t\t: 17\nmodel name\t: AMD EPYC 9654\n", "AMD EPYC 9654"},
        {"CPU implementer\t: 0x41\nCPU variant\t: 0x0\nCPU part\t: 0xd4f\n", "Arm Neoverse V2"},
        {"CPU implementer\t: 0x99\nCPU part\t: 0x123\n", "Arm CPU (implementer 0x99, part 0x123)"},
        {"processor : 0\n", "CPU"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char model[128];
        assert_true(write_text("cpuinfo", cases[i][0]));
        host_read_cpu_model("cpuinfo", model, sizeof model);
        assert_string_equal(model, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_the_tightest_cgroup_limit_counts),
                                       cmocka_unit_test(test_cpu_models_are_named)};
    return cmocka_run_group_tests(tests, enter_temporary_directory, remove_temporary_directory);
}
