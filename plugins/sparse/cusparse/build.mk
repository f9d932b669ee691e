$(call plugin,cusparse,*.c *.cu,cuda,-lcusparse)
