/* Loads and stores of up to 16 bytes, with a cache policy. */
#ifndef SPARSE_CUDA_SPMM_MEMORY_CUH
#define SPARSE_CUDA_SPMM_MEMORY_CUH

#include <cstdint>
#include <cstring>
#include <type_traits>

/* The elements that one instruction moves. */
template <typename Element, int32_t count>
struct alignas(sizeof(Element) * count) Vector {
    Element at[count];
};

/* The built-in type of a Vector's size, for the loads and stores that take a cache policy. */
template <typename Any>
using Raw = std::conditional_t<sizeof(Any) == 16, int4,
                               std::conditional_t<sizeof(Any) == 8, int2, int32_t>>;

/* Global memory that will be read again, global memory that will not, or shared memory. */
enum class Source { cached, streamed, shared };

template <typename Any, Source source>
__device__ Any load(const void *address) {
    const auto *raw = static_cast<const Raw<Any> *>(address);
    Raw<Any> bits;
    if constexpr (source == Source::cached) {
        bits = __ldg(raw);
    } else if constexpr (source == Source::streamed) {
        bits = __ldcs(raw);
    } else {
        bits = *raw;
    }
    Any result;
    memcpy(&result, &bits, sizeof result);
    return result;
}

template <typename Any>
__device__ void store_streaming(void *address, const Any &value) {
    Raw<Any> bits;
    memcpy(&bits, &value, sizeof bits);
    __stcs(static_cast<Raw<Any> *>(address), bits);
}

/* Hides how a pointer was computed, so that the compiler keeps it and does not compute it again
 * before every load. */
template <typename Any>
__device__ Any *keep(Any *pointer) {
    asm("" : "+l"(pointer));
    __builtin_assume(__isGlobal(pointer));
    return pointer;
}

#endif
