$(call fuzz_target,config,config.c,../../configs/*.ini)
$(call fuzz_target,sheet,sheet.c,../reports/format-1/*.csv)
$(call fuzz_target,lengths,lengths.c ../../plugins/segmented/input/lengths_*.c,seeds/*.txt)
$(call fuzz_target,matrix_market,matrix_market.c $(addprefix ../../plugins/sparse/,market/*.c \
    matrix/matrix.c matrix/sort.c matrix/indices.c),seeds/*.mtx,-larchive -lz)
