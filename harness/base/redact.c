#include "base/redact.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static bool is_name_character(char character) {
    return isalnum((unsigned char)character) || (unsigned char)character >= 0x80U ||
           (character && strchr("_-.", character));
}

static size_t match_directory(const char *position, const char *directory) {
    size_t length = directory ? strlen(directory) : 0;
    while (length > 0 && directory[length - 1] == '/') {
        length--;
    }
    return length > 0 && strncmp(position, directory, length) == 0 &&
                   !is_name_character(position[length])
               ? length
               : 0;
}

/* /root, or the path up to the component after one such as "home". Clusters nest these at any
 * depth, and some insert a directory named for the user's initial. */
static size_t match_any_home(const char *position) {
    static const char *const parents[] = {"home", "homes", "home1", "home2", "users", "Users"};
    const string_list parent_list = {(const char **)parents, COUNT_OF(parents)};
    bool follows_parent = false;
    size_t length = 0;
    while (position[length] == '/' && is_name_character(position[length + 1])) {
        char name[NAME_MAX + 1] = "";
        size_t name_length = 0;
        for (length++; name_length < NAME_MAX && is_name_character(position[length]); length++) {
            name[name_length++] = position[length];
        }
        if (follows_parent && (name_length > 1 || position[length] != '/')) {
            return length;
        }
        follows_parent = follows_parent || string_list_find(&parent_list, name) >= 0;
    }
    return match_directory(position, "/root");
}

/* The length of the home directory that starts at `position` in `text`, or 0. */
static size_t match_home(const char *text, const char *position, bool of_any_user) {
    if (*position != '/' || (position > text && is_name_character(position[-1]))) {
        return 0;
    }
    const char *home = getenv("HOME");
    char resolved[PATH_MAX];
    size_t length = match_directory(position, home);
    length = length || !home ? length : match_directory(position, realpath(home, resolved));
    return length || !of_any_user ? length : match_any_home(position);
}

const char *redact_home_directories(memory_arena *arena, const char *text) {
    if (!strchr(text, '/')) {
        return text;
    }
    string_buffer result = {0};
    for (const char *position = text; *position;) {
        const size_t length = match_home(text, position, true);
        string_buffer_append(&result, length ? "~" : position, 1);
        position += length ? length : 1;
    }
    return string_buffer_finish(&result, arena);
}

void append_redacted_shell_word(string_buffer *command, const char *word) {
    memory_arena scratch = {0};
    const char *start = word;
    for (const char *position = word; *position;) {
        const size_t length = match_home(word, position, false);
        if (length > 0 && position > start) {
            string_buffer_append_shell_word(
                command, arena_copy_substring(&scratch, start, (size_t)(position - start)));
        }
        string_buffer_printf(command, "%s", length ? "\"$HOME\"" : "");
        position += length ? length : 1;
        start = length ? position : start;
    }
    if (*start || start == word) {
        string_buffer_append_shell_word(command, start);
    }
    arena_free(&scratch);
}
