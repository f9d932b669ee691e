$(call simulated_plugin,smpi,*.c,$(filter-out %/plugin.c,$(wildcard plugins/backends/host/*.c)))
