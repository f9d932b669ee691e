$(call simulated_plugin,collectives_smpi,*.c ../library/calls.c)
