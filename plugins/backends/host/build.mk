$(call plugin,host,*.c)
