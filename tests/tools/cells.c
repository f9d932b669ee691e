/* cells FILE.csv COLUMN [COLUMN=VALUE]...: prints that cell of each matching row. It reads strictly
 * and shares nothing with the harness, so that it can judge what the harness wrote. */
#include <csv.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COLUMNS = 256 };

typedef struct csv_state {
    char **arguments;
    char *header[MAX_COLUMNS];
    char *row[MAX_COLUMNS];
    size_t column_count;
    size_t cell_count;
} csv_state;

static _Noreturn void exit_with_error(const char *cause, const char *subject) {
    fprintf(stderr, "cells: %s%s\n", cause, subject);
    _Exit(2);
}

static const char *find_cell(const csv_state *state, const char *argument) {
    const size_t length = strcspn(argument, "=");
    for (size_t i = 0; i < state->column_count; i++) {
        if (strlen(state->header[i]) == length &&
            strncmp(state->header[i], argument, length) == 0) {
            return state->row[i];
        }
    }
    exit_with_error("no such column: ", argument);
}

static void store_cell(void *bytes, size_t count, void *data) {
    csv_state *state = data;
    if (state->cell_count == MAX_COLUMNS) {
        exit_with_error("too many columns", "");
    }
    char **slot = &(state->column_count ? state->row : state->header)[state->cell_count++];
    free(*slot);
    *slot = strndup(count ? bytes : "", count);
}

static void print_matching_row(int terminator, void *data) {
    csv_state *state = data;
    if (terminator < 0 || (state->column_count && state->cell_count != state->column_count)) {
        exit_with_error("a row is incomplete", "");
    }
    bool matches = state->column_count > 0;
    for (char **argument = state->arguments + 1; matches && *argument; argument++) {
        matches = strcmp(find_cell(state, *argument), *argument + strcspn(*argument, "=") + 1) == 0;
    }
    if (matches) {
        puts(find_cell(state, state->arguments[0]));
    }
    state->column_count = state->cell_count;
    state->cell_count = 0;
}

int main(int argc, char **argv) {
    static csv_state state;
    struct csv_parser parser;
    FILE *stream = argc >= 3 ? fopen(argv[1], "rb") : NULL;
    if (!stream || csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI) != 0) {
        exit_with_error("usage: cells FILE.csv COLUMN [COLUMN=VALUE]...", "");
    }
    state.arguments = argv + 2;
    char chunk[4096];
    while (!feof(stream) && !ferror(stream)) {
        const size_t count = fread(chunk, 1, sizeof chunk, stream);
        if (csv_parse(&parser, chunk, count, store_cell, print_matching_row, &state) != count) {
            exit_with_error("not RFC 4180: ", argv[1]);
        }
    }
    const int unfinished = csv_fini(&parser, store_cell, print_matching_row, &state);
    csv_free(&parser);
    fclose(stream);
    return unfinished ? 2 : 0;
}
