/* Copies of a results file that is about to be replaced. */
#ifndef STORE_BACKUP_H
#define STORE_BACKUP_H

#include "base/arena.h"
#include "base/error.h"

/* Copies whichever of the CSV, its meta file and its companion files exist, with their modes, to
 * CSV.bak and its files, or to CSV.2.bak and so on if that name is taken. Returns the CSV's copy's
 * path, or NULL. */
const char *create_backup(memory_arena *arena, const char *csv_path, error_info *error);

void remove_backup(memory_arena *arena, const char *backup_path);

#endif
