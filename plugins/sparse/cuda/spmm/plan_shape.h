/* Chooses the shape of a group, and whether B is packed, from the width and layout of B. */
#ifndef SPARSE_CUDA_SPMM_PLAN_SHAPE_H
#define SPARSE_CUDA_SPMM_PLAN_SHAPE_H

#include "spmm.h"

void shape_gather(spmm_plan *plan, const assay_spmm *product, const spmm_profile *profile);
void shape_sweep(spmm_plan *plan, const assay_spmm *product);

#endif
