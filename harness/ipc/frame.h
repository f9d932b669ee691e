/* Length-prefixed messages between the supervisor and its workers, which are the same executable.
 * Each serialize_* function both encodes and decodes, depending on the frame's direction, so the
 * two cannot diverge. */
#ifndef IPC_FRAME_H
#define IPC_FRAME_H

#include "base/string_buffer.h"

#include <stdint.h>

typedef struct frame {
    int32_t kind;
    string_buffer encoded; /* When encoding: the header and the body. */
    const char *cursor;    /* When decoding: the unread part of the body, up to `end`. */
    const char *end;
    memory_arena *arena; /* When decoding: owns strings and lists. NULL when encoding. */
} frame;

/* Decoding past the end of the body yields zeros. */
void serialize_bytes(frame *message, void *bytes, size_t count);
#define SERIALIZE(message, field) serialize_bytes(message, &(field), sizeof(field))

/* `*string` may be NULL. */
void serialize_string(frame *message, const char **string);

/* Serializes `*count` only. Returns `items` when encoding, and `*count` + 1 zeroed items when
 * decoding. */
void *serialize_count(frame *message, const void *items, size_t *count, size_t item_size);
#define SERIALIZE_COUNT(message, list) \
    ((list).items = serialize_count(message, (list).items, &(list).count, sizeof *(list).items))

/* Starts a frame to encode. Free it with frame_free. */
frame frame_begin(int32_t kind);

/* Returns false if the peer has disconnected. A frame can be sent more than once. */
bool frame_send(frame *message, int socket);
void frame_free(frame *message);

/* Buffers the bytes received from one socket. A zeroed reader is empty. */
typedef struct frame_reader {
    string_buffer bytes;
    size_t consumed;
} frame_reader;

/* Blocks until more bytes arrive. Returns false if the peer has disconnected. */
bool frame_reader_fill(frame_reader *reader, int socket);

/* Takes the next frame if it is complete. Decode it before the next frame_reader_fill. */
bool frame_reader_take(frame_reader *reader, memory_arena *arena, frame *message);

#endif
