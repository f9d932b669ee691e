$(call plugin,sparse_cpu,*.c ../matrix/indices.c ../matrix/matrix.c ../matrix/sort.c)

# The loop over a row's entries takes up to a third longer where it crosses a cache line.
$(call get_objects,$(call find_sources,*.c)): private ALL_CFLAGS += -falign-loops=32
