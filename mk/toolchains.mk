# Finds the optional toolchains. For each, HAVE_name is set or UNAVAILABLE_REASON_name gives the reason.

ifeq ($(origin CC),default)
CC := gcc
endif

# CUDA: CUDA_HOME or CUDA_PATH, else beside the nvcc on PATH, else the default directories.
CUDA ?= yes
NVCC ?= $(firstword $(wildcard $(addsuffix /bin/nvcc,$(CUDA_HOME) $(CUDA_PATH))) \
    $(shell command -v nvcc) $(wildcard /usr/local/cuda/bin/nvcc /opt/cuda/bin/nvcc))
NVCC := $(NVCC)
ifneq ($(CUDA),yes)
UNAVAILABLE_REASON_cuda := CUDA=$(CUDA) was given
else ifeq ($(NVCC),)
UNAVAILABLE_REASON_cuda := no CUDA toolkit was found (put nvcc on PATH or set CUDA_HOME)
else
# nvcc may be a wrapper script, so it is asked where its toolkit is.
CUDA_ROOT := $(abspath $(shell $(NVCC) --dryrun -x cu -c /dev/null 2>&1 | sed -n 's/^.. TOP=//p'))
HAVE_cuda := yes
CUDA_INCLUDE := $(filter-out /usr/include,$(wildcard $(CUDA_ROOT)/include))
CUDA_LIB := $(firstword $(wildcard $(CUDA_ROOT)/lib64 $(CUDA_ROOT)/lib))
# Some installations keep CUPTI apart. The backend loads it with dlopen, and only for --profile.
CUPTI_ROOT := $(wildcard $(CUDA_ROOT)/extras/CUPTI)
CUPTI_LDFLAGS := $(CUPTI_ROOT:%=-Wl,-rpath,%/lib64)
INCLUDES_cuda := $(addprefix -isystem ,$(CUDA_INCLUDE) $(CUPTI_ROOT:%=%/include))
LIBS_cuda := $(CUDA_LIB:%=-L%) $(CUDA_LIB:%=-Wl,-rpath,%) -lcudart -lstdc++
GPU_ARCHS := $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | \
    sed -n 's/^\([89]\|[1-9][0-9]\)\.\([0-9]\)$$/\1\2/p' | sort -nu)
# A container may expose the device without nvidia-smi.
HAVE_gpu := $(or $(GPU_ARCHS),$(wildcard /dev/nvidia[0-9]*))
# This machine's GPUs, else A100 and H100. The last is also kept as PTX, for newer GPUs.
CUDA_ARCHS ?= $(or $(GPU_ARCHS),80 90)
CUDA_ARCHS := $(CUDA_ARCHS)
endif

# NCCL: NCCL_HOME, else with CUDA or the system's libraries.
NCCL_ROOT := $(patsubst %/include/nccl.h,%,$(firstword $(wildcard \
    $(addsuffix /include/nccl.h,$(NCCL_HOME) $(CUDA_ROOT) /usr/local /usr))))
ifeq ($(NCCL_ROOT),)
UNAVAILABLE_REASON_nccl := nccl.h was not found (set NCCL_HOME)
else
HAVE_nccl := yes
NCCL_LIB := $(filter-out /usr/lib,$(wildcard $(NCCL_ROOT)/lib))
INCLUDES_nccl := $(addprefix -isystem ,$(filter-out /usr/include,$(NCCL_ROOT)/include))
LIBS_nccl := $(NCCL_LIB:%=-L%) $(NCCL_LIB:%=-Wl,-rpath,%) -lnccl
endif

# cuBLAS and OpenBLAS. Their plugins open them at run time, through this search path.
HAVE_cublas := $(if $(wildcard $(addsuffix /include/cublas_v2.h,$(CUDA_ROOT) /usr)),yes)
UNAVAILABLE_REASON_cublas := cublas_v2.h was not found in the CUDA toolkit
OPENBLAS_LIB := $(shell pkg-config --variable=libdir openblas 2>/dev/null)
HAVE_openblas := $(if $(OPENBLAS_LIB),yes)
UNAVAILABLE_REASON_openblas := pkg-config did not find openblas (run make setup or set PKG_CONFIG_PATH)
INCLUDES_openblas := $(patsubst -I%,-isystem %,$(if $(OPENBLAS_LIB),$(shell pkg-config --cflags-only-I openblas)))
LIBS_openblas := $(OPENBLAS_LIB:%=-Wl,-rpath,%)

# MPI: the flags that its compiler wrapper shows, or MPI_FLAGS for a library without such a wrapper.
MPI ?= yes
MPICC ?= mpicc
MPI_FLAGS ?= $(shell $(MPICC) -show 2>/dev/null)
MPI_FLAGS := $(if $(filter yes,$(MPI)),$(MPI_FLAGS))
MPI_FAMILY := mpi
ifneq ($(MPI),yes)
UNAVAILABLE_REASON_mpi := MPI=$(MPI) was given
else ifeq ($(MPI_FLAGS),)
UNAVAILABLE_REASON_mpi := $(MPICC) was not found (run make setup or set MPICC)
else
HAVE_mpi := yes
COMMA := ,
INCLUDES_mpi := $(patsubst -I%,-isystem %,$(filter-out -I/usr/include,$(filter -I%,$(MPI_FLAGS))))
LIBS_mpi := $(filter -L% -l% -Wl$(COMMA)% -pthread %.so,$(MPI_FLAGS)) \
    $(patsubst -L%,-Wl$(COMMA)-rpath$(COMMA)%,$(filter-out -L/usr/lib%,$(filter -L%,$(MPI_FLAGS))))
MPI_FAMILY := $(or $(lastword $(shell $(CC) $(INCLUDES_mpi) -E -P -x c mk/mpi-family.in 2>/dev/null)),mpi)
# The launcher beside the wrapper. Debian's plain mpirun may belong to another library.
MPICC_PATH := $(abspath $(shell command -v $(firstword $(MPICC))))
MPI_SUFFIXES := $(suffix $(notdir $(MPICC_PATH))) $(subst ompi,openmpi,.$(MPI_FAMILY))
MPIRUN ?= $(firstword $(wildcard $(if $(MPICC_PATH),$(addprefix $(dir $(MPICC_PATH)),\
    $(addprefix mpirun,$(MPI_SUFFIXES)) mpirun mpiexec))) mpirun)
endif
