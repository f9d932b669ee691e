/* The setup and run of each operation, for the table in plugin.c. */
#ifndef SPARSE_CUSPARSE_ROUTINES_H
#define SPARSE_CUSPARSE_ROUTINES_H

#include "sparse/cusparse/formats.h"

typedef assay_status routine(assay_call *call);

routine spmv_setup, spmv_run, spmm_setup, spmm_run, spsv_setup, spsv_run; /* algebra.c */
routine doti_setup, doti_run, roti_setup, roti_run;                       /* vector.c */
routine sddmm_setup, sddmm_run;                                           /* algebra.c */
routine spgemm_setup, spgemm_run;                                         /* spgemm.c */

/* convert.c */
routine dense_nnz_setup, dense_nnz_run, csr2dense_setup, csr2dense_run;
routine dense2csr_setup, dense2csr_run, csr2coo_setup, csr2coo_run, csr2csc_setup, csr2csc_run;

#endif
