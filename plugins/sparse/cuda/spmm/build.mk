$(call plugin,cuda_spmm,*.c *.cu ../spmv/*.cu ../common/*.cu,cuda)
