/* Parameters of operations and tunables of implementations. One table drives parsing, sweeps,
 * `assay list` and the suggestions for typos, so a plugin only ever sees valid values. */
#ifndef ASSAY_PARAMETER_H
#define ASSAY_PARAMETER_H

#include <assay/base.h>

/* Kinds of parameter. */
enum {
    ASSAY_INTEGER = 0, /* 4096, 4K, 1e6; sweeps as a range too. */
    ASSAY_REAL = 1,    /* Any finite number. */
    ASSAY_CHOICE = 2,  /* One of `choices`. */
    ASSAY_BOOLEAN = 3, /* true or false, read from `integer`. */
    ASSAY_INPUT = 4    /* A call of one of `generators`, or a file or glob. */
};

/* Flags of a parameter. */
enum {
    ASSAY_OPTIONAL = 1,  /* May stay unset though it has no `preset`. */
    ASSAY_ON_DEMAND = 2, /* Set only in cases whose generator `needs` it. */
    ASSAY_REPEATED = 4   /* A generator's only argument, given any number of times. */
};

struct assay_generator;

/* One parameter, tunable or argument of a generator. Write it with ASSAY_PARAMETER. */
typedef struct assay_parameter {
    uint32_t size;
    const char *name;    /* The config key and CSV column, in lower case. */
    const char *summary; /* One line for `assay list`. */
    int32_t kind;
    uint32_t flags;
    const char *preset;  /* The default, as a config would spell it. NULL: the user must set it. */
    const char *choices; /* "row, column". An integer may list its allowed values too. */
    double minimum;      /* Least value. A real with neither limit set may have any sign. */
    double maximum;      /* Greatest value; 0 means no limit. */
    const struct assay_generator *generators; /* For ASSAY_INPUT. */

    /* For ASSAY_INPUT, instead of `generators`: an installed plugin, such as "sparse" for
     * lib/assay/sparse.so, with an assay_input_provider that has this parameter's name. */
    const char *provider;
} assay_parameter;

/* A row of a parameter table. */
#define ASSAY_PARAMETER(...) \
    { .size = sizeof(assay_parameter), __VA_ARGS__ }

/* A named way to make an input, such as `stencil2d(n=2048)`. Write it with ASSAY_GENERATOR. */
typedef struct assay_generator {
    uint32_t size;
    const char *name;
    const char *summary;
    const assay_parameter *arguments; /* Integers and reals, given by position or by name. */
    const char *needs;                /* An ASSAY_ON_DEMAND parameter that it uses, or NULL. */
} assay_generator;

/* A row of a generator table. */
#define ASSAY_GENERATOR(...) \
    { .size = sizeof(assay_generator), __VA_ARGS__ }

/* The value of one parameter or tunable in one case. */
typedef struct assay_value {
    uint32_t size;
    const char *text;        /* As the CSV shows it; NULL where the parameter is unset. */
    int64_t integer;         /* For an integer or a boolean. */
    double real;             /* For a real. */
    int32_t choice;          /* Index into `choices` or `generators`; -1 for a file. */
    const char *path;        /* The file to open, or NULL. */
    const double *arguments; /* A generator's arguments in table order; NaN where unset. */
    int64_t argument_count;
} assay_value;

#endif
