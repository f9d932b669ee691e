/* From the text of a config to its cases and variants, with a catalog built from a manifest. */
#include "base/string_util.h"
#include "plan/benchmark_plan.h"
#include "unit.h"

#include <stdlib.h>

static const assay_parameter no_parameters[] = {ASSAY_END};
static const assay_generator no_generators[] = {ASSAY_END};
static const assay_parameter length_argument[] = {
    ASSAY_PARAMETER(.name = "n", .generators = no_generators), ASSAY_END};
static const assay_generator generators[] = {
    ASSAY_GENERATOR(.name = "fixed", .arguments = length_argument, .needs = "items"),
    ASSAY_GENERATOR(.name = "single", .arguments = length_argument), ASSAY_END};
static const assay_parameter product_parameters[] = {
    ASSAY_PARAMETER(.name = "m", .generators = no_generators),
    ASSAY_PARAMETER(.name = "n", .preset = "9", .generators = no_generators),
    ASSAY_PARAMETER(.name = "k", .flags = ASSAY_OPTIONAL, .generators = no_generators), ASSAY_END};
static const assay_parameter segment_parameters[] = {
    ASSAY_PARAMETER(.name = "lengths", .kind = ASSAY_INPUT, .generators = generators),
    ASSAY_PARAMETER(.name = "items", .flags = ASSAY_ON_DEMAND, .generators = no_generators),
    ASSAY_END};
static const assay_parameter tunables[] = {
    ASSAY_PARAMETER(.name = "tile", .preset = "8", .choices = "8, 16", .generators = no_generators),
    ASSAY_PARAMETER(.name = "unroll", .preset = "1", .generators = no_generators), ASSAY_END};

static assay_operation operations[] = {
    {.name = "product", .parameters = product_parameters},
    {.name = "segments", .parameters = segment_parameters},
    {.name = "gather", .parameters = no_parameters, .collective = true}};
static assay_implementation implementations[] = {
    {.name = "gpu.tiled", .operation = "product", .device = "gpu", .tunables = tunables},
    {.name = "cpu.a", .operation = "product", .device = "host", .tunables = no_parameters},
    {.name = "cpu.b", .operation = "product", .device = "host", .tunables = no_parameters},
    {.name = "cpu.c", .operation = "segments", .device = "host", .tunables = no_parameters},
    {.name = "mpi.d",
     .operation = "gather",
     .device = "host",
     .group = "mpi",
     .tunables = no_parameters}};

static bool read_manifest(void *context, memory_arena *arena, const char *path,
                          plugin_manifest *manifest, error_info *error) {
    (void)context;
    (void)arena;
    *manifest = (plugin_manifest){.operations = {operations, COUNT_OF(operations)},
                                  .implementations = {implementations, COUNT_OF(implementations)}};
    return strcmp(path, "good.so") == 0 || FAIL(error, "it crashed");
}

typedef struct plan_fixture {
    memory_arena arena;
    error_info error;
    plan_options options;
    string_list overrides;
    config_set configs;
    plugin_catalog catalog;
    benchmark_plan plan;
} plan_fixture;

static int create_fixture(void **state) {
    static plugin_source sources[] = {{.path = "good.so"}, {.path = "faulty.so"}};
    plan_fixture *fixture = *state = allocate_zeroed(1, sizeof *fixture);
    return !catalog_load(&fixture->arena, &(plugin_source_list){sources, COUNT_OF(sources)},
                         read_manifest, NULL, &fixture->catalog, &fixture->error);
}

static int free_fixture(void **state) {
    plan_fixture *fixture = *state;
    error_clear(&fixture->error);
    arena_free(&fixture->arena);
    free(fixture);
    return 0;
}

/* `lines` follow the line "[a]". */
static bool build_plan(plan_fixture *fixture, const char *lines) {
    memory_arena *arena = &fixture->arena;
    error_info *error = &fixture->error;
    ini_file file;
    fixture->configs = (config_set){0};
    return ini_file_parse(arena, "a.ini", arena_format(arena, "[a]\n%s", lines), &file, error) &&
           config_add_overrides(arena, &fixture->configs, &fixture->overrides, error) &&
           config_add_file(arena, &fixture->configs, &file, NULL, error) &&
           benchmark_plan_build(arena, &fixture->configs, &fixture->catalog, fixture->options,
                                &fixture->plan, error);
}

static const planned_benchmark *build_benchmark(plan_fixture *fixture, const char *lines) {
    if (!build_plan(fixture, lines)) {
        fail_msg("%s", fixture->error.message);
    }
    return fixture->plan.benchmarks.items;
}

/* `expected` lists the cases in order, separated by "|". Each has the values that are set, among
 * the parameters and the swept settings that the config names. */
