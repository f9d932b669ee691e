/* The process that loads plugins and runs jobs for the supervisor. */
#ifndef WORKER_WORKER_MAIN_H
#define WORKER_WORKER_MAIN_H

/* `arguments` are those of connect_to_supervisor. Returns the exit status. */
int run_worker(char **arguments);

#endif
