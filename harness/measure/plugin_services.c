#include "measure/plugin_services.h"

#include "measure/free_memory.h"
#include "measure/host_memory.h"
#include "measure/random.h"

typedef struct remembered_value {
    const char *key;
    int32_t copy_index;
    void *value;
    void (*destroy)(void *value);
} remembered_value;

static struct {
    const job_observer *observer;
    const char *section;
    int32_t copy_index;
    int32_t (*get_running_rank)(void);
    memory_arena arena;
    LIST(remembered_value) values;
} state;

void route_plugin_notes(const job_observer *observer) {
    state.observer = observer;
    state.section = "machine";
}

void note_plugin_versions(const loaded_plugin *plugin) {
    if (plugin->note_versions) {
        state.section = "libraries";
        plugin->note_versions(&plugin_services);
        route_plugin_notes(state.observer);
    }
}

void set_remembering_copy(int32_t copy_index) {
    state.copy_index = copy_index;
}

void remember_values_by_rank(int32_t (*get_running_rank)(void)) {
    state.get_running_rank = get_running_rank;
}

static int32_t get_copy_index(void) {
    return state.get_running_rank ? 1 + state.get_running_rank() : state.copy_index;
}

static void send_note(const char *key, const char *value) {
    state.observer->on_note(state.observer->context, (metadata_note){state.section, key, value});
}

static remembered_value *find_value(const char *key, int32_t copy_index) {
    for (size_t i = 0; i < state.values.count; i++) {
        remembered_value *entry = &state.values.items[i];
        if (entry->copy_index == copy_index && strcmp(entry->key, key) == 0) {
            return entry;
        }
    }
    return NULL;
}

static void destroy_value(remembered_value entry) {
    if (entry.value && entry.destroy) {
        entry.destroy(entry.value);
    }
}

static void remember_value(const char *key, void *value, void (*destroy)(void *value)) {
    remembered_value *entry = find_value(key, get_copy_index());
    if (!entry) {
        APPEND(&state.arena, state.values,
               (remembered_value){arena_copy_string(&state.arena, key), get_copy_index(), value,
                                  destroy});
        return;
    }
    const remembered_value previous = *entry;
    entry->value = value;
    entry->destroy = destroy;
    if (previous.value != value) {
        destroy_value(previous);
    }
}

static void *recall_value(const char *key) {
    const remembered_value *entry = find_value(key, get_copy_index());
    entry = entry ? entry : find_value(key, 0);
    return entry ? entry->value : NULL;
}

void destroy_remembered_values(void) {
    while (state.values.count > 0) {
        destroy_value(state.values.items[--state.values.count]);
    }
    arena_free(&state.arena);
}

const assay_services plugin_services = {.size = sizeof plugin_services,
                                        .note = send_note,
                                        .remember = remember_value,
                                        .recall = recall_value,
                                        .random_words = generate_random_words,
                                        .host_bytes_free = get_free_host_bytes,
                                        .copy_bytes = copy_bytes,
                                        .set_bytes = set_bytes};