static void expect_cases(plan_fixture *fixture, const char *lines, const char *expected) {
    memory_arena *arena = &fixture->arena;
    const planned_benchmark *benchmark = build_benchmark(fixture, lines);
    assay_value *values = arena_allocate(arena, benchmark->axis_count, sizeof *values);
    string_list cases = {0};
    for (size_t index = 0; index < benchmark->index_count; index++) {
        if (!get_case_values(benchmark, index, values)) {
            continue;
        }
        string_list texts = {0};
        for (size_t a = 0; a < benchmark->axis_count; a++) {
            if (values[a].text &&
                (a < benchmark->parameter_count ||
                 find_config_key(&benchmark->section->keys, benchmark->axes[a].parameter->name))) {
                APPEND(arena, texts, values[a].text);
            }
        }
        APPEND(arena, cases, join_strings(arena, &texts, " "));
    }
    assert_string_equal(join_strings(arena, &cases, "|"), expected);
    assert_int_equal(benchmark->case_count, cases.count);
}

/* `expected` lists the labels in order, with a * after each baseline. */
static void expect_variants(plan_fixture *fixture, const char *lines, const char *expected) {
    memory_arena *arena = &fixture->arena;
    const planned_benchmark *benchmark =
        build_benchmark(fixture, arena_format(arena, "op = product\nm = 1, 2\n%s", lines));
    string_list labels = {0};
    for (size_t i = 0; i < benchmark->variants.count; i++) {
        const benchmark_variant *variant = &benchmark->variants.items[i];
        APPEND(arena, labels,
               arena_format(arena, "%s%s", format_variant_label(arena, variant),
                            variant->is_baseline ? "*" : ""));
    }
    assert_string_equal(join_strings(arena, &labels, "|"), expected);
    assert_int_equal(fixture->plan.row_count, 2 * labels.count);
}

static void expect_error(plan_fixture *fixture, const char *lines, const char *expected) {
    assert_false(build_plan(fixture, lines));
    if (!strstr(fixture->error.message, expected)) {
        fail_msg("expected '%s' in '%s'", expected, fixture->error.message);
    }
}

static void cases_are_ordered_by_the_cost_of_a_change(void **state) {
    expect_cases(*state, "op = product\nm = 1, 2, 1\nn = 3, 4", "1 3|1 4|2 3|2 4");
    expect_cases(*state, "op = product\nseed = 5, 6\nm = 1, 2\ncache = cold, warm",
                 "1 9 cold 5|1 9 warm 5|2 9 cold 5|2 9 warm 5|"
                 "1 9 cold 6|1 9 warm 6|2 9 cold 6|2 9 warm 6");
    expect_cases(*state, "op = gather\nranks = 2, 4\nseed = 5, 6", "2 5|2 6|4 5|4 6");
}

static void on_demand_parameters_multiply_only_the_calls_that_need_them(void **state) {
    expect_cases(*state, "op = segments\nlengths = single(1), fixed(2)\nitems = 10, 20",
                 "single(n=1)|fixed(n=2) 10|fixed(n=2) 20");
    expect_error(*state, "op = segments\nlengths = fixed(2)", "fixed(n=2) needs 'items'");
}

static void overrides_precede_the_section_which_precedes_global(void **state) {
    plan_fixture *fixture = *state;
    const char *lines = "op = product\nm = 1\nn = 2\n[global]\nn = 3\nk = 4\nranks = 8\nitems = 5";
    expect_cases(fixture, lines, "1 2 4");
    APPEND(&fixture->arena, fixture->overrides, "n=6");
    APPEND(&fixture->arena, fixture->overrides, "n=7");
    expect_cases(fixture, lines, "1 7 4");
    APPEND(&fixture->arena, fixture->overrides, "items=1");
    expect_error(fixture, lines, "'items'");
}

static void zipped_lists_advance_together(void **state) {
    expect_cases(*state, "op = product\nm = 1..4 *2\nn = 7, 8\nk = 3, 3, 5\nzip = m, K",
                 "1 7 3|1 8 3|2 7 3|2 8 3|4 7 5|4 8 5");
    expect_cases(*state, "op = product\nm = 1, 1, 1, 2\nn = 3, 3, 4, 3\nzip = m, n", "1 3|1 4|2 3");
    expect_cases(*state,
                 "op = product\nm = 1, 2\nn = 3, 4\nk = 5, 6\nseed = 7, 8\nzip = (m, n), (k, seed)",
                 "1 3 5 7|2 4 5 7|1 3 6 8|2 4 6 8");
    expect_cases(*state,
                 "op = segments\nlengths = fixed(1), single(2), single(2), fixed(1)\n"
                 "items = 10..40 +10\nzip = lengths, items",
                 "fixed(n=1) 10|single(n=2)|fixed(n=1) 40");
}

static void zip_accepts_global_keys_and_single_overrides(void **state) {
    plan_fixture *fixture = *state;
    expect_cases(fixture, "op = product\nm = 1, 2\nn = 3, 4\n[global]\nzip = m, n, k, items",
                 "1 3|2 4");
    APPEND(&fixture->arena, fixture->overrides, "m=5");
    expect_cases(fixture, "op = product\nm = 1, 2\nn = 3, 4\nzip = m, n", "5 3|5 4");
}

