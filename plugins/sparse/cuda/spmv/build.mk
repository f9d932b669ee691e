$(call plugin,cuda_spmv,*.c *.cu ../common/*.cu,cuda)
