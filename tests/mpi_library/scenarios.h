/* An MPI application that is linked with libassay_mpi. Its arguments name the scenarios to run. */
#ifndef TESTS_SCENARIOS_H
#define TESTS_SCENARIOS_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

extern int world_rank;
extern int world_size;

/* Aborts the job unless `condition` holds. */
#define EXPECT(condition) expect_true(condition, #condition, __FILE__, __LINE__)
void expect_true(bool condition, const char *text, const char *file, int line);

/* Zeroed memory. */
void *allocate_or_abort(size_t bytes);

/* Makes that many calls of MPI_Allreduce on an intracommunicator, and checks each. */
void repeat_allreduce(MPI_Comm communicator, int call_count);

/* More calls than the library forwards on a new communicator. */
enum { WARM_UP_CALLS = 20 };

/* clang-format off */
#define SCENARIOS(ROW) \
    ROW(small_operations) ROW(large_operations) ROW(large_derived_types) ROW(forbid_cma) \
    ROW(back_to_back) ROW(reduction_types) ROW(identical_bits) ROW(user_operations) \
    ROW(communicator_release) ROW(communicator_limit) ROW(intercommunicator) ROW(pending_idup) \
    ROW(threads) ROW(progress) ROW(yield) ROW(errors) ROW(finalize_callback) ROW(device_memory)
/* clang-format on */

#define DECLARE_SCENARIO(name) void run_##name(void);
SCENARIOS(DECLARE_SCENARIO)

#endif
