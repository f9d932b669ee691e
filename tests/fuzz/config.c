/* A libFuzzer target: any bytes as a config, and each value as every kind of parameter. */
#include "config/config.h"
#include "config/launcher.h"
#include "config/value_parser.h"

static const assay_parameter named_arguments[] = {
    ASSAY_PARAMETER(.name = "n", .minimum = 1),
    ASSAY_PARAMETER(.name = "alpha", .kind = ASSAY_REAL, .flags = ASSAY_OPTIONAL), ASSAY_END};
static const assay_parameter repeated_argument[] = {
    ASSAY_PARAMETER(.name = "n", .flags = ASSAY_REPEATED), ASSAY_END};
static const assay_generator generators[] = {
    ASSAY_GENERATOR(.name = "stencil2d", .arguments = named_arguments),
    ASSAY_GENERATOR(.name = "list", .arguments = repeated_argument), ASSAY_END};
static const assay_parameter kinds[] = {
    ASSAY_PARAMETER(.name = "k", .maximum = 4096),
    ASSAY_PARAMETER(.name = "alpha", .kind = ASSAY_REAL, .minimum = -1, .maximum = 1),
    ASSAY_PARAMETER(.name = "dtype", .kind = ASSAY_CHOICE, .choices = "f32, f64"),
    ASSAY_PARAMETER(.name = "transpose", .kind = ASSAY_BOOLEAN),
    ASSAY_PARAMETER(.name = "matrix", .kind = ASSAY_INPUT, .generators = generators)};

static void parse_as_every_kind(const char *value, error_info *error) {
    memory_arena arena = {0};
    launcher parsed_launcher;
    launcher_parse(&arena, value, ".", &parsed_launcher, error);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        /* A path or ** would make the glob traverse the file system. */
        if (kinds[i].kind != ASSAY_INPUT || (!strpbrk(value, "/~") && !strstr(value, "**"))) {
            parse_values(&arena, &kinds[i], value, ".", &(value_list){0}, error);
        }
    }
    arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    memory_arena arena = {0};
    error_info error = {0};
    ini_file file;
    config_set configs = {0};
    if (ini_file_parse(&arena, "fuzz.ini", arena_copy_substring(&arena, (const char *)data, size),
                       &file, &error) &&
        config_add_file(&arena, &configs, &file, NULL, &error)) {
        for (size_t s = 0; s < configs.sections.count; s++) {
            for (size_t k = 0; k < configs.sections.items[s].keys.count; k++) {
                parse_as_every_kind(configs.sections.items[s].keys.items[k].value, &error);
            }
        }
    }
    error_clear(&error);
    arena_free(&arena);
    return 0;
}
