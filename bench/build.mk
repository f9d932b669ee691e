$(call test_plugin,probe_host,probe.c)
$(call test_plugin,probe_cuda,probe.cu,cuda)
$(call mpi_program,mpi_loop,mpi_loop.c)
$(call mpi_program,back_to_back,back_to_back.c)