static void invalid_zips_are_errors(void **state) {
    expect_error(*state, "op = product\nm = 1, 2\nn = 1, 2, 3\nzip = m, n", "a.ini:5: zip");
    expect_error(*state, "op = product\nm = 1, 2\nn = 1\nzip = m, n", "a.ini:5: zip");
    expect_error(*state, "op = product\nm = 1\nzip = m, items", "'items'");
    expect_error(*state, "op = product\nm = 1\nzip = m, ranks", "'ranks'");
    expect_error(*state, "op = product\nm = 1\nzip = (m, n), (k, m)", "'m'");
    expect_error(*state, "op = product\nm = 1\nzip = m", "a.ini:4: zip");
    expect_error(*state, "op = product\nm = 1\n[global]\nzip = m, nn", "'nn'");
}

static void the_case_limit_applies_after_zipping(void **state) {
    assert_int_equal(
        build_benchmark(*state, "op = product\nm = 1..2000 +1\nn = 1..2000 +1\nzip = m, n")
            ->case_count,
        2000);
    expect_error(*state, "op = product\nm = 1..2000 +1\nn = 1..2000 +1", "1000000");
}

static void variants_follow_the_order_of_the_patterns(void **state) {
    expect_variants(*state, "", "cpu.a|cpu.b|gpu.tiled tile=8 unroll=1");
    expect_variants(*state, "impl = CPU.b, cpu.*\nbaseline = cpu.a", "cpu.b|cpu.a*");
    expect_variants(*state, "impl = gpu.*\ngpu.tiled.tile = 8, 16\ngpu.tiled.unroll = 1, 2",
                    "gpu.tiled tile=8 unroll=1|gpu.tiled tile=8 unroll=2|"
                    "gpu.tiled tile=16 unroll=1|gpu.tiled tile=16 unroll=2");
    expect_error(*state, "op = product\nm = 1\ngpu.tiled.unroll = 1..1000 +1", "1000");
    expect_error(*state, "op = product\nm = 1\nimpl = cpu.c", "'cpu.c'");
    ((plan_fixture *)*state)->options.is_check = true;
    expect_variants(*state, "impl = gpu.*", "gpu.tiled tile=8 unroll=1|gpu.tiled tile=16 unroll=1");
}

static void exclusions_remove_implementations(void **state) {
    plan_fixture *fixture = *state;
    expect_variants(fixture, "impl = cpu.*, !cpu.a", "cpu.b");
    expect_variants(fixture, "impl = !cpu.a, cpu.*", "cpu.b");
    expect_variants(fixture, "impl = !gpu.*\nbaseline = !cpu.a", "cpu.a|cpu.b*");
    expect_variants(fixture, "impl = *, !*.tiled, !cpu.*, cpu.b", "cpu.b");
    assert_int_equal(fixture->plan.warnings.count, 0);
    expect_variants(fixture, "impl = cpu.*, !absent.*", "cpu.a|cpu.b");
    assert_int_equal(fixture->plan.warnings.count, 1);
    expect_error(fixture, "op = product\nm = 1\nimpl = !cpu.x", "'cpu.x'");
    expect_error(fixture, "op = product\nm = 1\nimpl = !*", "a.ini:4");
}

static void fixed_settings_are_parsed_by_kind(void **state) {
    const planned_benchmark *benchmark = build_benchmark(
        *state, "op = gather\ntimeout = 2min\ninterval = 50%\ngpu = 3\noversubscribe = yes");
    assert_true(benchmark->timeout == 120 && benchmark->settings.interval == 0.5);
    assert_true(benchmark->settings.max_time == 0.25 && benchmark->settings.oversubscribe);
    assert_int_equal(benchmark->settings.gpu, 3);
    expect_error(*state, "op = gather\nmax_time = 0s", "a.ini:3: max_time");
    expect_error(*state, "op = product\nm = 1\nranks = 2", "'ranks'");
}

static void a_faulty_plugin_is_an_error_only_if_it_was_named(void **state) {
    plan_fixture *fixture = *state;
    plugin_source named = {.path = "faulty.so", .location = "a.ini:7"};
    assert_int_equal(fixture->catalog.warnings.count, 1);
    assert_false(catalog_load(&fixture->arena, &(plugin_source_list){&named, 1}, read_manifest,
                              NULL, &fixture->catalog, &fixture->error));
    assert_non_null(strstr(fixture->error.message, "a.ini:7"));
}

#define PLAN_TEST(function) cmocka_unit_test_setup_teardown(function, create_fixture, free_fixture)

int main(void) {
    const struct CMUnitTest tests[] = {
        PLAN_TEST(cases_are_ordered_by_the_cost_of_a_change),
        PLAN_TEST(on_demand_parameters_multiply_only_the_calls_that_need_them),
        PLAN_TEST(overrides_precede_the_section_which_precedes_global),
        PLAN_TEST(zipped_lists_advance_together),
        PLAN_TEST(zip_accepts_global_keys_and_single_overrides),
        PLAN_TEST(invalid_zips_are_errors),
        PLAN_TEST(the_case_limit_applies_after_zipping),
        PLAN_TEST(variants_follow_the_order_of_the_patterns),
        PLAN_TEST(exclusions_remove_implementations),
        PLAN_TEST(fixed_settings_are_parsed_by_kind),
        PLAN_TEST(a_faulty_plugin_is_an_error_only_if_it_was_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
