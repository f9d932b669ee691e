$(call plugin,mpi,*.c,mpi,-ldl)
$(call get_objects,$(call find_sources,group.c)): private ALL_CPPFLAGS += -DMPI_LAUNCHER='"$(MPIRUN)"' \
    -DMPI_FAMILY_$(MPI_FAMILY)
