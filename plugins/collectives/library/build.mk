# The family has the name of the MPI library: ompi, mpich, or mpi for any other.
$(call plugin,collectives_$(MPI_FAMILY),calls.c $(MPI_FAMILY).c $(MPI_FAMILY)_*.c ../../backends/mpi/control_variables.c,mpi,-ldl)
