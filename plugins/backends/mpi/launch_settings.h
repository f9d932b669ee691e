/* How the ranks of each MPI library are launched. assay_group describes the fields. */
#ifndef MPI_LAUNCH_SETTINGS_H
#define MPI_LAUNCH_SETTINGS_H

#include <mpi.h>

/* The build passes the launcher that it found beside the compiler wrapper. */
#ifndef MPI_LAUNCHER
#define MPI_LAUNCHER "mpirun"
#endif

/* Avoids probing displays and OpenCL devices. */
#define FAST_TOPOLOGY "HWLOC_COMPONENTS=-gl,-opencl "

/* Lets a step share CPUs with the step that runs assay. */
#define SHARED_STEP "SLURM_OVERLAP=1 "

#if defined(OPEN_MPI)

#if OMPI_MAJOR_VERSION >= 5
/* Without `slot`, the first node would be oversubscribed while others have free slots. */
#define OVERSUBSCRIBE "PRTE_MCA_rmaps_default_mapping_policy=slot:oversubscribe "
#define UNBOUND_ENVIRONMENT "PRTE_MCA_hwloc_default_binding_policy=none "
#define LOOPBACK "OMPI_MCA_btl=self,sm PRTE_MCA_prte_if_include=lo "
#define FAST_ABORT ""
#else
#define OVERSUBSCRIBE "OMPI_MCA_rmaps_base_oversubscribe=1 "
#define UNBOUND_ENVIRONMENT "OMPI_MCA_hwloc_base_binding_policy=none "
#define LOOPBACK "OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo "
#define FAST_ABORT "OMPI_MCA_odls_base_sigkill_timeout=0 "
#endif

/* Segments without files, which cannot outlive a killed job. */
#define UNNAMED_SEGMENTS "OMPI_MCA_shmem=sysv PMIX_MCA_gds=hash "

/* Allows an algorithm to be forced on one communicator. */
#define ENVIRONMENT "OMPI_MCA_coll_tuned_use_dynamic_rules=1"
#define LOCAL_ENVIRONMENT                                                                  \
    "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 " LOOPBACK \
        OVERSUBSCRIBE FAST_TOPOLOGY UNNAMED_SEGMENTS FAST_ABORT
#define CROWDED_ENVIRONMENT "OMPI_MCA_mpi_yield_when_idle=1 " UNBOUND_ENVIRONMENT
#define SLURM_ENVIRONMENT SHARED_STEP OVERSUBSCRIBE
#define SLURM_LAUNCHER "srun --mpi=pmix"

#else

#define ENVIRONMENT ""
#define UNBOUND_ENVIRONMENT ""
#define SLURM_ENVIRONMENT SHARED_STEP

#if defined(MPI_FAMILY_mpich)
/* Shared memory and loopback only, with either of the network modules. */
#define LOCAL_ENVIRONMENT \
    "HYDRA_IFACE=lo UCX_TLS=self,sm FI_PROVIDER=tcp FI_TCP_IFACE=lo " FAST_TOPOLOGY
/* The ch4 device never yields its core, but it can sleep when it is idle. */
#define CROWDED_ENVIRONMENT \
    "MPIR_CVAR_CH4_PROGRESS_THROTTLE=1 MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT=16"
#define SLURM_LAUNCHER "srun --mpi=pmi2"
#else
#define LOCAL_ENVIRONMENT ""
#define CROWDED_ENVIRONMENT ""
#define SLURM_LAUNCHER "srun"
#endif

#endif

#endif
