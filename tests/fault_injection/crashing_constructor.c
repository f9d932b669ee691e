#include <assay/plugin.h>

#include <signal.h>

__attribute__((constructor)) static void crash(void) {
    raise(SIGSEGV);
}

ASSAY_PLUGIN(.implementations = NULL);
