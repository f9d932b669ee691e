$(call plugin,cuda_convert,*.cu,cuda)
