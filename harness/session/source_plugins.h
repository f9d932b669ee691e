/* Connects source plugins to the catalog and the plan: one build of each source supplies its
 * descriptors, and each variant then gets a build with its own defines. */
#ifndef SESSION_SOURCE_PLUGINS_H
#define SESSION_SOURCE_PLUGINS_H

#include "session/session.h"

/* Gives each source file in self->sources a library. Fails if no combination that is tried
 * compiles.
 */
bool compile_catalog_sources(memory_arena *arena, session *self, error_info *error);

/* Sets the `code` or the `failure` of each variant that comes from a source file. A variant that
 * the compiler's deadline leaves with neither has a NULL code.path. */
bool compile_variants(memory_arena *arena, session *self, variant_list variants, error_info *error);

#endif
