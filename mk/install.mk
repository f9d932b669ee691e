# The build directory is laid out like an installed tree, and everything in that tree finds the rest by
# relative paths. So `assay new` works from either, and an installed tree can be moved.

PREFIX ?= /usr/local

# $(call stage_files,DIRECTORY,FILES) copies the files into $(BUILD)/DIRECTORY.
define stage_file
STAGED_FILES += $(BUILD)/$(1)/$(notdir $(2))
$(BUILD)/$(1)/$(notdir $(2)): $(2)
	@mkdir -p $$(@D); cp $$< $$@
endef
stage_files = $(foreach file,$(wildcard $(2)),$(eval $(call stage_file,$(1),$(file))))

$(call stage_files,include/assay,$(PUBLIC_INCLUDES:%=%/assay/*.h))
$(call stage_files,share/assay/configs,configs/*.ini)
$(call stage_files,share/assay/configs/platforms,configs/platforms/*.xml)
$(call stage_files,share/assay/templates,$(filter-out %/mpi.rule,$(wildcard templates/*)) plugins/*/templates/*)
$(call stage_files,share/assay/examples,plugins/*/examples/*)
$(call stage_files,share/man/man1,docs/assay.1)
$(call stage_files,share/bash-completion/completions,scripts/completion/assay)
$(call stage_files,share/doc/assay,README.md LICENSE CHANGELOG.md)
$(call stage_files,share/doc/assay/docs,docs/*.md)
$(call stage_files,share/doc/assay/docs/kernels,docs/kernels/*.md)

STAGED_FILES += $(BUILD)/share/assay/templates/mpi.rule
$(BUILD)/share/assay/templates/mpi.rule: templates/mpi.rule $(BUILD)/mpi.flags
	@mkdir -p $(@D); sed 's|^MPICC ?= .*|MPICC ?= $(PLUGIN_MPICC)|' $< >$@

STAGED_FILES += $(BUILD)/lib/pkgconfig/assay.pc
$(BUILD)/lib/pkgconfig/assay.pc: mk/assay.pc.in $(C_STAMP)
	@mkdir -p $(@D); sed 's/@VERSION@/$(VERSION)/' $< >$@

# Lists the plugins that were not built, with the reasons, for `make` and `assay list`. Its recipe also
# deletes plugins that the current configuration does not build.
OMITTED_PLUGINS_FILE := $(BUILD)/lib/assay/left-out.txt
STAGED_FILES += $(OMITTED_PLUGINS_FILE)
.PHONY: $(OMITTED_PLUGINS_FILE)
$(OMITTED_PLUGINS_FILE):
	@mkdir -p $(@D); rm -f $(filter-out $(PLUGINS),$(wildcard $(@D)/*.so $(@D)/simulated/*.so)); : >$@
	@$(foreach toolchain,$(sort $(MISSING_TOOLCHAINS)), \
	    echo "left out $(strip $(OMITTED_PLUGINS_$(toolchain))): $(UNAVAILABLE_REASON_$(toolchain))" >>$@;)
	@$(if $(filter-out $(wildcard $(DEFERRED_PLUGINS)),$(DEFERRED_PLUGINS)), \
	    echo "left out the CUDA plugins: no GPU was found (run make to build them anyway)" >>$@)

ifneq ($(and $(CUDA_CHECK_ONLY),$(HAVE_cuda),$(filter install,$(MAKECMDGOALS))),)
$(error CUDA_CHECK_ONLY=$(CUDA_CHECK_ONLY) builds unoptimized kernels, which must not be installed)
endif

.PHONY: install dist
install: all
	@for file in $(patsubst $(BUILD)/%,%,$(ASSAY) $(PLUGINS) $(LIBRARIES) $(EXPORTERS) $(STAGED_FILES)); do \
	    case $$file in bin/* | lib/assay/export/* | *.so) mode=755 ;; *) mode=644 ;; esac; \
	    install -D -m $$mode "$(BUILD)/$$file" "$(DESTDIR)$(INSTALL_PREFIX)/$$file" || exit; done
	@echo "installed in $(DESTDIR)$(INSTALL_PREFIX)"
INSTALL_PREFIX = $(patsubst ~/%,$(HOME)/%,$(PREFIX))

DIST_FILES := Makefile README.md LICENSE CHANGELOG.md .ci .clang-format .clang-tidy .gitignore bench \
    configs docs harness mk plots/reference plugins results/reference scripts templates tests
DIST ?= assay-$(VERSION).tar.gz
dist:
	tar -czf $(DIST) --owner=0 --group=0 --transform 's,^,assay-$(VERSION)/,' $(wildcard $(DIST_FILES))
