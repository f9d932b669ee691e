# Compiler flags, and the rule that compiles a C source.

CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra -Wshadow -Wno-missing-field-initializers $(if $(WERROR),-Werror)
C_WARNINGS := $(WARNINGS) -Wpedantic -Wconversion -Wno-sign-conversion -Wstrict-prototypes \
    -Wmissing-prototypes -Wwrite-strings -Wformat=2 -Wundef -Wvla
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all \
    -fno-omit-frame-pointer)

PUBLIC_INCLUDES := harness/include $(wildcard plugins/*/include plugins/*/*/include)
ALL_CPPFLAGS := -D_GNU_SOURCE $(PUBLIC_INCLUDES:%=-I%) $(INCLUDES_cuda) $(INCLUDES_nccl) \
    $(INCLUDES_mpi) $(INCLUDES_openblas) $(CPPFLAGS)
ALL_CFLAGS := -std=c11 -fPIC -fvisibility=hidden -fopenmp $(C_WARNINGS) $(SANITIZERS) $(CFLAGS)
ALL_LDFLAGS := -fopenmp -Wl,--as-needed $(SANITIZERS) $(LDFLAGS)

# Plugins may include the public headers and each other's. Only the harness and the tests get -Iharness.
HARNESS_CPPFLAGS := -Iharness -DASSAY_VERSION='"$(VERSION)"'
get_private_cppflags = $(if $(filter plugins/%,$(1)),,$(HARNESS_CPPFLAGS)) $(if $(filter harness/%,$(1)),,-Iplugins)

HARNESS_SOURCES := $(sort $(shell find harness -name '*.c'))
HARNESS_LIBS := -linih -lcsv -lxxhash -ldl -lpthread -lm

get_objects = $(1:%=$(BUILD)/obj/%.o)

# Begins a recipe line, and prints the step's name. V=1 prints the whole command instead, QUIET=1 nothing.
begin_step = $(if $(V),,@$(if $(QUIET),,echo "  $(1) $(or $(2),$@)";)) mkdir -p $(@D);

# A stamp file holds a compiler's flags and is rewritten only when they change, which forces a rebuild.
.PHONY: FORCE
$(BUILD)/%.flags: FORCE
	@mkdir -p $(@D); echo '$(STAMP_TEXT)' | cmp -s - $@ || echo '$(STAMP_TEXT)' >$@

C_STAMP := $(BUILD)/c.flags
$(C_STAMP): STAMP_TEXT = $(CC) $(VERSION) $(ALL_CFLAGS) $(CPPFLAGS)

# Whatever uses one of these libraries depends on its stamp.
STAMPED_TOOLCHAINS := mpi nccl
$(BUILD)/mpi.flags: STAMP_TEXT = $(INCLUDES_mpi) $(LIBS_mpi) $(MPIRUN) $(MPICC)
$(BUILD)/nccl.flags: STAMP_TEXT = $(INCLUDES_nccl) $(LIBS_nccl)

# Users' MPI plugins must be compiled for the same library.
PLUGIN_MPICC := $(or $(if $(filter-out mpicc,$(MPICC)),$(MPICC_PATH)),mpicc)
$(call get_objects,harness/compiler/toolchain.c): $(BUILD)/mpi.flags
$(call get_objects,harness/compiler/toolchain.c): private ALL_CPPFLAGS += -DDEFAULT_MPICC='"$(PLUGIN_MPICC)"'

$(BUILD)/obj/%.c.o: %.c $(C_STAMP)
	$(call begin_step,CC,$<) $(CC) $(ALL_CPPFLAGS) $(call get_private_cppflags,$<) $(ALL_CFLAGS) \
	    -MMD -MP -c -o $@ $<

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
