#include "base/log.h"

#include "base/string_buffer.h"

#include <stdio.h>
#include <unistd.h>

void log_message(const char *format, ...) {
    string_buffer line = {0};
    /* On a terminal, erase the progress line first. Its owner redraws it. */
    string_buffer_printf(&line, "%sassay: ", isatty(STDERR_FILENO) ? "\r\033[K" : "");
    va_list arguments;
    va_start(arguments, format);
    string_buffer_vprintf(&line, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "%s\n", line.bytes);
    string_buffer_free(&line);
}

void log_messages(const string_list *messages) {
    for (size_t i = 0; i < messages->count; i++) {
        log_message("%s", messages->items[i]);
    }
}

void log_out_of_memory(void) {
    (void)fputs("assay: out of memory\n", stderr);
}
