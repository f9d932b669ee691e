$(call plugin,collectives_p2p,*.c ../kernels/*.c ../kernels/algorithms/*.c,mpi)
$(call simulated_plugin,collectives_smpi_p2p,*.c ../kernels/*.c,$(call find_sources,../kernels/algorithms/*.c))
