#include "session/row_detail.h"

#include "base/redact.h"
#include "base/string_util.h"
#include "model/result_row.h"
#include "model/row_flags.h"

#include <strings.h>

static bool sets_launcher_arguments(const char *assignment) {
    memory_arena scratch = {0};
    const char *equals = strchr(assignment, '=');
    const bool result = equals &&
                        strcasecmp(trim_string(&scratch, assignment, equals),
                                   get_setting_name(SETTING_LAUNCHER)) == 0 &&
                        strpbrk(equals + 1, " \t=");
    arena_free(&scratch);
    return result;
}

void append_command_option(string_buffer *command, const char *option, const char *value) {
    string_buffer_printf(command, " --%s%s", option, value ? " " : "");
    if (value && sets_launcher_arguments(value)) {
        string_buffer_printf(command, "%s=\"$LAUNCHER\"", get_setting_name(SETTING_LAUNCHER));
    } else if (value) {
        append_redacted_shell_word(command, value);
    }
}

static void append_override(memory_arena *arena, string_buffer *command, const char *key,
                            const assay_value *value) {
    const char *text = value->path ? value->path : value->text;
    const char *quote = value->path && strpbrk(text, ",()") ? "\"" : "";
    append_command_option(command, "set",
                          arena_format(arena, "%s=%s%s%s", key, quote, text, quote));
}

static const config_key *find_override(const planned_benchmark *benchmark, const char *name) {
    const config_key *key = find_config_key(&benchmark->section->keys, name);
    return key && is_override_key(key) ? key : NULL;
}

static void append_reproduction(memory_arena *arena, string_buffer *command,
                                const case_record *record, const benchmark_variant *variant) {
    const planned_benchmark *benchmark = record->benchmark;
    append_redacted_shell_word(command, benchmark->section->source);
    append_command_option(command, "only", benchmark->section->declared_name);
    append_override(arena, command, get_setting_name(SETTING_IMPL),
                    &(assay_value){.text = variant->implementation->name});
    for (size_t i = 0; i < benchmark->axis_count; i++) {
        const case_axis *axis = &benchmark->axes[i];
        if (record->values[i].text &&
            (axis->values.count > 1 || find_override(benchmark, axis->parameter->name))) {
            append_override(arena, command, axis->parameter->name, &record->values[i]);
        }
    }
    for (size_t i = 0; i < count_variant_settings(variant); i++) {
        append_override(arena, command, variant->keys[i], get_variant_setting(variant, i));
    }
    for (setting_id id = (setting_id)SWEPT_SETTING_COUNT; id < SETTING_COUNT; id++) {
        const config_key *key = find_override(benchmark, get_setting_name(id));
        if (key && id != SETTING_IMPL && id != SETTING_BASELINE) {
            append_override(arena, command, get_setting_name(id),
                            &(assay_value){.text = key->value});
        }
    }
}

const char *format_row_detail(memory_arena *arena, const char *command, const case_record *record,
                              size_t row_index) {
    const planned_benchmark *benchmark = record->benchmark;
    const row_measurement *measurement = &record->rows[row_index];
    string_buffer detail = {0};
    if (measurement->status == ROW_OK && measurement->flags) {
        const flag_context context = {benchmark->settings.max_time, benchmark->settings.interval,
                                      100 * measurement->clock_fraction, measurement->samples > 0};
        string_buffer_printf(&detail, "%s%s", describe_flags(arena, measurement->flags, &context),
                             *measurement->detail.text ? "; " : "");
    }
    string_buffer_printf(&detail, "%s", measurement->detail.text);
    if (is_failure_status(measurement->status)) {
        string_buffer_printf(&detail, "; reproduce with: %s ", command);
        append_reproduction(arena, &detail, record, &benchmark->variants.items[row_index]);
    }
    return redact_home_directories(
        arena, replace_control_characters(string_buffer_finish(&detail, arena)));
}
