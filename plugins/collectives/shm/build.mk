$(call plugin,collectives_shm,*.c ../kernels/*.c ../kernels/shm/*.c,mpi)
