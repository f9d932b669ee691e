COLLECTIVES := ../../plugins/collectives
$(call unit_test,schedules,test_schedules.c simulator.c $(COLLECTIVES)/kernels/algorithms/*.c \
    $(COLLECTIVES)/kernels/combine.c $(COLLECTIVES)/ops/blocks.c)
$(call test_plugin,faulty_ranks,faulty_ranks.c,mpi)
$(eval $(call test_program,$(BUILD)/tests/without_process_vm,$(call find_sources,without_process_vm.c)))
$(call test_plugin,trace_algorithms,trace_algorithms.c,mpi,-ldl)
$(call test_plugin,one_visible_device,one_visible_device.c \
    $(addprefix ../../,$(filter-out %/plugin.c,$(wildcard plugins/backends/host/*.c))),mpi)
