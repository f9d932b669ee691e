#include "session/run_metadata.h"

#include "base/machine.h"
#include "base/number.h"
#include "base/path.h"
#include "base/redact.h"
#include "base/string_util.h"
#include "base/subprocess.h"
#include "store/content_hash.h"
#include "store/metadata.h"

#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

/* Only variables that change results and never hold a secret. */
static const char *const recorded_variables[] = {
    "CUDA_VISIBLE_DEVICES", "CUDA_MODULE_LOADING", "CUDA_LAUNCH_BLOCKING", "OMP_NUM_THREADS",
    "OMP_PROC_BIND",        "OMP_PLACES",          "OMP_WAIT_POLICY",      "NCCL_ALGO",
    "NCCL_PROTO",           "NCCL_P2P_DISABLE",    "NCCL_SHM_DISABLE",     "NCCL_IB_DISABLE",
    "OMPI_MCA_pml",         "OMPI_MCA_btl",        "OMPI_MCA_coll",        "UCX_TLS"};

typedef struct section_writer {
    memory_arena *arena;
    metadata_list *metadata;
    const char *section;
} section_writer;

static void add_entry(const section_writer *writer, const char *key, const char *value) {
    memory_arena *arena = writer->arena;
    const char *line = replace_control_characters(trim_string(arena, value, value + strlen(value)));
    APPEND(arena, *writer->metadata,
           (metadata_note){writer->section, key, redact_home_directories(arena, line)});
}

void metadata_add_note(memory_arena *arena, metadata_list *metadata, metadata_note note) {
    if (!metadata_find_value(metadata, note.section, note.key)) {
        add_entry(&(section_writer){arena, metadata, note.section}, note.key, note.value);
    }
}

static void add_values(const section_writer *writer, const char *key, const value_list *values) {
    string_list texts = {0};
    for (size_t i = 0; i < values->count && values->items[i].text; i++) {
        APPEND(writer->arena, texts, values->items[i].text);
    }
    if (texts.count > 0) {
        add_entry(writer, key, join_strings(writer->arena, &texts, ", "));
    }
}

static void add_variants(const section_writer *writer, const planned_benchmark *benchmark) {
    memory_arena *arena = writer->arena;
    string_list labels = {0};
    string_list baselines = {0};
    for (size_t i = 0; i < benchmark->variants.count; i++) {
        const benchmark_variant *variant = &benchmark->variants.items[i];
        APPEND(arena, labels, format_variant_label(arena, variant));
        if (variant->is_baseline) {
            string_list_add(arena, &baselines, variant->implementation->name);
        }
    }
    for (size_t i = 0; i < benchmark->compile->define_keys.count; i++) {
        add_values(writer, benchmark->compile->define_keys.items[i],
                   &benchmark->compile->define_values.items[i]);
    }
    add_entry(writer, get_setting_name(SETTING_IMPL), join_strings(arena, &labels, ", "));
    add_entry(writer, get_setting_name(SETTING_BASELINE), join_strings(arena, &baselines, ", "));
}

static void add_fixed_setting(const section_writer *writer, const planned_benchmark *benchmark,
                              setting_id id) {
    memory_arena *arena = writer->arena;
    const char *name = get_setting_name(id);
    const assay_value *value = &benchmark->fixed_settings[id];
    const bool is_collective_only = id == SETTING_LAUNCHER || id == SETTING_OVERSUBSCRIBE;
    if (!value->text || id == SETTING_OP || id == SETTING_IMPL || id == SETTING_BASELINE ||
        id == SETTING_PLUGINS || (is_collective_only && !benchmark->operation->collective)) {
        return;
    }
    if (id == SETTING_LAUNCHER) {
        add_entry(writer, name, benchmark->launcher.name);
        add_entry(writer, "launcher.hash", hash_text(arena, benchmark->launcher.line));
    } else if (settings_table[id].kind == SETTING_KIND_DURATION) {
        add_entry(writer, name, arena_format(arena, "%.9gs", value->real));
    } else if (settings_table[id].kind == SETTING_KIND_PERCENTAGE) {
        add_entry(writer, name, arena_format(arena, "%.9g%%", 100 * value->real));
    } else {
        add_entry(writer, name, value->text);
    }
}

static void add_benchmark(memory_arena *arena, metadata_list *metadata,
                          const planned_benchmark *benchmark) {
    const section_writer writer = {
        arena, metadata, arena_format(arena, CONFIG_SECTION_PREFIX "%s", benchmark->section->name)};
    add_entry(&writer, get_setting_name(SETTING_OP), benchmark->operation->name);
    add_variants(&writer, benchmark);
    for (size_t i = 0; i < benchmark->axis_count; i++) {
        add_values(&writer, benchmark->axes[i].parameter->name, &benchmark->axes[i].values);
    }
    for (setting_id id = (setting_id)SWEPT_SETTING_COUNT; id < SETTING_COUNT; id++) {
        add_fixed_setting(&writer, benchmark, id);
    }
}

static void add_backend_path(memory_arena *arena, const catalog_entry *backend,
                             string_list *paths) {
    if (backend) {
        string_list_add(arena, paths, backend->reference.path);
    }
}

static string_list list_used_plugins(memory_arena *arena, const session *self) {
    string_list paths = {0};
    for (size_t i = 0; i < self->plan.benchmarks.count; i++) {
        const planned_benchmark *benchmark = &self->plan.benchmarks.items[i];
        string_list_add(arena, &paths, benchmark->operation_reference.path);
        for (size_t j = 0; j < benchmark->variants.count; j++) {
            const implementation_entry *entry = benchmark->variants.items[j].implementation;
            const char *device = entry->descriptor->device;
            const char *group = entry->descriptor->group;
            string_list_add(arena, &paths, entry->reference.path);
            add_backend_path(arena, device ? catalog_find(&self->catalog.devices, device) : NULL,
                             &paths);
            add_backend_path(arena, group ? catalog_find(&self->catalog.groups, group) : NULL,
                             &paths);
        }
    }
    return paths;
}

