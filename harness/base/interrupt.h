/* Termination signals, deferred so that a command can stop its children and keep its results. */
#ifndef BASE_INTERRUPT_H
#define BASE_INTERRUPT_H

/* From now on SIGINT, SIGTERM and SIGHUP are only recorded. */
void install_interrupt_handlers(void);

/* The number of the last signal recorded, or 0. */
int get_interrupt_signal(void);

#endif
