/* A libFuzzer target: any bytes as a constraint, evaluated with every kind of value. */
#include "config/constraint.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const texts[] = {"0", "-3", "9007199254740991", "0.5", "f32", "true", NULL};
    memory_arena arena = {0};
    error_info error = {0};
    constraint_expression expression;
    if (parse_constraint(&arena, arena_copy_substring(&arena, (const char *)data, size),
                         &expression, &error)) {
        constraint_term *values = arena_allocate(&arena, expression.names.count, sizeof *values);
        for (size_t shift = 0; shift < COUNT_OF(texts); shift++) {
            for (size_t i = 0; i < expression.names.count; i++) {
                values[i] = make_constraint_term(texts[(i + shift) % COUNT_OF(texts)], false);
            }
            evaluate_constraint(&expression, values);
        }
    }
    error_clear(&error);
    arena_free(&arena);
    return 0;
}
