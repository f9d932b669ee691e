$(call plugin,cuda,*.c *.cu,cuda,$(CUPTI_LDFLAGS) -ldl)
