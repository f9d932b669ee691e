$(call plugin,sort,ops/*.c cpu/radix.c ../input/*.c)
$(call plugin,sort_cpu,cpu/*.c)
$(call plugin,sort_cub,cub/*.cu whole_radix.cu ../vendor/keys.cu,cuda)
$(call plugin,sort_cuda,cuda/*.cu whole_radix.cu,cuda)
