#include "supervisor/worker_process.h"

#include "base/clock.h"
#include "base/interrupt.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static const double quit_timeout_seconds = 10;
static const double launcher_grace_seconds = 5;

/* A longer gap between two polls means that this process was suspended or blocked. The excess does
 * not count against a timeout. */
static const double max_poll_gap_seconds = 1.5e-3 * WORKER_POLL_MILLISECONDS;

/* Reads the pending locations of one rank, and keeps the last. */
static void read_locations(channel_reader *channel, rank_state *rank) {
    string_buffer *pending = &channel->buffer.bytes;
    char chunk[1 << 16];
    ssize_t count = 0;
    do {
        count = read(channel->descriptor, chunk, sizeof chunk);
        string_buffer_append(pending, chunk, count > 0 ? (size_t)count : 0);
    } while (count == sizeof chunk || (count > 0 && channel->is_closed));
    const size_t partial = pending->length % sizeof rank->location;
    if (pending->length > partial) {
        const char *end = pending->bytes + pending->length - partial;
        memcpy(&rank->location, end - sizeof rank->location, sizeof rank->location);
        memmove(pending->bytes, end, partial);
        pending->length = partial;
        rank->elapsed_seconds = 0;
    }
}

static void update_rank_states(worker_process *worker) {
    const double now = get_monotonic_time();
    const double active_seconds = fmin(now - worker->last_poll_time, max_poll_gap_seconds);
    worker->last_poll_time = now;
    for (size_t i = 0; i < worker->rank_count; i++) {
        channel_reader *channel = &worker->channels[CHANNEL_LOCATIONS][i];
        worker->ranks[i].elapsed_seconds += active_seconds;
        worker->ranks[i].is_disconnected = channel->is_closed;
        read_locations(channel, &worker->ranks[i]);
    }
}

void worker_process_send(worker_process *worker, frame *message) {
    update_rank_states(worker);
    for (size_t i = 0; i < worker->rank_count; i++) {
        rank_state *rank = &worker->ranks[i];
        rank->location = (worker_location){rank->location.rank, -1, PHASE_STARTING};
        rank->elapsed_seconds = 0;
        frame_send(message, worker->channels[CHANNEL_FRAMES][i].descriptor);
    }
    frame_free(message);
}

static bool take_message(worker_process *worker, memory_arena *arena, frame *message) {
    for (size_t i = 0; i < worker->rank_count; i++) {
        while (frame_reader_take(&worker->channels[CHANNEL_FRAMES][i].buffer, arena, message)) {
            if (message->kind != MESSAGE_NOTE) {
                return true;
            }
            metadata_note note = {0};
            serialize_note(message, &note);
            metadata_notes_add(worker->notes, note);
        }
    }
    return false;
}

/* Sleeps until a frame or output arrives, or a channel closes. Locations do not end the sleep. */
static void poll_channels(worker_process *worker) {
    const size_t rank_count = worker->rank_count;
    const size_t channel_count = CHANNEL_COUNT * rank_count;
    struct pollfd *entries = worker->poll_set;
    for (size_t i = 0; i < channel_count; i++) {
        const channel_reader *channel = &worker->channels[i / rank_count][i % rank_count];
        entries[i] = (struct pollfd){channel->is_closed ? -1 : channel->descriptor,
                                     i / rank_count == CHANNEL_FRAMES ? POLLIN : POLLRDHUP};
    }
    entries[channel_count] =
        (struct pollfd){worker->child.is_output_open ? worker->child.output : -1, POLLIN};
    const int ready =
        poll(entries, channel_count + 1, worker->is_nonblocking ? 0 : WORKER_POLL_MILLISECONDS);
    /* A process that a plugin forked may keep a dead worker's channels open. */
    const bool has_exited = ready == 0 && !worker->has_thread && subprocess_wait(&worker->child, 0);
    for (size_t i = 0; i < channel_count; i++) {
        channel_reader *channel = &worker->channels[i / rank_count][i % rank_count];
        const bool has_data = entries[i].revents && i / rank_count == CHANNEL_FRAMES &&
                              frame_reader_fill(&channel->buffer, channel->descriptor);
        channel->is_closed |= has_exited || (entries[i].revents && !has_data);
    }
    if (entries[channel_count].revents) {
        subprocess_read_output(&worker->child);
    }
    update_rank_states(worker);
}

/* A rank is dead only once a frame channel has closed too, so that its last frames are read. */
static const rank_state *find_dead_worker_rank(const worker_process *worker) {
    for (size_t i = 0; i < worker->channel_counts[CHANNEL_FRAMES]; i++) {
        if (worker->channels[CHANNEL_FRAMES][i].is_closed) {
            return find_dead_rank(worker->ranks, worker->rank_count);
        }
    }
    return NULL;
}

worker_event worker_process_receive(worker_process *worker, time_limits limits, memory_arena *arena,
                                    frame *message) {
    if (take_message(worker, arena, message)) {
        return WORKER_MESSAGE;
    }
    poll_channels(worker);
    if (take_message(worker, arena, message)) {
        return WORKER_MESSAGE;
    }
    if (get_interrupt_signal()) {
        return WORKER_INTERRUPTED;
    }
    const rank_state *dead = find_dead_worker_rank(worker);
    const rank_state *failed = dead || worker->has_thread
                                   ? dead
                                   : find_overdue_rank(worker->ranks, worker->rank_count, limits);
    if (!failed) {
        return WORKER_IDLE;
    }
    worker->failed_location = failed->location;
    return dead ? WORKER_DIED : WORKER_TIMED_OUT;
}

static void close_channels(worker_process *worker) {
    for (size_t kind = 0; kind < CHANNEL_COUNT; kind++) {
        for (size_t i = 0; i < worker->channel_counts[kind]; i++) {
            close(worker->channels[kind][i].descriptor);
            string_buffer_free(&worker->channels[kind][i].buffer.bytes);
        }
        free(worker->channels[kind]);
    }
    free(worker->ranks);
    free(worker->poll_set);
}

void worker_process_stop(worker_process *worker, bool is_healthy) {
    if (is_healthy) {
        frame quit = frame_begin(MESSAGE_QUIT);
        worker_process_send(worker, &quit);
        subprocess_wait(&worker->child, quit_timeout_seconds);
    }
    if (worker->has_thread) {
        pthread_join(worker->thread, NULL);
        close(worker->thread_channels.socket);
        close(worker->thread_channels.locations);
    }
    const rank_state *dead = find_dead_worker_rank(worker);
    if (dead && !worker->has_launcher) {
        subprocess_wait(&worker->child, quit_timeout_seconds);
    }
    /* A rank kills itself when its socket closes. What the launcher prints about that is noise,
     * unless it explains why the ranks could not initialize. */
    subprocess_read_output(&worker->child);
    if (worker->has_launcher && !(dead && dead->location.phase == PHASE_STARTING)) {
        worker->child.on_output = NULL;
    }
    const bool has_died = dead != NULL;
    close_channels(worker);
    if (has_died) {
        subprocess_wait(&worker->child, launcher_grace_seconds);
    }
    subprocess_stop(&worker->child, worker->has_launcher ? launcher_grace_seconds : 0);
}
