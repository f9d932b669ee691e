/* The generators of the `matrix` parameter. */
#ifndef SPARSE_MATRIX_GENERATORS_H
#define SPARSE_MATRIX_GENERATORS_H

#include "sparse/matrix/matrix.h"

extern const assay_generator matrix_generators[];

/* Runs entry `choice` of that table. */
assay_status matrix_generate(assay_problem *problem, int32_t choice, const double *arguments,
                             matrix *result);

/* One generator. Its arguments come in the order of its table, NaN where unset. */
typedef assay_status generator(assay_problem *problem, const double *arguments, matrix *result);

generator generate_stencil2d, generate_stencil3d, generate_chain; /* grids.c */
generator generate_banded, generate_uniform, generate_patchy;     /* scattered.c */
generator generate_rmat;                                          /* rmat.c */
generator generate_full, generate_empty, generate_spike;          /* extremes.c */

/* The value of a `cols` argument, which defaults to `rows`. */
double get_column_count(double cols, double rows);

#endif
