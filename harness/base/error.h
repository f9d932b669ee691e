/* An error message that is passed up to the command that prints it. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>

/* A zeroed error_info holds no error. It owns `message`, which error_clear frees. */
typedef struct error_info {
    char *message;
} error_info;

/* Replaces the message. The arguments may include the old one. */
__attribute__((format(printf, 2, 3))) void error_set(error_info *error, const char *format, ...);
void error_clear(error_info *error);

/* error_set as an expression whose value is false. */
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)

#endif
