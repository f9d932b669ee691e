/* The ranks of one node, and the memory that they share.
 *
 * Every rank owns a ring of slots that only it writes. All ranks count the same rounds, and round k
 * uses slot k modulo SLOTS. A writer fills its slot and then stores k in the slot's flag; readers
 * wait for that. Flags only increase, so nothing is ever reset, and no call ends in a barrier: a
 * slot is written again once every rank has finished the round that last used it. */
#ifndef SHM_NODE_GROUP_H
#define SHM_NODE_GROUP_H

#include <assay/base.h>
#include <mpi.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/types.h>

enum {
    LINE_BYTES = 64,
    LINE_PAIR_BYTES =
        2 * LINE_BYTES, /* Processors fetch lines in pairs, so flags lie this far apart. */
    /* More slots let a writer run further ahead, but take more of the cache. */
    SLOT_COUNT = 8,
    SLOT_BYTES = 256 << 10,
    /* A slot holds at least one line for each rank. */
    MAX_GROUP_RANKS = SLOT_BYTES / LINE_BYTES,
    BOUNCE_BYTES = 64 << 10,
    /* Polls between two calls of group_make_progress, about 10 us. */
    PROGRESS_INTERVAL = 256,
    /* A payload up to this size shares its flag's line, and arrives with it. */
    INLINE_BYTES = LINE_BYTES - sizeof(uint64_t)
};

/* A slot's two flags: its payload is ready; the owner's reply to the other payloads is ready. */
enum { POSTED = 0, ANSWERED = 1 };

typedef struct flag_line {
    _Alignas(LINE_PAIR_BYTES) _Atomic uint64_t round;
    uint8_t inline_payload[INLINE_BYTES];
} flag_line;

/* Asks another rank to copy between its private memory and this rank's bounce buffer. */
typedef struct copy_request {
    _Alignas(LINE_PAIR_BYTES) _Atomic int32_t target; /* That rank plus 1; 0 once it has copied. */
    bool writes;
    void *address;
    int64_t bytes;
} copy_request;

typedef struct mailbox {
    _Alignas(LINE_PAIR_BYTES) _Atomic uint64_t
        finished; /* The last round that its owner is done with. */
    _Alignas(LINE_PAIR_BYTES) pid_t process;
    void *owner_address; /* This mailbox's address in its owner's process. */
    cpu_set_t affinity;
    copy_request request;
    flag_line flags[SLOT_COUNT][2];
    uint8_t slots[SLOT_COUNT][SLOT_BYTES];
    uint8_t bounce_buffer[BOUNCE_BYTES];
} mailbox;

typedef struct node_group {
    mailbox *mailboxes; /* One for each rank. */
    int32_t rank;
    int32_t count;
    int32_t cpu_count;     /* In the union of the ranks' affinity masks. */
    MPI_Comm communicator; /* Probed while waiting, so that MPI makes progress. */
    uint64_t round;        /* The last round begun. */
    uint64_t finished;     /* A round that every rank is known to have finished. */
    uint32_t spin_limit;   /* Polls before a waiting rank starts to yield its core. */
    bool has_cma;          /* Cross-memory attach works between any two ranks. */

    /* Private scratch memory for the algorithms. */
    uint8_t *incoming;    /* SLOT_BYTES */
    uint8_t *partial;     /* SLOT_BYTES */
    const void *arrays[]; /* One for each rank. */
} node_group;

/* Collective over `communicator`, which must outlive the group. Each rank gets the group of its
 * node, with a spin_limit of 0. If any rank fails, all return the same errno. */
int node_group_create(MPI_Comm communicator, node_group **created);

/* Local: other ranks may still be reading this one's slots. Accepts NULL. */
void node_group_free(node_group *self);

/* Copies from or to another rank's memory by cross-memory attach. Returns the bytes copied. */
int64_t group_try_copy_remote(const node_group *self, int32_t rank, bool writes, void *local_buffer,
                              void *remote_buffer, int64_t bytes);

