/* Copies between the private memories of two ranks.
 *
 * Cross-memory attach can fail after a successful probe: a process may install a seccomp filter or
 * clear its dumpable flag, and some mappings cannot be pinned. The owner of the memory is waiting
 * for the copy at that point, so it makes the copy itself. */
#include "node_group.h"

#include <sys/uio.h>

int64_t group_try_copy_remote(const node_group *self, int32_t rank, bool writes, void *local_buffer,
                              void *remote_buffer, int64_t bytes) {
    const pid_t process = self->mailboxes[rank].process;
    int64_t done = 0;
    while (done < bytes) {
        const struct iovec local = {(char *)local_buffer + done, (size_t)(bytes - done)};
        const struct iovec remote = {(char *)remote_buffer + done, (size_t)(bytes - done)};
        const ssize_t copied = writes ? process_vm_writev(process, &local, 1, &remote, 1, 0)
                                      : process_vm_readv(process, &local, 1, &remote, 1, 0);
        if (copied <= 0) {
            break;
        }
        done += copied;
    }
    return done;
}

static void copy_through_owner(const node_group *self, int32_t rank, bool writes,
                               void *local_buffer, void *remote_buffer, int64_t bytes) {
    mailbox *own = &self->mailboxes[self->rank];
    if (writes) {
        memcpy(own->bounce_buffer, local_buffer, (size_t)bytes);
    }
    own->request.writes = writes;
    own->request.address = remote_buffer;
    own->request.bytes = bytes;
    atomic_store_explicit(&own->request.target, rank + 1, memory_order_release);
    for (uint32_t polls = 0;
         atomic_load_explicit(&own->request.target, memory_order_acquire) != 0;) {
        group_back_off(self, &polls);
    }
    if (!writes) {
        memcpy(local_buffer, own->bounce_buffer, (size_t)bytes);
    }
}

void group_copy_remote(const node_group *self, int32_t rank, bool writes, void *local_buffer,
                       void *remote_buffer, int64_t bytes) {
    for (int64_t done =
             group_try_copy_remote(self, rank, writes, local_buffer, remote_buffer, bytes);
         done < bytes; done += BOUNCE_BYTES) {
        copy_through_owner(self, rank, writes, (char *)local_buffer + done,
                           (char *)remote_buffer + done,
                           bytes - done < BOUNCE_BYTES ? bytes - done : BOUNCE_BYTES);
    }
}

void group_make_progress(const node_group *self) {
    for (int32_t rank = 0; rank < self->count; rank++) {
        copy_request *request = &self->mailboxes[rank].request;
        uint8_t *bounce_buffer = self->mailboxes[rank].bounce_buffer;
        if (atomic_load_explicit(&request->target, memory_order_acquire) == self->rank + 1) {
            memcpy(request->writes ? request->address : bounce_buffer,
                   request->writes ? bounce_buffer : request->address, (size_t)request->bytes);
            atomic_store_explicit(&request->target, 0, memory_order_release);
        }
    }
    /* A probe that matches may return without progress, so it names a tag that no message has. */
    const int unused_tag = 32767;
    int has_message = 0;
    (void)PMPI_Iprobe(MPI_ANY_SOURCE, unused_tag, self->communicator, &has_message,
                      MPI_STATUS_IGNORE);
}
