/* The columns that --profile adds, besides those of the `counters` setting. */
#ifndef MODEL_PROFILE_COLUMNS_H
#define MODEL_PROFILE_COLUMNS_H

#include "model/schema.h"

/* The devices whose rows have a column. */
enum { PROFILED_ON_HOST = 1, PROFILED_ON_GPU = 2 };

typedef struct profile_column {
    const char *name;
    const char *unit;
    column_role role;
    unsigned devices;
} profile_column;

/* In file order. */
extern const profile_column profile_columns[];
extern const size_t profile_column_count;

/* NULL if there is none with that name. */
const profile_column *find_profile_column(const char *name);

#endif
