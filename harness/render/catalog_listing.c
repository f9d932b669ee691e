#include "render/catalog_listing.h"

#include "base/text_table.h"
#include "config/generator_call.h"

static const char *get_text_or_empty(const char *text) {
    return text ? text : "";
}

static void add_parameter_rows(memory_arena *arena, text_table *table, int indentation,
                               const char *key, const assay_parameter *parameter) {
    const char *summary = get_text_or_empty(parameter->summary);
    if (parameter->preset) {
        text_table_add_cell(table, "%*s%s = %s", indentation, "", key, parameter->preset);
    } else {
        text_table_add_cell(table, "%*s%s%s", indentation, "", key,
                            parameter->flags & (ASSAY_OPTIONAL | ASSAY_ON_DEMAND) ? ""
                                                                                  : " (required)");
    }
    text_table_end_row_with_note(
        table,
        parameter->choices ? arena_format(arena, "%s [%s]", summary, parameter->choices) : summary);
    for (const assay_generator *generator = parameter->generators; generator && generator->size;
         generator++) {
        text_table_add_cell(table, "%*s%s", indentation + 4, "",
                            format_generator_signature(arena, generator));
        text_table_end_row_with_note(table, get_text_or_empty(generator->summary));
    }
}

static void print_table(FILE *stream, const char *heading, text_table *table) {
    fprintf(stream, "\n%s:\n", heading);
    text_table_print(table, stream);
}

static void print_operation_heading(FILE *stream, const assay_operation *operation) {
    fprintf(stream, "%s: %s\n", operation->name, get_text_or_empty(operation->summary));
}

static void add_implementation_rows(const catalog_listing *listing, text_table *table,
                                    const implementation_entry *entry) {
    const assay_implementation *descriptor = entry->descriptor;
    const char *summary = get_text_or_empty(descriptor->summary);
    const char *reason = listing->get_unavailable_reason(listing->context, entry);
    text_table_add_cell(table, "  %s", entry->name);
    text_table_end_row_with_note(
        table, reason ? arena_format(listing->arena, "%s (cannot run here: %s)", summary, reason)
                      : summary);
    for (size_t t = 0; descriptor->tunables[t].size; t++) {
        add_parameter_rows(listing->arena, table, 6,
                           format_tunable_key(listing->arena, descriptor, t),
                           &descriptor->tunables[t]);
    }
}

void print_operation_details(const catalog_listing *listing, const assay_operation *operation) {
    text_table parameters = {0};
    text_table implementations = {0};
    for (const assay_parameter *parameter = operation->parameters; parameter->size; parameter++) {
        add_parameter_rows(listing->arena, &parameters, 2, parameter->name, parameter);
    }
    for (const assay_parameter *setting = settings_table; setting->size; setting++) {
        if (operation->collective && setting->flags & SETTING_FLAG_COLLECTIVE_ONLY) {
            add_parameter_rows(listing->arena, &parameters, 2, setting->name, setting);
        }
    }
    for (size_t i = 0; i < listing->catalog->implementations.count; i++) {
        const implementation_entry *entry = &listing->catalog->implementations.items[i];
        if (implements_operation(entry, operation)) {
            add_implementation_rows(listing, &implementations, entry);
        }
    }
    print_operation_heading(listing->stream, operation);
    print_table(listing->stream, "Parameters", &parameters);
    print_table(listing->stream, "Implementations", &implementations);
}

static void print_wrapped_list(FILE *stream, const char *label, const string_list *names) {
    enum { LINE_WIDTH = 100, INDENTATION = 8 };
    size_t column = names->count > 0 ? (size_t)fprintf(stream, "    %s:", label) : 0;
    for (size_t i = 0; i < names->count; i++) {
        if (column + strlen(names->items[i]) + 2 > LINE_WIDTH) {
            column = (size_t)fprintf(stream, "\n%*s", INDENTATION - 1, "");
        }
        column +=
            (size_t)fprintf(stream, " %s%s", names->items[i], i + 1 < names->count ? "," : "\n");
    }
}

/* The implementations are grouped by why they cannot run. */
static void print_operation_summary(const catalog_listing *listing,
                                    const assay_operation *operation) {
    memory_arena *arena = listing->arena;
    const plugin_catalog *catalog = listing->catalog;
    string_list parameter_names = {0};
    for (const assay_parameter *parameter = operation->parameters; parameter->size; parameter++) {
        APPEND(arena, parameter_names, parameter->name);
    }
    string_list labels = {0};
    string_list *groups = arena_allocate(arena, catalog->implementations.count, sizeof *groups);
    for (size_t i = 0; i < catalog->implementations.count; i++) {
        const implementation_entry *entry = &catalog->implementations.items[i];
        if (implements_operation(entry, operation)) {
            const char *reason = listing->get_unavailable_reason(listing->context, entry);
            const size_t index = string_list_add(
                arena, &labels,
                reason ? arena_format(arena, "cannot run here (%s)", reason) : "implementations");
            APPEND(arena, groups[index], entry->name);
        }
    }
    print_operation_heading(listing->stream, operation);
    print_wrapped_list(listing->stream, "parameters", &parameter_names);
    for (size_t i = 0; i < labels.count; i++) {
        print_wrapped_list(listing->stream, labels.items[i], &groups[i]);
    }
}

void print_catalog_overview(const catalog_listing *listing) {
    for (size_t i = 0; i < listing->catalog->operations.count; i++) {
        print_operation_summary(listing, listing->catalog->operations.items[i].descriptor);
    }
    text_table settings = {0};
    for (const assay_parameter *setting = settings_table; setting->size; setting++) {
        add_parameter_rows(listing->arena, &settings, 2, setting->name, setting);
    }
    print_table(listing->stream, "Settings, for any section", &settings);
}
