$(call test_plugin,faults_host,host.c)
$(call test_plugin,faults_simulated,simulated.c simulated_device.c simulated_tools.c)
$(call test_plugin,faults_cuda,cuda.cu,cuda)
$(foreach name,host_effects sum_of_squares crashing_constructor other_abi no_plugin repeated_name, \
    $(call test_plugin,$(name),$(name).c))
$(call test_plugin,gemm_faults,gemm_faults.c simulated_device.c simulated_tools.c)
$(call test_plugin,gemm_faults_cuda,gemm_faults.cu,cuda)
$(call test_plugin,output_kinds,output_kinds.c simulated_device.c simulated_tools.c)
$(call test_plugin,buffer_flags,buffer_flags.c)
