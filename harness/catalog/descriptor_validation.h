/* Validates that a descriptor's names and presets can be used in configs and results. */
#ifndef CATALOG_DESCRIPTOR_VALIDATION_H
#define CATALOG_DESCRIPTOR_VALIDATION_H

#include "base/arena.h"
#include "base/error.h"

#include <assay/plugin.h>

bool validate_operation(memory_arena *arena, const assay_operation *operation, error_info *error);
bool validate_implementation(memory_arena *arena, const assay_implementation *implementation,
                             error_info *error);

#endif
