#include "base/error.h"

#include "base/string_buffer.h"

#include <stdlib.h>

void error_set(error_info *error, const char *format, ...) {
    string_buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    string_buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    free(error->message);
    error->message = message.bytes;
}

void error_clear(error_info *error) {
    free(error->message);
    error->message = NULL;
}
