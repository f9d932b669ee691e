/* Records the MPI library's version and settings in the meta file. */
#ifndef MPI_SETTINGS_NOTES_H
#define MPI_SETTINGS_NOTES_H

#include <assay/base.h>

/* Notes `mpi`. After MPI_Init, if the supervisor has set OMPI_ASSAY_NOTE_SETTINGS, rank 0 also
 * notes `mpi.NAME` for the settings in effect, except those that this variable assigns. */
void note_mpi_library(const assay_services *services);

#endif
