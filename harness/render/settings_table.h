/* The table with which `assay tune` ends. */
#ifndef RENDER_SETTINGS_TABLE_H
#define RENDER_SETTINGS_TABLE_H

#include "analysis/best_settings.h"

/* Prints the best setting of each case and the best single setting on standard output. */
void print_setting_choice(memory_arena *arena, const setting_choice *choice);

#endif
