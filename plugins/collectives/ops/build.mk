$(call plugin,collectives,*.c)
