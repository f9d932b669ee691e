/* The text of `assay list`. */
#ifndef RENDER_CATALOG_LISTING_H
#define RENDER_CATALOG_LISTING_H

#include "catalog/catalog.h"

#include <stdio.h>

typedef struct catalog_listing {
    memory_arena *arena;
    const plugin_catalog *catalog;
    FILE *stream;

    /* Returns why `implementation` cannot run on this machine, or NULL if it can. */
    const char *(*get_unavailable_reason)(void *context,
                                          const implementation_entry *implementation);
    void *context;
} catalog_listing;

/* Prints the names of every operation's parameters and implementations, then the settings. */
void print_catalog_overview(const catalog_listing *listing);

/* Prints the parameters, generators, implementations and tunables of `operation`. */
void print_operation_details(const catalog_listing *listing, const assay_operation *operation);

#endif
