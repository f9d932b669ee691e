$(call plugin,cuda_spsv,*.cu ../common/*.cu,cuda)
