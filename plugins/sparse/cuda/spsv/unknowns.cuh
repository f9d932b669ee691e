/* How unknowns pass from the warp that solves them to the warps that need them. An unknown holds a
 * mark until it is solved, so it is its own flag and relaxed accesses suffice. In shared memory
 * it is stored by an exchange, which race detectors know for an atomic. */
#ifndef SPARSE_CUDA_SPSV_UNKNOWNS_CUH
#define SPARSE_CUDA_SPSV_UNKNOWNS_CUH

#include "sparse/cuda/spsv/plan.cuh"

/* The mark is any NaN whose leading word is all ones, which memset can write. */
constexpr uint32_t mark = ~0U;

__device__ inline uint32_t leading_word(float value) {
    return __float_as_uint(value);
}
__device__ inline uint32_t leading_word(double value) {
    return __double2hiint(value);
}
__device__ inline float with_leading_word(float /* value */, uint32_t word) {
    return __uint_as_float(word);
}
__device__ inline double with_leading_word(double value, uint32_t word) {
    return __hiloint2double(static_cast<int32_t>(word), __double2loint(value));
}

template <typename Real>
__device__ bool is_marked(Real value) {
    return leading_word(value) == mark;
}

/* Turns a result that looks like the mark into another NaN. */
template <typename Real>
__device__ Real unmarked(Real value) {
    return with_leading_word(value, min(leading_word(value), mark - 1));
}

/* Each access is given its address in the form that takes the fewest instructions. */
#define RELAXED_ACCESSES(Real, bits, held_in)                                                   \
    __device__ inline void load_near(uint32_t address, Real &value) {                           \
        asm volatile("ld.relaxed.cta.shared.f" bits " %0, [%1];"                                \
                     : "=" held_in(value)                                                       \
                     : "r"(address));                                                           \
    }                                                                                           \
    __device__ inline void store_near(uint32_t address, Real value) {                           \
        asm volatile("{.reg .b" bits " old; atom.relaxed.cta.shared.exch.b" bits                \
                     " old, [%0], %1;}" ::"r"(address),                                         \
                     held_in(value));                                                           \
    }                                                                                           \
    __device__ inline void load_far(const Real *base, int32_t index, Real &value) {             \
        asm volatile("{.reg .u64 at; mad.wide.s32 at, %2, %3, %1; ld.relaxed.gpu.global.f" bits \
                     " %0, [at];}"                                                              \
                     : "=" held_in(value)                                                       \
                     : "l"(base), "r"(index), "n"(sizeof(Real)));                               \
    }                                                                                           \
    __device__ inline void store_far(Real *base, int32_t index, Real value) {                   \
        asm volatile("{.reg .u64 at; mad.wide.s32 at, %2, %3, %1; st.relaxed.gpu.global.f" bits \
                     " [at], %0;}" ::held_in(value),                                            \
                     "l"(base), "r"(index), "n"(sizeof(Real)));                                 \
    }
RELAXED_ACCESSES(float, "32", "f")
RELAXED_ACCESSES(double, "64", "d")

/* The unknowns as one tile sees them: its own are near, and those of earlier tiles are far. */
template <typename Real>
struct Unknowns {
    int32_t first_position;
    uint32_t slots;  /* The address of the tile's slots in shared memory. */
    Real *published; /* From the tile's first position on. */

    __device__ uint32_t near(int32_t index) const {
        return slots + (first_slot + index) * static_cast<uint32_t>(sizeof(Real));
    }
    __device__ uint32_t idle() const {
        return slots + (idle_slots + lane_index()) * static_cast<uint32_t>(sizeof(Real));
    }
    __device__ bool is_published(int32_t index) const {
        Real seen;
        load_far(published, index, seen);
        return __all_sync(all_lanes, !is_marked(seen));
    }
    /* Whether the whole warp sees a number at this address in shared memory. */
    __device__ static bool has_arrived(uint32_t address) {
        Real seen;
        load_near(address, seen);
        return __all_sync(all_lanes, !is_marked(seen));
    }
};

#endif
