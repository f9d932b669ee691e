MPI_LIBRARY_SOURCES := $(call find_sources,*.c ../kernels/*.c ../kernels/*/*.c)
ifneq ($(HAVE_mpi),)
LIBRARIES += $(BUILD)/lib/libassay_mpi.so
$(eval $(call shared_library,$(BUILD)/lib/libassay_mpi.so,$(MPI_LIBRARY_SOURCES),mpi, \
    -Xlinker -soname=libassay_mpi.so -ldl -lpthread))
else
UNBUILT_SOURCES += $(MPI_LIBRARY_SOURCES)
endif
