#include "base/arena.h"

#include "base/log.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { BLOCK_BYTES = 16 * 1024 };

struct arena_block {
    struct arena_block *previous;
    size_t used_bytes;
    size_t capacity;
    alignas(max_align_t) char bytes[];
};

static _Noreturn void exit_out_of_memory(void) {
    log_out_of_memory();
    exit(EXIT_FAILURE);
}

static size_t get_allocation_size(size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2) {
        exit_out_of_memory();
    }
    return bytes > 0 ? bytes : 1;
}

void *allocate_zeroed(size_t count, size_t size) {
    void *memory = calloc(1, get_allocation_size(count, size));
    if (!memory) {
        exit_out_of_memory();
    }
    return memory;
}

void *reallocate_array(void *memory, size_t count, size_t size) {
    void *resized = realloc(memory, get_allocation_size(count, size));
    if (!resized) {
        exit_out_of_memory();
    }
    return resized;
}

void *arena_allocate(memory_arena *arena, size_t count, size_t size) {
    const size_t alignment = alignof(max_align_t);
    const size_t bytes = (get_allocation_size(count, size) + alignment - 1) / alignment * alignment;
    struct arena_block *block = arena->current_block;
    if (!block || block->capacity - block->used_bytes < bytes) {
        const size_t capacity = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
        block = allocate_zeroed(1, sizeof *block + capacity);
        block->previous = arena->current_block;
        block->capacity = capacity;
        arena->current_block = block;
    }
    block->used_bytes += bytes;
    return block->bytes + block->used_bytes - bytes;
}

char *arena_copy_substring(memory_arena *arena, const char *start, size_t bytes) {
    return memcpy(arena_allocate(arena, bytes + 1, 1), start, bytes);
}

char *arena_copy_string(memory_arena *arena, const char *string) {
    return arena_copy_substring(arena, string, strlen(string));
}

char *arena_format(memory_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t bytes = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *string = arena_allocate(arena, bytes, 1);
    va_start(arguments, format);
    (void)vsnprintf(string, bytes, format, arguments);
    va_end(arguments);
    return string;
}

void arena_free(memory_arena *arena) {
    while (arena->current_block) {
        struct arena_block *previous = arena->current_block->previous;
        free(arena->current_block);
        arena->current_block = previous;
    }
}

/* A list's capacity is its count rounded up to a power of two, so it need not be stored. */
void *arena_grow_array(memory_arena *arena, void *items, size_t count, size_t size) {
    if (count == 0) {
        return arena_allocate(arena, 1, size);
    }
    if ((count & (count - 1)) != 0) {
        return items;
    }
    return memcpy(arena_allocate(arena, 2 * count, size), items, count * size);
}

ptrdiff_t string_list_find(const string_list *list, const char *string) {
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i], string) == 0) {
            return (ptrdiff_t)i;
        }
    }
    return -1;
}

size_t string_list_find_ignoring_case(const string_list *list, const char *string) {
    size_t index = 0;
    while (index < list->count && strcasecmp(list->items[index], string) != 0) {
        index++;
    }
    return index;
}

size_t string_list_add(memory_arena *arena, string_list *list, const char *string) {
    const ptrdiff_t index = string_list_find(list, string);
    if (index >= 0) {
        return (size_t)index;
    }
    APPEND(arena, *list, string);
    return list->count - 1;
}
