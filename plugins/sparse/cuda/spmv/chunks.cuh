/* Chunks: the storage of entries that strips and panels share.
 *
 * A chunk has `Entries` entries for each lane of a warp. An entry's column is kept as a 16-bit
 * code: the column, less the entry's place in the chunk, less the chunk's base. So consecutive
 * columns have equal codes. A chunk whose codes do not fit is "wide": their upper halves are in a
 * second array, which other chunks never read. A code of all ones marks padding, which does not
 * read x. */
#ifndef SPARSE_CUDA_SPMV_CHUNKS_CUH
#define SPARSE_CUDA_SPMV_CHUNKS_CUH

#include "sparse/cuda/spmv/lanes.cuh"
#include "sparse/cuda/spmv/plan.cuh"

constexpr int32_t no_entry = -1;
constexpr int32_t narrow_padding = UINT16_MAX;

/* Reads `Count` aligned elements of x, from x[code + at], in the fewest loads. Padding gives zeros.
 */
template <int32_t Count, typename Real>
__device__ void load_group(const Real *x, uint32_t code, int32_t at, bool padding, Real *factors) {
    if constexpr (Count == 1) {
        factors[at] = padding ? 0 : __ldg(x + code + at);
    } else {
        using word = word_for<Count * sizeof(Real)>;
        word words[Count * sizeof(Real) / sizeof(word)] = {};
        const auto *next = reinterpret_cast<const word *>(x + code + at);
#pragma unroll
        for (word &loaded : words) {
            if (!padding) {
                loaded = __ldg(next++);
            }
        }
        memcpy(&factors[at], words, sizeof words);
    }
}

template <typename Real, int32_t Entries>
struct chunk_store {
    static constexpr int32_t chunk_entries = Entries * warp_lanes;

    /* The base of every wide chunk. It is below any other, so that codes are not negative. */
    static constexpr int32_t wide_base = -chunk_entries;

    using halves = lane_arrays<uint16_t, Entries>;
    using reals = lane_arrays<Real, Entries>;

    struct chunk {
        halves codes;
        reals values;
    };

    /* One lane's part of a chunk, in registers. */
    struct share {
        int32_t base;
        halves::packed codes;
        reals::packed values;
    };

    chunk *chunks;
    int32_t *bases;
    halves *upper_codes; /* Null if no chunk is wide. */
    int32_t wide_chunks;

    assay_status allocate(assay_call *call, const assay_csr &a, int64_t count) {
        ASSAY_TRY(device_allocate(call, &chunks, count));
        ASSAY_TRY(device_allocate(call, &bases, count));
        upper_codes = nullptr;
        const bool all_narrow = a.cols < narrow_padding - chunk_entries;
        return all_narrow ? ASSAY_OK : device_allocate(call, &upper_codes, count);
    }

    /* After packing, given the number of wide chunks. */
    void finish(assay_call *call, int32_t counted) {
        wide_chunks = counted;
        if (wide_chunks == 0 && upper_codes != nullptr) {
            assay_release(call, upper_codes);
            upper_codes = nullptr;
        }
    }

    /* A warp fills a chunk with the given entries of `a`, and counts it if it is wide. */
    __device__ void pack(int32_t index, const assay_csr &a, const int32_t (&entries)[Entries],
                         int32_t *wide_count) const {
        int32_t shifted[Entries] = {};
        Real values[Entries] = {};
        int32_t least = INT32_MAX;
        int32_t greatest = wide_base + 1;
        for (int32_t at = 0; at < Entries; at++) {
            if (entries[at] != no_entry) {
                shifted[at] = a.columns[entries[at]] - (lane_index() * Entries + at);
                values[at] = static_cast<const Real *>(a.values)[entries[at]];
                least = min(least, shifted[at]);
                greatest = max(greatest, shifted[at]);
            }
        }
        greatest = __reduce_max_sync(all_lanes, greatest);
        least = min(__reduce_min_sync(all_lanes, least), greatest);
        const bool wide = int64_t{greatest} - least >= narrow_padding;
        const int32_t base = wide ? wide_base : least;
        uint16_t lower[Entries];
        uint16_t upper[Entries];
        for (int32_t at = 0; at < Entries; at++) {
            const uint32_t code =
                entries[at] == no_entry ? UINT32_MAX : int64_t{shifted[at]} - base;
            lower[at] = code;
            upper[at] = code >> 16;
        }
        chunks[index].codes.store(lower);
        chunks[index].values.store(values);
        if (wide) {
            upper_codes[index].store(upper);
        }
        if (lane_index() == 0) {
            bases[index] = base;
            if (wide) {
                atomicAdd(wide_count, 1);
            }
        }
    }

    __device__ share load(int32_t index, bool with_codes = true) const {
        share own = {__ldg(&bases[index])};
        if (with_codes) {
            own.codes = chunks[index].codes.load();
        }
        own.values = chunks[index].values.load();
        return own;
    }

    /* Reads the element of x for each of the lane's entries, all at once. `codes` are the lower
     * halves. Each `Group` entries must have consecutive columns, from a multiple of `Group`. */
    template <int32_t Group = 1, typename Codes>
    __device__ void gather(int32_t index, int32_t base, const Codes &codes, const Real *x,
                           Real (&factors)[Entries]) const {
        x += base + int64_t{lane_index()} * Entries;
        asm("" : "+l"(x)); /* Leaves one multiply-add for each address. */
        if (base != wide_base) {
#pragma unroll
            for (int32_t at = 0; at < Entries; at += Group) {
                const uint32_t code = codes[at];
                load_group<Group>(x, code, at, code == narrow_padding, factors);
            }
            return;
        }
        const auto upper = upper_codes[index].load();
#pragma unroll
        for (int32_t at = 0; at < Entries; at += Group) {
            const uint32_t code = uint32_t{upper[at]} << 16 | codes[at];
            load_group<Group>(x, code, at, code == UINT32_MAX, factors);
        }
    }
};

#endif
