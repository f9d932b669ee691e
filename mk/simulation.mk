# Plugins for SimGrid's SMPI. A build.mk declares one with
#
#     $(call simulated_plugin,NAME,SOURCES,SHARED_SOURCES)
#
# SOURCES are patterns relative to its directory, which are compiled against SMPI's mpi.h. SHARED_SOURCES are
# paths of files that include no mpi.h. The plugins have their own directory, which only a run with a platform
# searches, since loading SimGrid takes 40 ms.

SIMGRID ?= yes
ifneq ($(SIMGRID),yes)
UNAVAILABLE_REASON_simgrid := SIMGRID=$(SIMGRID) was given
else ifneq ($(SANITIZE),)
UNAVAILABLE_REASON_simgrid := SimGrid switches stacks, which the sanitizers cannot follow
else
SIMGRID_INCLUDE := $(shell pkg-config --variable=includedir simgrid 2>/dev/null)
HAVE_simgrid := $(if $(wildcard $(SIMGRID_INCLUDE)/smpi/smpi.h),yes)
UNAVAILABLE_REASON_simgrid := SimGrid was not found (install libsimgrid-dev or set PKG_CONFIG_PATH)
INCLUDES_simgrid := $(addprefix -isystem ,$(SIMGRID_INCLUDE)/smpi $(filter-out /usr/include,$(SIMGRID_INCLUDE)))
SIMGRID_LIB := $(filter-out /usr/lib%,$(shell pkg-config --variable=libdir simgrid 2>/dev/null))
LIBS_simgrid := $(SIMGRID_LIB:%=-L%) $(SIMGRID_LIB:%=-Wl,-rpath,%) -lsimgrid -ldl
endif

SIMGRID_STAMP := $(BUILD)/simgrid.flags
$(SIMGRID_STAMP): STAMP_TEXT = $(INCLUDES_simgrid) $(LIBS_simgrid)

$(BUILD)/obj/simulated/%.c.o: %.c $(C_STAMP) $(SIMGRID_STAMP)
	$(call begin_step,CC,$< (SMPI)) $(CC) $(INCLUDES_simgrid) $(ALL_CPPFLAGS) -Iplugins $(ALL_CFLAGS) \
	    -MMD -MP -c -o $@ $<

# clang-tidy needs SMPI's mpi.h for the sources in directories named smpi.
get_simgrid_includes = $(if $(findstring /smpi/,$(1)),$(INCLUDES_simgrid))

define simulated_plugin_rules
ifeq ($(HAVE_simgrid),yes)
PLUGINS += $(BUILD)/lib/assay/simulated/$(1).so
$(call shared_library,$(BUILD)/lib/assay/simulated/$(1).so,$(2:%=simulated/%) $(3),simgrid)
else
MISSING_TOOLCHAINS += simgrid
OMITTED_PLUGINS_simgrid += $(1)
UNBUILT_SOURCES += $(if $(findstring /smpi/,$(current_directory)),$(filter $(current_directory)%,$(2)))
endif
endef
simulated_plugin = $(eval $(call simulated_plugin_rules,$(1),$(call find_sources,$(2)),$(3)))
