# Each directory of tests may have a build.mk with
#
#     $(call unit_test,NAME,SOURCES,LIBS)           a cmocka program, $(BUILD)/tests/test_NAME
#     $(call test_plugin,NAME,SOURCES,TOOLCHAINS,LIBS)   $(BUILD)/tests/plugins/NAME.so
#
# SOURCES are patterns relative to that directory. A unit test is also linked with whatever it uses of
# the harness. tests/run runs these programs and every tests/*/test_*.sh.

HARNESS_ARCHIVE := $(BUILD)/obj/harness.a
$(HARNESS_ARCHIVE): $(call get_objects,$(filter-out %/main.c,$(HARNESS_SOURCES)))
	$(call begin_step,AR) rm -f $@; $(AR) rcs $@ $^

# $(call test_program,FILE,SOURCES,LIBS)
define test_program
TEST_PROGRAMS += $(1)
$(1): $(call get_objects,$(2)) $(HARNESS_ARCHIVE)
	$$(call begin_step,LINK) $$(CC) $$(ALL_LDFLAGS) -o $$@ $$^ $(3) $$(HARNESS_LIBS)
endef
unit_test = $(eval $(call test_program,$(BUILD)/tests/test_$(1),$(call find_sources,$(2)),$(3) -lcmocka))

define test_plugin_rules
ifeq ($(call find_missing_toolchain,$(3)),)
TEST_PROGRAMS += $(BUILD)/tests/plugins/$(1).so
$(call shared_library,$(BUILD)/tests/plugins/$(1).so,$(2),$(3),$(4))
else
UNBUILT_SOURCES += $(2)
endif
endef
test_plugin = $(eval $(call test_plugin_rules,$(1),$(call find_sources,$(2)),$(3),$(4)))

# $(call mpi_program,NAME,SOURCES,LIBRARY,LIBS): $(BUILD)/tests/NAME, an MPI application. LIBRARY is a file in
# $(BUILD)/lib that it links before MPI.
define mpi_program_rules
ifneq ($(HAVE_mpi),)
TEST_PROGRAMS += $(BUILD)/tests/$(1)
$(call get_objects,$(2)): $(BUILD)/mpi.flags
$(BUILD)/tests/$(1): $(call get_objects,$(2)) $(3:%=$(BUILD)/lib/%)
	$$(call begin_step,LINK) $$(CC) $$(ALL_LDFLAGS) '-Wl,-rpath,$$$$ORIGIN/../lib' -o $$@ $$^ $$(LIBS_mpi) $(4)
else
UNBUILT_SOURCES += $(2)
endif
endef
mpi_program = $(eval $(call mpi_program_rules,$(1),$(call find_sources,$(2)),$(3),$(4)))

$(BUILD)/tests/cells: $(call get_objects,tests/tools/cells.c)
	$(call begin_step,LINK) $(CC) $(ALL_LDFLAGS) -o $@ $^ -lcsv

include mk/fuzz.mk
include $(sort $(wildcard tests/*/build.mk bench/build.mk))

.PHONY: test-programs
test-programs: $(TEST_PROGRAMS) $(BUILD)/tests/cells
	@rm -f $(filter-out $(TEST_PROGRAMS),$(wildcard $(BUILD)/tests/test_*))

# These need only the CUDA toolkit, so .ci/run compiles them while it installs packages.
.PHONY: cuda-objects
cuda-objects: $(call get_objects,$(sort $(CUDA_SOURCES)))
