/* Strips of several rounds (see strips.cuh), for large matrices, where bytes are all that counts.
 *
 * A block's part of x stays in L1 from round to round, a warp's next chunk loads while it sums the
 * last, and y is coalesced through shared memory. Where columns are often consecutive, as in finite
 * elements, a second bit for each entry marks the start of each run of equal codes, and only one
 * code of each run is read. Where the matrix is made of aligned blocks of even size, x is read in
 * groups of two or four: single reads at a stride of eight would fight over the banks of L1. */
#include "common/prefetch.cuh"
#include "sparse/cuda/spmv/strip_packing.cuh"

namespace {

constexpr int32_t lane_entries = 8;
using chunk_codes = lane_arrays<uint16_t, lane_entries>;

template <typename Real>
using long_strips = strip_matrix<Real, lane_entries>;

/* All that a lane loads for one round. */
template <typename Real>
struct round_input {
    chunk_store<Real, lane_entries>::share share;
    uint32_t ends;
    int32_t first_rows;

    __device__ round_input(const long_strips<Real> &a, int32_t index, int32_t warp, bool with_codes)
        : share(a.store.load(index, with_codes)), ends(lane_bits(a.row_ends, index)),
          first_rows(a.load_first_rows(index - warp)) {
    }
};

/* Whether this lane's word of a chunk's codes holds that of any run. */
__device__ bool holds_runs(uint32_t starts) {
    return lane_index() * lane_entries < __reduce_add_sync(all_lanes, __popc(starts));
}

/* Gives the first entry of each group the code of its run. The runs' codes pass through the warp's
 * `scratch`. */
template <int32_t Group>
__device__ void expand_runs(const chunk_codes::packed &loaded, uint32_t starts, int32_t runs_before,
                            chunk_codes *scratch, uint32_t (&codes)[lane_entries]) {
    scratch->words[0][lane_index()] = loaded.words[0];
    __syncwarp();
    const uint16_t *next = reinterpret_cast<const uint16_t *>(scratch) + runs_before;
#pragma unroll
    for (int32_t at = 0; at < lane_entries; at += Group) {
        next += starts >> at & 1;
        codes[at] = next[-1];
    }
}

/* Multiplies the lane's entries by x, and returns the number of rows that end in earlier lanes. */
template <typename Real, bool Runs, int32_t Group>
__device__ int32_t multiply_entries(const long_strips<Real> &a, int32_t index,
                                    const round_input<Real> &input, uint32_t starts, const Real *x,
                                    chunk_codes *scratch, Real (&products)[lane_entries]) {
    if (!Runs) {
        a.store.gather(index, input.share.base, input.share.codes, x, products);
    }
    const int32_t before = sum_before_lane(__popc(starts) << 16 | __popc(input.ends));
    if (Runs) {
        uint32_t codes[lane_entries];
        expand_runs<Group>(input.share.codes, starts, before >> 16, scratch, codes);
        a.store.template gather<Group>(index, input.share.base, codes, x, products);
    }
#pragma unroll
    for (int32_t at = 0; at < lane_entries; at++) {
        products[at] *= input.share.values[at];
    }
    return before & UINT16_MAX;
}

/* Writes the sum of each row that ends in the lane to `sums`. The chunk's first row still lacks
 * whatever lies in earlier chunks. */
template <typename Real>
__device__ void sum_rows(const Real (&products)[lane_entries], uint32_t ends, Real *sums,
                         Real *tail) {
    Real *next = sums;
    Real sum = 0;
#pragma unroll
    for (int32_t at = 0; at < lane_entries; at++) {
        sum += products[at];
        if ((ends >> at & 1) != 0) {
            *next++ = sum;
            sum = 0;
        }
    }
    const Real before = pass_on(sum, __ballot_sync(all_lanes, ends != 0), tail);
    if (ends != 0) {
        *sums += before;
    }
}

/* Writes the `rows` that end in a warp's chunk, and returns the sum of the row that is open after
 * it. `tail` is the chunk's own. */
template <typename Real>
__device__ Real finish_rows(const operands<Real> &dense, const chunk_start &start, int32_t rows,
                            const Real *sums, const Real *tail) {
    const Real carried = start.sum_before(tail - 1);
#pragma unroll 1
    for (int32_t row = lane_index(); row < rows; row += warp_lanes) {
        dense.finish_row(start.row + row, row == 0 ? sums[row] + carried : sums[row]);
    }
    return rows == 0 ? *tail + carried : *tail;
}

/* Dynamic shared memory holds, with `Runs`, a chunk's codes for each warp; then `most_rows` sums
 * for each. `run_starts` is laid out like `row_ends`, and is read a round before the codes. */
template <typename Real, bool Runs, int32_t Group>
__global__ void __launch_bounds__(most_strip_threads, 1)
    multiply_long_strips(const long_strips<Real> a, const uint8_t *run_starts, bool mostly_wide,
                         const operands<Real> dense) {
    extern __shared__ uint4 shared_words[];
    /* For even and odd rounds: what earlier rounds left open, then each warp's tail. */
    __shared__ Real tails[2][1 + most_strip_warps];
    const int32_t warp = threadIdx.x / warp_lanes;
    auto *scratch = reinterpret_cast<chunk_codes *>(shared_words);
    Real *sums = reinterpret_cast<Real *>(scratch + (Runs ? a.warps : 0)) + warp * a.most_rows;

    int32_t index = blockIdx.x * a.rounds * a.warps + warp;
    const int32_t last = index + (a.rounds - 1) * a.warps;
    const auto starts_of = [&](int32_t chunk) {
        return Runs && chunk <= last ? lane_bits(run_starts, chunk) : 0;
    };
    uint32_t starts = starts_of(index);
    uint32_t next_starts = starts_of(index + a.warps);
    round_input<Real> input(a, index, warp, !Runs);
    if (Runs && holds_runs(starts)) {
        input.share.codes = a.store.chunks[index].codes.load();
    }
    if (threadIdx.x == 0) {
        tails[0][0] = 0;
    }
    a.carries.let_launch();
#pragma unroll 1
    for (int32_t parity = 0; index <= last; parity ^= 1, index += a.warps) {
        if (mostly_wide && index < last) {
            a.store.upper_codes[index + a.warps].prefetch_all();
        }
        Real products[lane_entries];
        const int32_t rows_before = multiply_entries<Real, Runs, Group>(
            a, index, input, starts, dense.x, scratch + warp, products);
        const uint32_t ends = input.ends;
        const chunk_start start(input.first_rows, warp);
        if (dense.reads_y && ends != 0) {
            prefetch(&dense.y[start.row + rows_before]);
        }
        if (index < last) {
            starts = next_starts;
            input = round_input<Real>(a, index + a.warps, warp, !Runs || holds_runs(starts));
            next_starts = starts_of(index + 2 * a.warps);
        }
        Real *tail = &tails[parity][1 + warp];
        sum_rows(products, ends, sums + rows_before, tail);
        const int32_t rows = __reduce_add_sync(all_lanes, __popc(ends));
        __syncthreads();
        const Real open = finish_rows(dense, start, rows, sums, tail);
        if (threadIdx.x == blockDim.x - 1) {
            tails[parity ^ 1][0] = open;
            if (index == last && a.carries.sums != nullptr) {
                a.carries.sums[blockIdx.x] = open;
            }
        }
        __syncwarp();
    }
}

template <typename Real, bool Runs, int32_t Group>
struct long_plan {
    long_strips<Real> matrix;
    const uint8_t *run_starts;

