#include "model/benchmark_case.h"

#include "base/string_map.h"

double count_combinations(const value_list *lists, size_t list_count) {
    double product = 1;
    for (size_t i = 0; i < list_count; i++) {
        product *= (double)lists[i].count;
    }
    return product;
}

void get_combination(const value_list *lists, size_t list_count, size_t index,
                     assay_value *values) {
    for (size_t i = list_count; i-- > 0; index /= lists[i].count) {
        values[i] = lists[i].items[index % lists[i].count];
    }
}

void remove_duplicate_values(value_list *values) {
    memory_arena scratch = {0};
    string_map distinct_texts = {0};
    size_t distinct_count = 0;
    for (size_t i = 0; i < values->count; i++) {
        if (string_map_add(&scratch, &distinct_texts, values->items[i].text) == distinct_count) {
            values->items[distinct_count++] = values->items[i];
        }
    }
    values->count = distinct_count;
    arena_free(&scratch);
}
