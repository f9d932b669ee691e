SPARSE := ../../plugins/sparse
$(call unit_test,sparse_generators,generators.c $(SPARSE)/matrix/*.c)
$(call unit_test,sparse_market,market.c $(SPARSE)/formats/*.c $(SPARSE)/matrix/*.c,-larchive -lz)
$(call unit_test,sparse_formats,formats.c $(SPARSE)/formats/*.c $(SPARSE)/matrix/*.c,-larchive -lz)
$(call test_plugin,sparse_faulty,faulty.c)
$(call test_plugin,sparse_faulty_products,faulty_products.c)
$(call unit_test,sparse_timed_inputs,timed_inputs.c $(SPARSE)/ops/*.c $(SPARSE)/formats/*.c \
    $(SPARSE)/matrix/*.c,-larchive -lz)
