$(call plugin,cuda_vector,*.cu,cuda)
