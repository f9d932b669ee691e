$(call plugin,sum,sum.c)
$(call plugin,sum_cpu,sum_cpu.c)
$(call plugin,sum_cuda,sum_cuda.cu,cuda)
