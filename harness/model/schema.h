/* The columns of a results file. Those that every file has are the rows of `schema_columns`, which
 * drives writing, reading and filtering. Plugins and users add the others (see result_column). */
#ifndef MODEL_SCHEMA_H
#define MODEL_SCHEMA_H

#include "base/arena.h"
#include "base/error.h"

struct result_row;

typedef enum column_role {
    ROLE_UNKNOWN,    /* Only while a file is being read. */
    ROLE_NAME,       /* benchmark, op and impl. */
    ROLE_PARAMETER,  /* A parameter of the operation. */
    ROLE_INPUT,      /* A parameter whose value is a generator call or a path. */
    ROLE_INPUT_HASH, /* INPUT.hash: the content hash of that input's file. */
    ROLE_TUNABLE,    /* IMPL.NAME or define.NAME; it distinguishes variants. */
    ROLE_SETTING,    /* ranks and cache; threads and seed where they are swept. */
    ROLE_CONDITION,  /* threads and seed elsewhere: rows are comparable only if these agree. */
    ROLE_FACT,       /* What the operation reports about the input. */
    ROLE_OUTCOME,    /* Text that describes the result. */
    ROLE_METRIC,     /* A measured or derived number. */
    ROLE_REPORTED,   /* Text or a number that an implementation reports. */
    ROLE_ANNOTATION, /* Added by a user, and ignored by the analysis. */
    ROLE_COUNT
} column_role;

/* The type of a column's field in result_row. */
typedef enum column_type {
    COLUMN_TEXT,   /* const char *, never NULL. */
    COLUMN_NUMBER, /* double, NaN if absent. */
    COLUMN_STATUS,
    COLUMN_FLAGS
} column_type;

typedef struct schema_column {
    const char *name;
    const char *unit; /* "" if it has none. */
    column_role role;
    column_type type;
    size_t offset; /* Of the field in result_row. */
    int digits;    /* The significant digits that are stored; 0 stores the exact value. */
} schema_column;

/* In file order. The columns of plugins and settings follow those with ROLE_NAME. */
extern const schema_column schema_columns[];
extern const size_t schema_column_count;

/* The column with that name, ignoring case, or NULL. */
const schema_column *schema_find_column(const char *name);

/* Whether a plugin may not use the name. Only the columns of 0.4.0 are reserved. A parameter or
 * fact with the name of a later column replaces that column, so that its plugin keeps working. */
bool is_reserved_column(const char *name);

/* The cell as it is stored; "" if the value is absent. */
const char *schema_format_cell(memory_arena *arena, const schema_column *column,
                               const struct result_row *row);

/* Sets the column's field from `cell`, where "" is absent. A text field keeps the pointer. */
bool schema_parse_cell(const schema_column *column, const char *cell, struct result_row *row,
                       error_info *error);

/* The value of a COLUMN_NUMBER column. */
double schema_get_number(const schema_column *column, const struct result_row *row);

/* The name of a role in the meta file, and the inverse, which returns ROLE_UNKNOWN on failure. */
const char *get_role_name(column_role role);
column_role parse_role_name(const char *name);

/* Whether columns with this role distinguish the cases of a benchmark. */
static inline bool is_case_role(column_role role) {
    return role == ROLE_PARAMETER || role == ROLE_INPUT || role == ROLE_SETTING;
}

/* Whether all of `cell` is a decimal number that is 0 or between 1e-30 and 1e30 in magnitude. */
bool parse_cell_number(const char *cell, double *number);

#endif
