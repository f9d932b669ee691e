#include "measure/input_provider.h"

#include "base/files.h"
#include "base/string_util.h"

struct provided_input {
    const assay_input_provider *provider;
    void *state;
};

static const loaded_plugin *get_provider_plugin(plugin_loader *loader, const char *name) {
    memory_arena arena = {0};
    const loaded_plugin *plugin = get_plugin(
        loader, get_installed_path(&arena, arena_format(&arena, "lib/assay/%s.so", name)));
    arena_free(&arena);
    return plugin;
}

static const assay_input_provider *find_provider(plugin_loader *loader,
                                                 const assay_parameter *parameter) {
    const loaded_plugin *plugin = get_provider_plugin(loader, parameter->provider);
    for (size_t i = 0; i < plugin->input_providers.count; i++) {
        if (strcmp(plugin->input_providers.items[i].name, parameter->name) == 0) {
            return &plugin->input_providers.items[i];
        }
    }
    return NULL;
}

static const char *merge_facts(memory_arena *arena, const char *first, const char *second) {
    string_list names = split_string(arena, first, ",");
    const string_list added = split_string(arena, second, ",");
    for (size_t i = 0; i < added.count; i++) {
        if (string_list_find(&names, added.items[i]) < 0) {
            APPEND(arena, names, added.items[i]);
        }
    }
    return join_strings(arena, &names, ", ");
}

const char *link_input_providers(plugin_loader *loader, loaded_plugin *plugin) {
    for (size_t i = 0; i < plugin->manifest.operations.count; i++) {
        assay_operation *operation = &plugin->manifest.operations.items[i];
        /* The table is the loader's own copy. */
        for (assay_parameter *parameter = (assay_parameter *)operation->parameters; parameter->size;
             parameter++) {
            if (!parameter->provider) {
                continue;
            }
            const assay_input_provider *provider = find_provider(loader, parameter);
            if (!provider) {
                const char *cause =
                    get_provider_plugin(loader, parameter->provider)->manifest.load_error;
                return arena_format(&loader->arena,
                                    "the plugin '%s' does not provide the input '%s' of %s%s%s",
                                    parameter->provider, parameter->name, operation->name,
                                    cause ? ": " : "", cause ? cause : "");
            }
            parameter->generators = provider->generators;
            operation->facts = merge_facts(&loader->arena, provider->facts, operation->facts);
        }
    }
    return NULL;
}

/* A provider's functions see its own state in `problem->state`. */
static void swap_state(assay_problem *problem, struct provided_input *input) {
    void *state = problem->state;
    problem->state = input->state;
    input->state = state;
}

assay_status provided_inputs_declare(provided_inputs *provided, memory_arena *arena,
                                     const assay_operation *operation, assay_problem *problem,
                                     const char *name, void *field, assay_type type) {
    const assay_parameter *parameter = operation->parameters;
    while (parameter->size && strcmp(parameter->name, name) != 0) {
        parameter++;
    }
    if (!parameter->provider || !assay_parameter_value(problem, name)->text) {
        return assay_fail(problem->reason,
                          "operation %s needs a value of a parameter '%s' with a provider",
                          operation->name, name);
    }
    const assay_input_provider *provider = find_provider(provided->loader, parameter);
    struct provided_input input = {provider, arena_allocate(arena, 1, provider->state_size)};
    APPEND(arena, provided->inputs, input);
    provided->is_declaring = true;
    swap_state(problem, &input);
    const assay_status status = provider->prepare(problem, field, type);
    swap_state(problem, &input);
    provided->is_declaring = false;
    return status;
}

void provided_inputs_generate(const provided_inputs *provided, assay_problem *problem) {
    for (size_t i = 0; i < provided->inputs.count; i++) {
        struct provided_input *input = &provided->inputs.items[i];
        swap_state(problem, input);
        input->provider->generate(problem);
        swap_state(problem, input);
    }
}

void provided_inputs_release(const provided_inputs *provided, assay_problem *problem) {
    for (size_t i = 0; i < provided->inputs.count; i++) {
        struct provided_input *input = &provided->inputs.items[i];
        swap_state(problem, input);
        input->provider->release(problem);
        swap_state(problem, input);
    }
}
