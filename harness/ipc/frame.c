#include "ipc/frame.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

typedef struct frame_header {
    int32_t kind;
    uint32_t body_bytes;
} frame_header;

void serialize_bytes(frame *message, void *bytes, size_t count) {
    if (!message->arena) {
        string_buffer_append(&message->encoded, bytes, count);
    } else if (count > (size_t)(message->end - message->cursor)) {
        memset(bytes, 0, count);
    } else if (count > 0) {
        memcpy(bytes, message->cursor, count);
        message->cursor += count;
    }
}

void *serialize_count(frame *message, const void *items, size_t *count, size_t item_size) {
    SERIALIZE(message, *count);
    if (!message->arena) {
        return (void *)items;
    }
    if (*count > (size_t)(message->end - message->cursor)) {
        *count = 0;
    }
    /* The extra zeroed item terminates a string or a descriptor table. */
    return arena_allocate(message->arena, *count + 1, item_size);
}

void serialize_string(frame *message, const char **string) {
    uint8_t present = !message->arena && *string;
    SERIALIZE(message, present);
    if (!present) {
        *string = NULL;
        return;
    }
    size_t length = message->arena ? 0 : strlen(*string);
    char *bytes = serialize_count(message, *string, &length, 1);
    serialize_bytes(message, bytes, length);
    *string = bytes;
}

frame frame_begin(int32_t kind) {
    frame message = {.kind = kind};
    string_buffer_append(&message.encoded, &(frame_header){0}, sizeof(frame_header));
    return message;
}

bool frame_send(frame *message, int socket) {
    const string_buffer *encoded = &message->encoded;
    const frame_header header = {message->kind, (uint32_t)(encoded->length - sizeof header)};
    memcpy(encoded->bytes, &header, sizeof header);
    for (size_t sent_bytes = 0; sent_bytes < encoded->length;) {
        const ssize_t sent =
            send(socket, encoded->bytes + sent_bytes, encoded->length - sent_bytes, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        sent_bytes += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

void frame_free(frame *message) {
    string_buffer_free(&message->encoded);
}

bool frame_reader_fill(frame_reader *reader, int socket) {
    if (reader->consumed > 0) {
        reader->bytes.length -= reader->consumed;
        memmove(reader->bytes.bytes, reader->bytes.bytes + reader->consumed, reader->bytes.length);
        reader->consumed = 0;
    }
    char chunk[1 << 16];
    const ssize_t count = recv(socket, chunk, sizeof chunk, 0);
    if (count <= 0) {
        return count < 0 && errno == EINTR;
    }
    string_buffer_append(&reader->bytes, chunk, (size_t)count);
    return true;
}

bool frame_reader_take(frame_reader *reader, memory_arena *arena, frame *message) {
    frame_header header;
    const size_t available = reader->bytes.length - reader->consumed;
    if (available < sizeof header) {
        return false;
    }
    memcpy(&header, reader->bytes.bytes + reader->consumed, sizeof header);
    if (available - sizeof header < header.body_bytes) {
        return false;
    }
    const char *body = reader->bytes.bytes + reader->consumed + sizeof header;
    *message = (frame){
        .kind = header.kind, .cursor = body, .end = body + header.body_bytes, .arena = arena};
    reader->consumed += sizeof header + header.body_bytes;
    return true;
}
