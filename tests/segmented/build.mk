$(call unit_test,segmented_generators,generators.c ../../plugins/segmented/input/*.c)
$(call unit_test,segmented_lengths_file,lengths_file.c ../../plugins/segmented/input/lengths_*.c)
$(call test_plugin,segmented_faulty,faulty.c)
$(call test_plugin,segmented_repeat,repeat.c,cuda,-ldl)
