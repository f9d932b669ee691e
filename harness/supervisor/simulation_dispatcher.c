#include "supervisor/simulation_dispatcher.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "measure/free_memory.h"
#include "supervisor/job_batch.h"

#include <math.h>

/* What a simulator keeps for each pair of ranks that exchange a message. */
static const double bytes_per_rank_pair = 1280;

/* The operands, the expected output and scratch memory. */
static const double copies_per_rank = 3;

typedef struct simulation_queue {
    job_batch *batches; /* One for each core; a batch without a worker is a free slot. */
    struct pollfd *poll_set;
    size_t slot_count;
    size_t next_row;
    double free_bytes;
    bool has_facts; /* Until a worker has sent the case's size, only one runs. */
} simulation_queue;

static size_t count_usable_slots(const simulation_queue *queue, const case_record *record) {
    const double ranks =
        (double)get_case_setting(record->benchmark, record->values, SETTING_RANKS)->integer;
    const double bytes =
        ranks * (copies_per_rank * record->facts.bytes + ranks * bytes_per_rank_pair);
    return queue->has_facts
               ? (size_t)fmin(fmax(queue->free_bytes / bytes, 1), (double)queue->slot_count)
               : 1;
}

/* Fills the free slots, and returns the number of running simulations. */
static size_t start_simulations(simulation_queue *queue, job_batch prototype) {
    const case_record *record = prototype.record;
    const size_t usable_count = count_usable_slots(queue, record);
    size_t running_count = 0;
    for (size_t slot = 0; slot < queue->slot_count; slot++) {
        job_batch *batch = &queue->batches[slot];
        while (!batch->worker && slot < usable_count && !get_interrupt_signal() &&
               queue->next_row < record->benchmark->variants.count) {
            const size_t row = queue->next_row++;
            if (record->rows[row].status == ROW_PENDING) {
                *batch = prototype;
                job_batch_start(batch, row);
            }
        }
        const int descriptor =
            batch->worker ? batch->worker->process.channels[CHANNEL_FRAMES][0].descriptor : -1;
        queue->poll_set[slot] = (struct pollfd){descriptor, POLLIN};
        running_count += batch->worker != NULL;
    }
    return running_count;
}

void dispatch_simulated_case(dispatcher *self, case_record *record, memory_arena *arena) {
    const size_t slot_count = (size_t)count_usable_cores();
    simulation_queue queue = {.batches = arena_allocate(arena, slot_count, sizeof(job_batch)),
                              .poll_set = arena_allocate(arena, slot_count, sizeof(struct pollfd)),
                              .slot_count = slot_count,
                              .free_bytes = (double)get_free_host_bytes()};
    while (start_simulations(&queue, (job_batch){self, record, arena}) > 0) {
        poll(queue.poll_set, slot_count, WORKER_POLL_MILLISECONDS);
        for (job_batch *batch = queue.batches; batch < queue.batches + slot_count; batch++) {
            while (batch->worker && job_batch_receive(batch) != WORKER_IDLE) {
                queue.has_facts |= record->facts.bytes > 0 || !batch->worker;
            }
        }
        self->on_idle(self->data);
    }
}
