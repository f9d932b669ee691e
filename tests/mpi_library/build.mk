$(call mpi_program,mpi_scenarios,main.c *_scenarios.c,libassay_mpi.so,-ldl -lpthread)
$(call test_plugin,mock_cuda_driver,mock_cuda_driver.c,,-Xlinker -soname=libcuda.so.1)
