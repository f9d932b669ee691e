/* How the blocks of one launch hand partial results to later blocks. A block only ever waits for
 * blocks with lower numbers, which the hardware starts first. Values are combined in an order that
 * depends on the offsets alone, never on timing, so every run gives the same bits. */
#ifndef SEGMENTED_CUDA_EXCHANGE_CUH
#define SEGMENTED_CUDA_EXCHANGE_CUH

#include "segmented/cuda/block.cuh"

/* One slot for each block. A slot is one 64-bit word for each 32 bits of the item, and each word
 * carries the number of the call that wrote it. So a word is its own flag: there are no fences, and
 * nothing is cleared between calls. */
struct exchange {
    uint64_t *words;
    uint32_t call;
};

template <typename Item>
constexpr int32_t SLOT_WORDS = sizeof(Item) / sizeof(uint32_t);

template <typename Item>
__device__ uint64_t *slot_address(exchange slots, int32_t slot) {
    return slots.words + static_cast<ptrdiff_t>(slot) * SLOT_WORDS<Item>;
}

template <typename Item>
__device__ void publish(exchange slots, int32_t slot, Item value) {
    uint32_t halves[SLOT_WORDS<Item>];
    memcpy(halves, &value, sizeof value);
    for (int32_t i = 0; i < SLOT_WORDS<Item>; i++) {
        asm volatile(
            "st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(slot_address<Item>(slots, slot) + i),
            "l"(uint64_t{slots.call} << 32 | halves[i]));
    }
}

template <typename Item>
__device__ Item await(exchange slots, int32_t slot) {
    uint32_t halves[SLOT_WORDS<Item>];
    bool ready;
    do {
        ready = true;
        for (int32_t i = 0; i < SLOT_WORDS<Item>; i++) {
            uint64_t word;
            asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];"
                         : "=l"(word)
                         : "l"(slot_address<Item>(slots, slot) + i));
            halves[i] = static_cast<uint32_t>(word);
            ready &= word >> 32 == slots.call;
        }
    } while (!ready);
    Item value;
    memcpy(&value, halves, sizeof value);
    return value;
}

/* This thread's share, among `TEAM` threads, of slots first..end-1. */
template <typename Op, int32_t TEAM = THREADS, typename Item = Op::item>
__device__ Item fold_slots(exchange slots, int32_t first, int32_t end) {
    Item total = Op::identity;
    for (int32_t slot = first + threadIdx.x; slot < end; slot += TEAM) {
        total = Op::combine(total, await<Item>(slots, slot));
    }
    return total;
}

#endif