static const plugin_source *find_compiled_source(const session *self, const char *library_path) {
    for (size_t i = 0; i < self->sources.count; i++) {
        const plugin_source *source = &self->sources.items[i];
        if (source->library_path && strcmp(source->library_path, library_path) == 0) {
            return source;
        }
    }
    return NULL;
}

static void add_plugins(const section_writer *writer, const session *self) {
    content_hash_cache hashes = {0};
    const string_list paths = list_used_plugins(writer->arena, self);
    for (size_t i = 0; i < paths.count; i++) {
        const plugin_source *source = find_compiled_source(self, paths.items[i]);
        const char *path = source ? source->path : paths.items[i];
        const char *hash = source ? source->source_hash : get_content_hash(&hashes, path);
        add_entry(writer, arena_copy_string(writer->arena, hash), strrchr(path, '/') + 1);
    }
    arena_free(&hashes.arena);
}

static void add_host(const section_writer *writer) {
    struct utsname system;
    uname(&system);
    const double memory_bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    add_entry(writer, "host", system.nodename);
    add_entry(
        writer, "kernel",
        arena_format(writer->arena, "%s %s %s", system.sysname, system.release, system.machine));
    add_entry(writer, "cores", format_exact(count_usable_cores()).text);
    add_entry(writer, "memory", format_bytes(memory_bytes).text);
}

static void add_header(const section_writer *writer, const char *command_line,
                       const metadata_list *config) {
    char date[32];
    struct tm now;
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &now));
    string_buffer text = {0};
    metadata_format(config, &text);
    add_entry(writer, "format", format_exact(RESULTS_FORMAT).text);
    add_entry(writer, "version", ASSAY_VERSION);
    add_entry(writer, "date", date);
    add_entry(writer, "command", command_line);
    add_entry(writer, "config_hash", hash_text(writer->arena, text.bytes ? text.bytes : ""));
    string_buffer_free(&text);
}

/* Adds nothing if git is missing, or the file is not in a repository. */
static void add_commit(const section_writer *writer, const char *config_path) {
    memory_arena *arena = writer->arena;
    const char *arguments[] = {
        "git",       "-C",       get_path_directory(arena, get_canonical_path(arena, config_path)),
        "rev-parse", "--verify", "--quiet",
        "HEAD"};
    subprocess git = {0};
    string_buffer output = {0};
    error_info ignored = {0};
    const bool has_run = subprocess_run(
        &git, (subprocess_options){{arguments, COUNT_OF(arguments)}}, &output, &ignored);
    /* Warnings may precede the hash. */
    const string_list lines = split_string(arena, output.bytes, "\n");
    if (has_run && git.status == 0 && lines.count > 0) {
        add_entry(writer, "commit", lines.items[lines.count - 1]);
    }
    error_clear(&ignored);
    string_buffer_free(&output);
}

bool parse_tags(memory_arena *arena, const string_list *assignments, metadata_list *tags,
                error_info *error) {
    for (size_t i = 0; i < assignments->count; i++) {
        const char *assignment = assignments->items[i];
        const char *equals = assignment + strcspn(assignment, "=");
        const char *key = to_lower_case(arena, trim_string(arena, assignment, equals));
        if (!*equals || !*key || key[strspn(key, "abcdefghijklmnopqrstuvwxyz0123456789_.-")]) {
            return FAIL(
                error,
                "--tag '%s': expected KEY=VALUE, with a KEY of letters, digits, '_', '.' and '-'",
                assignment);
        }
        if (metadata_find_value(tags, "tags", key)) {
            return FAIL(error, "--tag: the key '%s' is given twice", key);
        }
        add_entry(&(section_writer){arena, tags, "tags"}, key, equals + 1);
    }
    return true;
}

void describe_run(memory_arena *arena, const session *self, const run_description *description,
                  result_file *layout) {
    metadata_list *metadata = &layout->metadata;
    metadata_list config = {0};
    for (size_t i = 0; i < self->plan.benchmarks.count; i++) {
        add_benchmark(arena, &config, &self->plan.benchmarks.items[i]);
    }
    add_header(&(section_writer){arena, metadata, "assay"}, description->command_line, &config);
    add_commit(&(section_writer){arena, metadata, "assay"},
               self->plan.benchmarks.items[0].section->source);
    for (size_t i = 0; i < description->tags.count; i++) {
        APPEND(arena, *metadata, description->tags.items[i]);
    }
    const run_shard shard = self->plan.benchmarks.items[0].shard;
    if (shard.count > 0) {
        add_entry(&(section_writer){arena, metadata, "assay"}, SHARD_KEY,
                  arena_format(arena, "%zu/%zu", shard.index + 1, shard.count));
    }
    add_host(&(section_writer){arena, metadata, "machine"});
    for (size_t i = 0; i < self->workers.notes.notes.count; i++) {
        metadata_add_note(arena, metadata, self->workers.notes.notes.items[i]);
    }
    add_plugins(&(section_writer){arena, metadata, "plugins"}, self);
    for (size_t i = 0; i < COUNT_OF(recorded_variables); i++) {
        const char *value = getenv(recorded_variables[i]);
        if (value) {
            add_entry(&(section_writer){arena, metadata, "environment"}, recorded_variables[i],
                      value);
        }
    }
    for (size_t i = 0; i < config.count; i++) {
        APPEND(arena, *metadata, config.items[i]);
    }
    metadata_add_columns(arena, layout, metadata);
}