/* The same, but `rank` itself copies whatever the kernel refuses, through a bounce buffer. It must
 * wait in this group until the caller sets a flag. */
void group_copy_remote(const node_group *self, int32_t rank, bool writes, void *local_buffer,
                       void *remote_buffer, int64_t bytes);

/* Completes copy requests to this rank, and lets MPI progress its pending operations. */
void group_make_progress(const node_group *self);

/* Waits until every rank has finished the round, or a later one. */
void group_wait_until_finished(node_group *self, uint64_t round);

static inline uint8_t *group_get_slot(const node_group *self, int32_t rank, uint64_t round) {
    return self->mailboxes[rank].slots[round % SLOT_COUNT];
}

static inline flag_line *group_get_flag(const node_group *self, int32_t rank, uint64_t round,
                                        int flag) {
    return &self->mailboxes[rank].flags[round % SLOT_COUNT][flag];
}

/* Where a payload of that size lies in a slot. */
static inline uint8_t *group_get_payload(const node_group *self, int32_t rank, uint64_t round,
                                         int64_t bytes) {
    return bytes <= INLINE_BYTES ? group_get_flag(self, rank, round, POSTED)->inline_payload
                                 : group_get_slot(self, rank, round);
}

/* One iteration of a polling loop. */
static inline void group_back_off(const node_group *self, uint32_t *polls) {
    if (*polls >= self->spin_limit) {
        group_make_progress(self);
        (void)sched_yield();
        return;
    }
    if (++*polls % PROGRESS_INTERVAL == 0) {
        group_make_progress(self);
    }
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

/* Waits until no rank reads this rank's slot for the round any more. */
static inline void group_acquire_slot(node_group *self, uint64_t round) {
    if (round > self->finished + SLOT_COUNT) {
        group_wait_until_finished(self, round - SLOT_COUNT);
    }
}

static inline void group_set_flag(const node_group *self, uint64_t round, int flag) {
    atomic_store_explicit(&group_get_flag(self, self->rank, round, flag)->round, round,
                          memory_order_release);
}

/* Waits for a flag of ranks first..end-1, other than this one. Each pass loads all the flags
 * without a branch between them, so their cache misses overlap. */
static inline void group_wait_for_flags(const node_group *self, int32_t first, int32_t end,
                                        uint64_t round, int flag) {
    for (uint32_t polls = 0;; group_back_off(self, &polls)) {
        bool are_set = true;
        for (int32_t rank = first; rank < end; rank++) {
            const flag_line *line = group_get_flag(self, rank, round, flag);
            are_set &= (atomic_load_explicit(&line->round, memory_order_acquire) == round) |
                       (rank == self->rank);
        }
        if (are_set) {
            return;
        }
    }
}

/* Publishes that this rank has finished reading the round. */
static inline void group_finish_round(const node_group *self, uint64_t round) {
    atomic_store_explicit(&self->mailboxes[self->rank].finished, round, memory_order_release);
}

/* Posts the address of a private buffer, for group_copy_remote. */
static inline void group_publish_address(const node_group *self, uint64_t round,
                                         const void *buffer) {
    memcpy(group_get_flag(self, self->rank, round, POSTED)->inline_payload, &buffer, sizeof buffer);
    group_set_flag(self, round, POSTED);
}

/* Waits for such an address. */
static inline uint8_t *group_wait_for_address(const node_group *self, int32_t rank,
                                              uint64_t round) {
    uint8_t *buffer = NULL;
    group_wait_for_flags(self, rank, rank + 1, round, POSTED);
    memcpy(&buffer, group_get_flag(self, rank, round, POSTED)->inline_payload, sizeof buffer);
    return buffer;
}

/* Regains ownership of the cache lines that the next call with this payload would write. */
void group_prefetch_next_slot(const node_group *self, int64_t payload);

#endif
