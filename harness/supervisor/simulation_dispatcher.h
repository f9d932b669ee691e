/* Runs the rows of a simulated case, each in a new worker. Simulated time does not depend on the
 * machine's load, so several run at once. */
#ifndef SUPERVISOR_SIMULATION_DISPATCHER_H
#define SUPERVISOR_SIMULATION_DISPATCHER_H

#include "supervisor/dispatcher.h"

/* Gives each pending row of `record` a status, unless an interrupt signal arrives. */
void dispatch_simulated_case(dispatcher *self, case_record *record, memory_arena *arena);

#endif
