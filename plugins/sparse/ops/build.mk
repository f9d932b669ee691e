$(call plugin,sparse,*.c ../matrix/*.c ../formats/*.c,,-larchive -lz)
