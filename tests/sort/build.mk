$(call unit_test,sort_reference,reference.c ../../plugins/segmented/sort/cpu/radix.c \
    ../../plugins/segmented/sort/ops/patterns.c ../../plugins/segmented/sort/ops/zeros.c)
$(call test_plugin,sort_faulty,faulty.c)