    void launch(const assay_spmv &args, cudaStream_t stream) const {
        const operands<Real> dense(args);
        const size_t warp_bytes =
            (Runs ? sizeof(chunk_codes) : 0) + matrix.most_rows * sizeof(Real);
        const bool mostly_wide = matrix.store.wide_chunks > matrix.chunks() / 2;
        multiply_long_strips<Real, Runs, Group>
            <<<matrix.strips, matrix.warps * warp_lanes, matrix.warps * warp_bytes, stream>>>(
                matrix, run_starts, mostly_wide, dense);
        matrix.carries.launch(matrix.strips, dense, stream);
    }
};

/* A warp moves the code of each of its chunk's runs to the front, and returns where runs start. */
__device__ uint32_t keep_run_codes(chunk_codes *codes) {
    const chunk_codes::packed own = {codes->words[0][lane_index()]};
    uint32_t previous = __shfl_up_sync(all_lanes, own[lane_entries - 1], 1);
    uint32_t starts = lane_index() == 0;
    for (int32_t at = 0; at < lane_entries; at++) {
        starts |= (own[at] != previous ? 1U : 0U) << at;
        previous = own[at];
    }
    char *next =
        reinterpret_cast<char *>(codes) + sum_before_lane(__popc(starts)) * sizeof(uint16_t);
    __syncwarp();
    for (int32_t at = 0; at < lane_entries; at++) {
        if ((starts >> at & 1) != 0) {
            const uint16_t code = own[at];
            memcpy(next, &code, sizeof code);
            next += sizeof code;
        }
    }
    return starts;
}

template <typename Real, bool Runs, int32_t Group>
assay_status keep_strips(assay_call *call, const long_strips<Real> matrix, void *state) {
    uint8_t *run_starts = nullptr;
    if (Runs) {
        const int64_t lanes = matrix.chunks() * warp_lanes;
        ASSAY_TRY(device_allocate(call, &run_starts, lanes));
        ASSAY_TRY(device_for_each(call, lanes, [=] __device__(int64_t lane) {
            run_starts[lane] = keep_run_codes(&matrix.store.chunks[lane / warp_lanes].codes);
        }));
    }
    int32_t allowed_bytes = 0;
    ASSAY_TRY(allow_shared_memory(call, multiply_long_strips<Real, Runs, Group>, &allowed_bytes));
    return keep_plan(state, long_plan<Real, Runs, Group>{matrix, run_starts});
}

/* The greatest of 1, 2 and 4 such that all rows are made of groups of that many consecutive
 * columns, each from a multiple of that number. */
assay_status find_group(assay_call *call, const assay_csr a, int32_t *group) {
    constexpr int32_t widest = 4;
    int32_t *found = nullptr;
    ASSAY_TRY(device_allocate_zeros(call, &found, 1));
    ASSAY_TRY(device_for_each(call, a.nnz, [=] __device__(int64_t index) {
        int32_t misfit = a.columns[index] - index;
        if (index > 0 && a.columns[index] != a.columns[index - 1] + 1) {
            misfit |= index;
        }
        if (index < a.rows) {
            misfit |= a.offsets[index + 1];
        }
        if ((misfit & (widest - 1) & ~*found) != 0) {
            atomicOr(found, misfit);
        }
    }));
    int32_t misfits = 0;
    ASSAY_TRY(device_take(call, &misfits, found));
    *group = 1 << __builtin_ctz(misfits | widest);
    return ASSAY_OK;
}

/* Keeps packed strips with the kernel that suits their columns. */
template <typename Real>
assay_status choose_kernel(assay_call *call, const assay_csr &a, const matrix_survey &survey,
                           const long_strips<Real> &matrix, void *state) {
    /* Expanding runs takes time, of which wider values leave more to spare. */
    const double most_runs = sizeof(Real) == sizeof(float) ? 0.5 : 0.7;
    if (survey.sampled_runs >= most_runs * survey.sampled_entries) {
        return keep_strips<Real, false, 1>(call, matrix, state);
    }
    int32_t group = 1;
    if (survey.empty_rows == 0) {
        ASSAY_TRY(find_group(call, a, &group));
    }
    const auto keep = group == 4   ? keep_strips<Real, true, 4>
                      : group == 2 ? keep_strips<Real, true, 2>
                                   : keep_strips<Real, true, 1>;
    return keep(call, matrix, state);
}

struct strip_shape {
    double most_scatter;
    int32_t warps;
    int32_t rounds;
};

/* Small, brief blocks stream best. But the parts of x of all an SM's blocks must fit in L1
 * together, and a block must last long enough to repay fetching its part. */
constexpr strip_shape shapes[] = {
    {1.0 / 32, 4, 6}, {1.0 / 8, 8, 3}, {3.0 / 16, 16, 4}, {1, 32, 20}};

} // namespace

template <typename Real>
assay_status long_strips_setup(assay_call *call, const assay_csr &a, const matrix_survey &survey,
                               void *state) {
    const strip_shape *shape = shapes;
    while (survey.scatter() > shape->most_scatter) {
        shape++;
    }
    /* Evens the rounds out over whole waves of blocks, with a little to spare for padding. */
    const int64_t positions = strip_positions(a, survey);
    const int64_t sms = std::max(assay_cuda_attribute(cudaDevAttrMultiProcessorCount), 1);
    const int64_t all_rounds =
        divide_up(positions + positions / 64, sms * most_strip_threads * lane_entries);
    const int64_t waves = std::max<int64_t>(divide_up(all_rounds, shape->rounds), 1);
    const int32_t rounds = divide_up(all_rounds, waves);
    long_strips<Real> matrix;
    ASSAY_TRY(pack_strips(call, a, survey, shape->warps, rounds, &matrix));
    return choose_kernel(call, a, survey, matrix, state);
}

template format_setup long_strips_setup<float>;
template format_setup long_strips_setup<double>;
