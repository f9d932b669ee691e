# `make lint` checks the format and the layers, and runs clang-tidy and shellcheck; `make format` rewrites the format.
# FILES restricts either to some files. The versions are pinned, since their diagnostics differ.

CLANG_FORMAT ?= clang-format-14
CLANG_TIDY ?= clang-tidy-22

FILES ?= $(shell find harness plugins tests bench docs templates -name '*.[ch]' -o -name '*.cu' \
    -o -name '*.cuh' -o -name '*.sh' 2>/dev/null) $(shell grep -rls '^.!/usr/bin/env bash' .ci bench scripts tests/run*)
FORMATTED_FILES = $(filter %.c %.h %.cu %.cuh,$(FILES))
SHELL_SCRIPTS = $(sort $(filter-out $(FORMATTED_FILES),$(FILES)))
TIDY_SOURCES = $(filter-out $(UNBUILT_SOURCES),$(filter %.c $(if $(HAVE_cuda),%.cu),$(FILES)))

.PHONY: format lint lint-format lint-scripts lint-layers
format:
	@$(CLANG_FORMAT) -i $(FORMATTED_FILES)

lint:
	@$(MAKE) -k lint-format lint-scripts lint-layers $(TIDY_SOURCES:%=tidy/%)

lint-format:
	@$(if $(FORMATTED_FILES),$(CLANG_FORMAT) --dry-run --Werror $(FORMATTED_FILES))

lint-scripts:
	@$(if $(SHELL_SCRIPTS),shellcheck -x $(SHELL_SCRIPTS))

lint-layers:
	@scripts/check-layers

# The static analyzer's budget of path nodes for each function; clang's default is 225000. Nearly every
# function with a loop exhausts any budget, and a kernel does so once for each template instantiation.
ANALYZER_NODES ?= 25000
CUDA_ANALYZER_NODES ?= 5000
get_tidy_flags = -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=$(1)

# gcc's omp.h is used, because Debian's libomp-dev packages conflict with each other.
TIDY_INCLUDE := $(BUILD)/tidy
$(TIDY_INCLUDE)/omp.h:
	@mkdir -p $(@D); ln -sf "$$(gcc -print-file-name=include/omp.h)" $@

tidy/%.c: $(TIDY_INCLUDE)/omp.h
	@$(CLANG_TIDY) --quiet $*.c -- -std=c11 -fopenmp $(call get_simgrid_includes,$*) \
	    $(call get_tidy_flags,$(ANALYZER_NODES)) \
	    $(ALL_CPPFLAGS) $(call get_private_cppflags,$*.c) -isystem $(TIDY_INCLUDE)

CUDA_TIDY_FLAGS = -x cuda -std=c++20 --cuda-host-only --cuda-path=$(CUDA_ROOT) --cuda-gpu-arch=sm_90 -nocudalib \
    -Wno-unknown-cuda-version $(SKIP_SPECIAL_FUNCTIONS) $(ALL_CPPFLAGS) -Iplugins -isystem $(CUDA_ROOT)/include/cccl

# The headers that every CUDA source gets implicitly take most of the time for a small one.
$(TIDY_INCLUDE)/cuda.pch: mk/tidy-prelude.h mk/lint.mk $(CUDA_STAMP)
	@mkdir -p $(@D); $(subst -tidy,,$(CLANG_TIDY)) $(CUDA_TIDY_FLAGS) -include $< -Xclang -emit-pch -S -o $@ /dev/null

tidy/%.cu: $(TIDY_INCLUDE)/cuda.pch
	@$(CLANG_TIDY) --quiet $*.cu -- $(CUDA_TIDY_FLAGS) $(call get_tidy_flags,$(CUDA_ANALYZER_NODES)) -include-pch $<
