/* Provides the `matrix` parameter to the operations of other plugins: assay_declare_matrix. */
#ifndef SPARSE_OPS_MATRIX_PROVIDER_H
#define SPARSE_OPS_MATRIX_PROVIDER_H

#include <assay/plugin.h>

extern const assay_input_provider matrix_providers[];

#endif
