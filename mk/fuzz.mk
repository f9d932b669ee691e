# `make fuzz` runs each libFuzzer target for FUZZ_SECONDS; `make fuzz-NAME` runs one. They are declared
# in tests/fuzz/build.mk with
#
#     $(call fuzz_target,NAME,SOURCES,SEED_FILES,LIBS)

FUZZ_CC ?= clang-19
FUZZ_SECONDS ?= 600
FUZZ_BUILD := $(BUILD)/fuzz

define fuzz_rules
$(BUILD)/fuzz_$(1): $(call get_objects,$(2)) $(HARNESS_ARCHIVE)
	$$(call begin_step,LINK) $$(CC) $$(ALL_LDFLAGS) -fsanitize=fuzzer -o $$@ $$^ $(4) $$(HARNESS_LIBS)

.PHONY: fuzz fuzz-$(1)
fuzz: fuzz-$(1)
fuzz-$(1):
	@$$(MAKE) BUILD=$(FUZZ_BUILD) CC=$(FUZZ_CC) SANITIZE=fuzzer-no-link,address,undefined CUDA=no \
	    $(FUZZ_BUILD)/fuzz_$(1)
	@mkdir -p $(FUZZ_BUILD)/corpus/$(1); cp $(3) $(FUZZ_BUILD)/corpus/$(1)
	cd $(FUZZ_BUILD)/corpus && OMP_NUM_THREADS=1 ../fuzz_$(1) $(1) -max_total_time=$(FUZZ_SECONDS) \
	    -max_len=4096 -timeout=20 -close_fd_mask=3 -verbosity=0 -print_final_stats=1
endef
fuzz_target = $(eval $(call fuzz_rules,$(1),$(call find_sources,$(2)),$(call find_sources,$(3)),$(4)))
