#include "tuning/journal_setup.h"

#include "base/files.h"
#include "store/metadata.h"

#include <unistd.h>

static void append_values(string_buffer *text, const run_state *run, const value_list *values) {
    for (size_t i = 0; i < values->count; i++) {
        const assay_value *value = &values->items[i];
        string_buffer_printf(text, "%s,",
                             value->path   ? get_content_hash(run->context.hashes, value->path)
                             : value->text ? value->text
                                           : "");
    }
}

/* The version, the plugins, the config with every space's values, and the input files. */
static const char *compute_fingerprint(memory_arena *arena, const run_state *run) {
    const session *current = run->output.session;
    result_file layout = run->context.layout;
    describe_run(arena, current, &(run_description){""}, &layout);
    string_buffer text = {0};
    string_buffer_printf(&text, "%s\n", ASSAY_VERSION);
    for (size_t i = 0; i < layout.metadata.count; i++) {
        const metadata_note *note = &layout.metadata.items[i];
        if (is_config_section(note->section) || strcmp(note->section, "plugins") == 0) {
            string_buffer_printf(&text, "%s %s %s\n", note->section, note->key, note->value);
        }
    }
    for (size_t b = 0; b < current->plan.benchmarks.count; b++) {
        const planned_benchmark *benchmark = &current->plan.benchmarks.items[b];
        string_buffer_printf(&text, "%zu/%zu", benchmark->shard.index, benchmark->shard.count);
        for (size_t a = 0; a < benchmark->parameter_count; a++) {
            append_values(&text, run, &benchmark->axes[a].values);
        }
        for (size_t s = 0; s < benchmark->spaces.count; s++) {
            const variant_space *space = &benchmark->spaces.items[s];
            for (size_t a = 0; a < space->axes.count; a++) {
                append_values(&text, run, &space->axes.items[a]);
            }
        }
    }
    return hash_text(arena, string_buffer_finish(&text, arena));
}

bool prepare_journal(search_journal *journal, run_state *run, error_info *error) {
    run_output *output = &run->output;
    journal->path = get_journal_path(output->arena, output->path);
    journal->fingerprint = compute_fingerprint(output->arena, run);
    const bool exists = access(journal->path, F_OK) == 0;
    if (output->mode != OUTPUT_RESUME) {
        return !exists || output->mode == OUTPUT_REPLACE ||
               FAIL(error,
                    "%s already exists: choose another name with -o, continue with "
                    "--resume, or start again with --force",
                    journal->path);
    }
    output->mode = exists ? OUTPUT_REPLACE : OUTPUT_NEW;
    if (!exists) {
        return !is_file(output->path) ||
               FAIL(error, "cannot resume %s: %s is missing", output->path, journal->path);
    }
    return journal_read(journal, output->arena, error) ||
           FAIL(error, "cannot resume %s: %s", output->path, error->message);
}
