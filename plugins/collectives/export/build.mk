$(call exporter,mpi-rules,mpi_rules.c winners.c)
$(call exporter,ompi-rules,ompi_rules.c winners.c)
