# `make` builds build/bin/assay and every plugin whose toolchains are installed.
# The other targets and the variables are described in docs/building.md.

VERSION := 0.5.0
BUILD ?= build
ASSAY := $(BUILD)/bin/assay

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules --no-print-directory

include mk/toolchains.mk
include mk/compile.mk
include mk/cuda.mk
include mk/simulation.mk
include mk/plugins.mk
include mk/tests.mk
include mk/lint.mk
include mk/install.mk

.PHONY: all setup demo test build-sanitized test-sanitized bench plots clean

# `make demo` sets DEFER_CUDA without a GPU. Unlike CUDA=no, it keeps the plugins that are already built.
DEFERRED_PLUGINS := $(if $(DEFER_CUDA),$(CUDA_PLUGINS))

all: $(ASSAY) $(filter-out $(DEFERRED_PLUGINS),$(PLUGINS)) $(LIBRARIES) $(EXPORTERS) $(STAGED_FILES)
	@cat $(OMITTED_PLUGINS_FILE)

$(ASSAY): $(call get_objects,$(HARNESS_SOURCES))
	$(call begin_step,LINK) $(CC) $(ALL_LDFLAGS) -o $@ $^ $(HARNESS_LIBS)

setup:
	@scripts/setup

# `setup` may install toolchains, so these targets build in a second make, which detects them again.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

DEMO_NAME := demo-$(shell date +%Y%m%d-%H%M%S)
demo: $(AFTER_SETUP)
	@echo "building $(ASSAY) and its plugins"
	@$(MAKE) $(JOBS) all QUIET=1 DEFER_CUDA=$(if $(HAVE_gpu),,1)
	$(ASSAY) run configs/demo.ini -o results/$(DEMO_NAME).csv
	$(ASSAY) plot results/$(DEMO_NAME).csv --metric speedup -o plots/$(DEMO_NAME)

test: $(AFTER_SETUP)
	@$(MAKE) $(JOBS) all test-programs
	@tests/run $(BUILD) $(TESTS)

SANITIZED_CFLAGS ?= -O1 -g1
build-sanitized:
	@$(MAKE) $(JOBS) BUILD=$(BUILD)/sanitized SANITIZE=address,undefined CFLAGS='$(SANITIZED_CFLAGS)' CUDA=no \
	    all test-programs

test-sanitized: build-sanitized
	@tests/run-sanitized $(BUILD)/sanitized $(TESTS)

bench:
	@$(MAKE) $(JOBS) all test-programs
	BUILD=$(BUILD) bench/waits

# The figures that README.md and docs/figures.md show. Their scripts and data stay in $(BUILD)/plots.
plots: $(ASSAY)
	rm -rf $(BUILD)/plots
	mkdir -p $(BUILD)/plots plots/reference
	bench/headlines --cases results/reference/spmv.csv >$(BUILD)/plots/spmv.csv
	$(ASSAY) plot $(BUILD)/plots/spmv.csv --only large --metric speedup -o $(BUILD)/plots \
	    --title "SpMV against cuSPARSE's fastest format and algorithm"
	cp $(BUILD)/plots/large-speedup.svg plots/reference/spmv-speedup.svg
	sed -n 's|^assay \(plot .*\)|$(ASSAY) \1 -o $(BUILD)/plots|p' docs/figures.md | sh -e
	cp $$(sed -n 's|.*(\.\./plots/reference/\(.*\))|$(BUILD)/plots/\1|p' docs/figures.md) plots/reference

clean:
	rm -rf $(BUILD)
