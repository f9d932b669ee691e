/* The shared memory is an anonymous file that the other ranks open through /proc. It never has a
 * name, so nothing is left behind however the ranks end, and the size of /dev/shm is no limit. */
#include "node_group.h"

#include "copy.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void group_wait_until_finished(node_group *self, uint64_t round) {
    for (uint32_t polls = 0;; group_back_off(self, &polls)) {
        uint64_t minimum = UINT64_MAX;
        for (int32_t rank = 0; rank < self->count; rank++) {
            const uint64_t finished =
                atomic_load_explicit(&self->mailboxes[rank].finished, memory_order_acquire);
            minimum = finished < minimum ? finished : minimum;
        }
        if (minimum >= round) {
            self->finished = minimum;
            return;
        }
    }
}

void group_prefetch_next_slot(const node_group *self, int64_t payload) {
    const int64_t max_bytes =
        16 * (int64_t)LINE_BYTES; /* More misses than fit in flight would stall. */
    prefetch_for_writing(group_get_flag(self, self->rank, self->round + 1, POSTED), 1);
    if (payload > INLINE_BYTES) {
        prefetch_for_writing(group_get_slot(self, self->rank, self->round + 1),
                             payload < max_bytes ? payload : max_bytes);
    }
}

/* The mailboxes, then each rank's private scratch memory. */
static size_t get_window_bytes(const node_group *self) {
    return (size_t)self->count * (sizeof(mailbox) + 2 * (size_t)SLOT_BYTES);
}

void node_group_free(node_group *self) {
    if (self != NULL && self->mailboxes != NULL) {
        (void)munmap(self->mailboxes, get_window_bytes(self));
    }
    free(self);
}

/* How the other ranks find rank 0's file. */
typedef struct window_locator {
    int error;
    char path[64];
    struct stat status;
} window_locator;

static int create_window(const node_group *self, window_locator *locator) {
    const int file = memfd_create("assay-shm", MFD_CLOEXEC);
    if (file < 0 || ftruncate(file, (off_t)get_window_bytes(self)) != 0 ||
        fstat(file, &locator->status) != 0) {
        locator->error = errno;
    }
    (void)snprintf(locator->path, sizeof locator->path, "/proc/%d/fd/%d", (int)getpid(), file);
    return file;
}

/* In another PID namespace the path can name an unrelated file, which must not be opened. */
static int open_window(window_locator *locator) {
    struct stat status;
    if (stat(locator->path, &status) != 0) {
        locator->error = errno;
        return -1;
    }
    if (status.st_dev != locator->status.st_dev || status.st_ino != locator->status.st_ino) {
        locator->error = ESRCH;
        return -1;
    }
    const int file = open(locator->path, O_RDWR | O_CLOEXEC);
    locator->error = file < 0 ? errno : 0;
    return file;
}

/* Returns 0 or an errno, the same on all nodes. */
static int map_window(node_group *self, MPI_Comm local) {
    window_locator locator = {0};
    int file = self->rank == 0 ? create_window(self, &locator) : -1;
    PMPI_Bcast(&locator, sizeof locator, MPI_BYTE, 0, local);
    if (self->rank != 0 && locator.error == 0) {
        file = open_window(&locator);
    }
    int error = locator.error;
    if (error == 0) {
        void *window =
            mmap(NULL, get_window_bytes(self), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        error = window == MAP_FAILED ? errno : 0;
        self->mailboxes = window == MAP_FAILED ? NULL : window;
    }
    PMPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_INT, MPI_MAX, self->communicator);
    if (file >= 0) {
        (void)close(file);
    }
    return error;
}

/* The owner touches its mailbox first, which places it in the memory nearest to that rank. Then
 * everyone maps every page, so that no call takes a page fault. */
static void touch_window(const node_group *self, MPI_Comm local) {
    mailbox *own = &self->mailboxes[self->rank];
    (void)madvise(self->mailboxes, get_window_bytes(self), MADV_HUGEPAGE);
    memset(own, 0, sizeof *own);
    memset(self->incoming, 0, 2 * (size_t)SLOT_BYTES);
    own->process = getpid();
    own->owner_address = own;
    (void)sched_getaffinity(0, sizeof own->affinity, &own->affinity);
    PMPI_Barrier(local);
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (size_t offset = 0; offset < get_window_bytes(self); offset += page) {
        (void)((const volatile char *)self->mailboxes)[offset];
    }
}

/* Containers and the Yama module often forbid copies between processes, so each is tried. */
static bool probe_cma(const node_group *self, MPI_Comm local) {
    bool allowed = true;
    for (int32_t rank = 0; rank < self->count && allowed; rank++) {
        mailbox *remote_mailbox = self->mailboxes[rank].owner_address;
        pid_t seen = 0;
        allowed = group_try_copy_remote(self, rank, false, &seen, &remote_mailbox->process,
                                        sizeof seen) == sizeof seen &&
                  seen == self->mailboxes[rank].process &&
                  group_try_copy_remote(self, rank, true, &seen, remote_mailbox->slots[0],
                                        sizeof seen) == sizeof seen;
    }
    PMPI_Allreduce(MPI_IN_PLACE, &allowed, 1, MPI_C_BOOL, MPI_LAND, local);
    return allowed;
}

static int32_t count_cpus(const node_group *self) {
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    for (int32_t rank = 0; rank < self->count; rank++) {
        CPU_OR(&cpus, &cpus, &self->mailboxes[rank].affinity);
    }
    return CPU_COUNT(&cpus);
}

static int join_node_group(node_group *self, MPI_Comm local) {
    const int error = map_window(self, local);
    if (error != 0 || self->mailboxes == NULL) {
        return error;
    }
    self->incoming =
        (uint8_t *)(self->mailboxes + self->count) + 2 * (size_t)SLOT_BYTES * self->rank;
    self->partial = self->incoming + SLOT_BYTES;
    touch_window(self, local);
    self->cpu_count = count_cpus(self);
    self->has_cma = probe_cma(self, local);
    return 0;
}

int node_group_create(MPI_Comm communicator, node_group **created) {
    MPI_Comm local = MPI_COMM_NULL;
    int rank_count = 0;
    int error = ENOBUFS;
    node_group *self = NULL;
    if (PMPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &local) ==
        MPI_SUCCESS) {
        PMPI_Comm_size(local, &rank_count);
        self = calloc(1, sizeof *self + (size_t)rank_count * sizeof *self->arrays);
        error = rank_count > MAX_GROUP_RANKS ? EUSERS : self == NULL ? ENOMEM : 0;
    }
    PMPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_INT, MPI_MAX, communicator);
    if (error == 0 && self != NULL) {
        self->communicator = communicator;
        self->count = rank_count;
        PMPI_Comm_rank(local, &self->rank);
        error = join_node_group(self, local);
    }
    if (local != MPI_COMM_NULL) {
        PMPI_Comm_free(&local);
    }
    if (error != 0) {
        node_group_free(self);
        self = NULL;
    }
    *created = self;
    return error;
}
