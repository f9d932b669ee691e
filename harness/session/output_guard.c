#include "session/output_guard.h"

#include "base/files.h"
#include "store/csv_parser.h"
#include "store/metadata.h"

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

const char *choose_default_output_path(memory_arena *arena, const char *config_path,
                                       run_shard shard) {
    char timestamp[32];
    struct tm now;
    strftime(timestamp, sizeof timestamp, "%Y%m%d-%H%M%S",
             localtime_r(&(time_t){time(NULL)}, &now));
    const char *stem =
        arena_format(arena, "results/%s-%s", get_path_stem(arena, config_path), timestamp);
    stem = shard.count > 0 ? arena_format(arena, "%s-shard%zu", stem, shard.index + 1) : stem;
    const char *path = arena_format(arena, "%s.csv", stem);
    for (int32_t number = 2; access(path, F_OK) == 0; number++) {
        path = arena_format(arena, "%s-%d.csv", stem, number);
    }
    return path;
}

static const char *find_use_in_benchmark(memory_arena *arena, const planned_benchmark *benchmark,
                                         const char *path) {
    for (size_t i = 0; i < benchmark->axis_count; i++) {
        const value_list *values = &benchmark->axes[i].values;
        for (size_t j = 0; j < values->count; j++) {
            if (values->items[j].path && is_same_file(path, values->items[j].path)) {
                return "an input of the run";
            }
        }
    }
    const launcher *command = &benchmark->launcher;
    for (size_t i = 0; i < command->arguments.count; i++) {
        const char *argument = command->arguments.items[i];
        argument = strchr(argument, '=') ? strchr(argument, '=') + 1 : argument;
        if (is_same_file(path, resolve_path(arena, command->directory, argument))) {
            return "a file of the launcher";
        }
    }
    return NULL;
}

/* What the existing file `path` is to the run, or NULL. */
static const char *find_use(memory_arena *arena, const session *self, const char *path) {
    if (is_same_file(path, "/dev/stdout") || is_same_file(path, "/dev/stderr")) {
        return "the standard output or error";
    }
    for (size_t i = 0; i < self->configs.sections.count; i++) {
        if (is_same_file(path, self->configs.sections.items[i].source)) {
            return "a config";
        }
    }
    for (size_t i = 0; i < self->sources.count; i++) {
        if (is_same_file(path, self->sources.items[i].path)) {
            return "a plugin";
        }
    }
    const char *use = NULL;
    for (size_t i = 0; !use && i < self->plan.benchmarks.count; i++) {
        use = find_use_in_benchmark(arena, &self->plan.benchmarks.items[i], path);
    }
    return use;
}

bool check_output_paths(memory_arena *arena, const session *self, const string_list *paths,
                        output_mode mode, error_info *error) {
    const bool has_csv = access(paths->items[0], F_OK) == 0;
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        struct stat status;
        if (stat(path, &status) != 0) {
            continue;
        }
        const char *use = !S_ISREG(status.st_mode)  ? "not a regular file"
                          : access(path, W_OK) != 0 ? "read-only"
                                                    : find_use(arena, self, path);
        if (use) {
            return FAIL(error, "cannot write results to %s: it is %s", path, use);
        }
        if (mode == OUTPUT_NEW || (mode == OUTPUT_RESUME && !has_csv)) {
            return FAIL(error,
                        "%s already exists: choose another name with -o, %sor replace it with "
                        "--force",
                        path, has_csv ? "complete it with --resume, " : "");
        }
    }
    return true;
}

typedef struct row_counter {
    ptrdiff_t status_index; /* Negative before the header. */
    size_t ok_count;
} row_counter;

static bool count_row(void *context, const string_list *cells, size_t line, error_info *error) {
    (void)line;
    row_counter *counter = context;
    if (counter->status_index < 0) {
        counter->status_index = string_list_find(cells, "status");
        return (counter->status_index >= 0 && string_list_find(cells, "median_us") >= 0) ||
               FAIL(error, "not results");
    }
    counter->ok_count +=
        strcmp(cells->items[counter->status_index], get_row_status_name(ROW_OK)) == 0;
    return true;
}

size_t count_replaced_rows(memory_arena *arena, const char *path) {
    const char *metadata_path = get_metadata_path(arena, path);
    error_info ignored = {0};
    metadata_list metadata = {0};
    row_counter counter = {.status_index = -1};
    bool is_results =
        !is_file(metadata_path) || (metadata_read(arena, metadata_path, &metadata, &ignored) &&
                                    metadata_find_value(&metadata, "assay", "format"));
    FILE *stream = fopen(path, "rbe");
    if (stream) {
        struct stat status;
        const bool is_empty = stat(path, &status) == 0 && status.st_size == 0;
        is_results = is_results &&
                     (is_empty || parse_csv_stream(path, stream, count_row, &counter, &ignored));
        (void)fclose(stream);
    }
    error_clear(&ignored);
    return is_results ? counter.ok_count : SIZE_MAX;
}
