#include "model/variant.h"

#include "base/string_util.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

bool is_source_file(const plugin_source *source) {
    return ends_with(source->path, ".c") || ends_with(source->path, ".cu");
}

const assay_value *get_variant_setting(const benchmark_variant *variant, size_t index) {
    return index < variant->tunables.count
               ? &variant->tunables.items[index]
               : &variant->defines.items[index - variant->tunables.count];
}

const char *get_define_name(const char *key) {
    static const char prefix[] = "define.";
    return strncasecmp(key, prefix, strlen(prefix)) == 0 ? key + strlen(prefix) : NULL;
}

const char *format_macro_name(memory_arena *arena, const char *key) {
    char *name = arena_copy_string(arena, strchr(key, '.') ? strrchr(key, '.') + 1 : key);
    for (char *c = name; *c; c++) {
        *c = isalnum((unsigned char)*c) ? (char)toupper((unsigned char)*c) : '_';
    }
    return name;
}

bool is_valid_define_value(const char *text) {
    const char *c = text;
    while (*c && (isalnum((unsigned char)*c) || strchr(" " DEFINE_VALUE_PUNCTUATION, *c))) {
        c++;
    }
    return c > text && !*c;
}

const char *format_tunable_key(memory_arena *arena, const assay_implementation *implementation,
                               size_t index) {
    return arena_format(arena, "%s.%s", implementation->name, implementation->tunables[index].name);
}

const char *append_tunable_to_label(memory_arena *arena, const char *label, const char *name,
                                    const char *value) {
    return arena_format(arena, "%s %s=%s", label, name, value);
}

const char *format_variant_label(memory_arena *arena, const benchmark_variant *variant) {
    const char *label = variant->implementation->name;
    for (size_t i = 0; i < count_variant_settings(variant); i++) {
        label = append_tunable_to_label(arena, label, strrchr(variant->keys[i], '.') + 1,
                                        get_variant_setting(variant, i)->text);
    }
    return label;
}
