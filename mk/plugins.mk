# Each plugin's directory has a build.mk with
#
#     $(call plugin,NAME,SOURCES,TOOLCHAINS,LIBS)
#
# SOURCES are patterns relative to that directory, TOOLCHAINS any of "cuda cublas nccl mpi openblas", and LIBS further link
# flags. It becomes $(BUILD)/lib/assay/NAME.so, unless one of those toolchains is missing.

current_directory = $(dir $(lastword $(MAKEFILE_LIST)))
find_sources = $(patsubst $(CURDIR)/%,%,$(abspath $(wildcard $(addprefix $(current_directory),$(1)))))
find_missing_toolchain = $(firstword $(foreach toolchain,$(1),$(if $(HAVE_$(toolchain)),,$(toolchain))))

# $(call shared_library,FILE,SOURCES,TOOLCHAINS,LIBS)
define shared_library
CUDA_SOURCES += $(filter %.cu,$(2))
$(call get_objects,$(2)): $(patsubst %,$(BUILD)/%.flags,$(filter $(STAMPED_TOOLCHAINS),$(3)))
$(1): $(call get_objects,$(2))
	$$(call begin_step,LINK) $$(CC) -shared $$(ALL_LDFLAGS) -Wl,-z,defs -o $$@ $$^ $(4) \
	    $(foreach toolchain,$(3),$$(LIBS_$(toolchain))) -lm
endef

define plugin_rules
ifeq ($(call find_missing_toolchain,$(3)),)
PLUGINS += $(BUILD)/lib/assay/$(1).so
CUDA_PLUGINS += $(if $(filter cuda,$(3)),$(BUILD)/lib/assay/$(1).so)
$(call shared_library,$(BUILD)/lib/assay/$(1).so,$(2),$(3),$(4))
else
MISSING_TOOLCHAINS += $(call find_missing_toolchain,$(3))
OMITTED_PLUGINS_$(call find_missing_toolchain,$(3)) += $(1)
UNBUILT_SOURCES += $(2)
endif
endef
plugin = $(eval $(call plugin_rules,$(1),$(call find_sources,$(2)),$(3),$(4)))

# $(call exporter,FORMAT,SOURCES): a program for `assay export`; see harness/render/external_export.h.
define exporter_rules
EXPORTERS += $(BUILD)/lib/assay/export/$(1)
$(BUILD)/lib/assay/export/$(1): $(call get_objects,$(2))
	$$(call begin_step,LINK) $$(CC) $$(ALL_LDFLAGS) -o $$@ $$^ -lm
endef
exporter = $(eval $(call exporter_rules,$(1),$(call find_sources,$(2))))

include $(sort $(wildcard plugins/*/build.mk plugins/*/*/build.mk plugins/*/*/*/build.mk))
