/* The mpi family, for a library that is neither Open MPI nor MPICH. */
#include "library.h"

static const assay_implementation implementations[] = {
    LIBRARY_DEFAULTS("mpi", "The MPI library's own choice of algorithm"),
    ASSAY_END,
};

ASSAY_PLUGIN(.implementations = implementations);
