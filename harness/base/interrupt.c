#include "base/interrupt.h"

#include "base/arena.h"

#include <signal.h>

static volatile sig_atomic_t interrupt_signal;

static void record_signal(int number) {
    interrupt_signal = number;
}

void install_interrupt_handlers(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction previous;
        sigaction(signals[i], NULL, &previous);
        /* nohup ignores SIGHUP on purpose. */
        if (signals[i] != SIGHUP || previous.sa_handler != SIG_IGN) {
            sigaction(signals[i], &(struct sigaction){.sa_handler = record_signal}, NULL);
        }
    }
}

int get_interrupt_signal(void) {
    return interrupt_signal;
}
