$(call plugin,segmented,ops/*.c input/*.c cpu/parts.c)
$(call plugin,segmented_cpu,cpu/*.c)
