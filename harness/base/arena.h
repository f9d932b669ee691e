/* Allocation for the harness's own data structures. An allocation failure terminates the process.
 */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed memory for `count` elements, to be freed with free(). */
__attribute__((returns_nonnull)) void *allocate_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) void *reallocate_array(void *memory, size_t count, size_t size);

/* A region allocator: its zeroed allocations are freed together. A zeroed arena is empty. */
typedef struct memory_arena {
    struct arena_block *current_block;
} memory_arena;

__attribute__((returns_nonnull)) void *arena_allocate(memory_arena *arena, size_t count,
                                                      size_t size);
__attribute__((returns_nonnull)) char *arena_copy_string(memory_arena *arena, const char *string);
__attribute__((returns_nonnull)) char *arena_copy_substring(memory_arena *arena, const char *start,
                                                            size_t bytes);
__attribute__((returns_nonnull, format(printf, 2, 3))) char *arena_format(memory_arena *arena,
                                                                          const char *format, ...);
void arena_free(memory_arena *arena);

/* A growable array in an arena. A zeroed list is empty, and appending may move the items. */
#define LIST(type)    \
    struct {          \
        type *items;  \
        size_t count; \
    }
#define APPEND(arena, list, ...)                                                                  \
    do {                                                                                          \
        (list).items = arena_grow_array(arena, (list).items, (list).count, sizeof *(list).items); \
        (list).items[(list).count] = __VA_ARGS__;                                                 \
        (list).count++;                                                                           \
    } while (0)
__attribute__((returns_nonnull)) void *arena_grow_array(memory_arena *arena, void *items,
                                                        size_t count, size_t size);

typedef LIST(const char *) string_list;

/* The index of `string` in the list, or -1. */
ptrdiff_t string_list_find(const string_list *list, const char *string);

/* The index of `string` ignoring case, or list->count. */
size_t string_list_find_ignoring_case(const string_list *list, const char *string);

/* Appends `string` unless the list contains it. Returns its index. */
size_t string_list_add(memory_arena *arena, string_list *list, const char *string);

#endif
