# nvcc's flags, and the rule that compiles a CUDA source.
#
# CUDA_CHECK_ONLY=1 is for a machine that cannot run kernels: it compiles and links every source with little
# optimization, for the diagnostics alone. docs/building.md describes what it checks.

comma := ,
get_gencode_flag = -gencode=arch=compute_$(1)$(comma)code=$(2)
get_native_gencode_flags = $(foreach arch,$(1),$(call get_gencode_flag,$(arch),sm_$(arch)))

# libstdc++'s <cmath> includes the special functions, which take a quarter of the time for a small source.
SKIP_SPECIAL_FUNCTIONS := -D_GLIBCXX_BITS_SPECFUN_H

ifeq ($(CUDA_CHECK_ONLY),)
NVCCFLAGS ?= -O3 -lineinfo
MODE_NVCCFLAGS := -Xfatbin=-compress-all
get_gencode_flags = $(call get_native_gencode_flags,$(CUDA_ARCHS)) \
    $(foreach arch,$(lastword $(CUDA_ARCHS)),$(call get_gencode_flag,$(arch),compute_$(arch)))
else
# cicc still optimizes: unoptimized PTX is so much larger that ptxas loses the time that cicc saves.
MODE_NVCCFLAGS := -Xptxas=-O0 -Xcompiler=-O0 --no-compress $(SKIP_SPECIAL_FUNCTIONS)

# Nonempty if source $(1), or a project header that it includes, has code for particular architectures.
is_arch_specific = $(shell $(CC) -x c++ -nostdinc -MM -MG $(PUBLIC_INCLUDES:%=-I%) -Iplugins $(1) | \
    xargs grep -lsE '__CUDA_ARCH|NV_IF_(ELSE_)?TARGET|NV_DISPATCH_TARGET')

# Any other source needs the front end only once, for the oldest architecture. ptxas then checks that PTX
# against each architecture's limits.
OLDEST_CUDA_ARCH := $(firstword $(shell printf '%s\n' $(CUDA_ARCHS) | sort -n))
get_gencode_flags = $(if $(call is_arch_specific,$(1)),$(call get_native_gencode_flags,$(CUDA_ARCHS)), \
    $(foreach arch,$(CUDA_ARCHS),$(call get_gencode_flag,$(OLDEST_CUDA_ARCH),sm_$(arch))))
endif

ALL_NVCCFLAGS := -std=c++20 -cudart shared --expt-relaxed-constexpr --extended-lambda \
    $(if $(WERROR),-Werror all-warnings) \
    $(addprefix -Xcompiler=,-fPIC -fvisibility=hidden $(filter-out -Wshadow,$(WARNINGS))) \
    $(MODE_NVCCFLAGS) $(NVCCFLAGS)

CUDA_STAMP := $(BUILD)/cuda.flags
$(CUDA_STAMP): STAMP_TEXT = $(NVCC) $(CUDA_ARCHS) $(ALL_NVCCFLAGS) $(CPPFLAGS)

$(BUILD)/obj/%.cu.o: %.cu $(CUDA_STAMP)
	$(call begin_step,NVCC,$<) $(NVCC) $(ALL_CPPFLAGS) -Iplugins $(ALL_NVCCFLAGS) $(call get_gencode_flags,$<) \
	    -MMD -MP -c -o $@ $<
