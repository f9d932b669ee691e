$(call plugin,collectives_nccl,*.c *.cu ../kernels/algorithms/*.c,mpi cuda nccl)
