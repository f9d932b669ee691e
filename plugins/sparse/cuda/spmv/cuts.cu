/* Finds where strips start: between rows if that needs little padding, or else anywhere. */
#include "sparse/cuda/spmv/cuts.cuh"
#include "sparse/cuda/spmv/lanes.cuh"

namespace {

/* Streaming this much padding takes about as long as the launch that adds carries. */
constexpr int64_t most_padding = 600000;

/* One warp fills about this many strips in turn. More take longer to set up; fewer leave more
 * strips half full. */
constexpr int64_t group_strips = 256;

assay_status find_positions(assay_call *call, const assay_csr a, const int32_t **found) {
    int32_t *starts = nullptr;
    ASSAY_TRY(device_allocate(call, &starts, int64_t{a.rows} + 1));
    ASSAY_TRY(device_for_each(call, int64_t{a.rows} + 1, [=] __device__(int64_t row) {
        starts[row] = row < a.rows ? max(a.offsets[row + 1] - a.offsets[row], 1) : 0;
    }));
    *found = starts;
    return device_exclusive_scan(call, starts, int64_t{a.rows} + 1);
}

/* A warp finds how many of `count` rows fit into `capacity`, looking at 32 places in each step. */
__device__ int32_t rows_that_fit(const int32_t *starts, int32_t count, int32_t capacity) {
    int32_t fit = 0;
    for (int32_t left = min(count, capacity); left > 0;) {
        const int32_t step = divide_up(left, warp_lanes);
        const int32_t more = (lane_index() + 1) * step;
        const bool fits = more <= left && starts[fit + more] - starts[0] <= capacity;
        const int32_t gained = __popc(__ballot_sync(all_lanes, fits)) * step;
        fit += gained;
        left = min(left - gained, step - 1);
    }
    return fit;
}

/* A warp puts as many whole rows of a group as will fit into each strip, and counts the strips. It
 * writes where each ends, unless `ends` is null. */
__device__ int32_t fill_group(const row_positions &rows, int64_t group, int32_t capacity,
                              int32_t *ends) {
    const int32_t end = rows.row_at((group + 1) * group_strips * capacity);
    int32_t strips = 0;
    for (int32_t row = rows.row_at(group * group_strips * capacity); row < end; strips++) {
        row += rows_that_fit(rows.starts + row, end - row, capacity);
        if (ends != nullptr) {
            ends[strips] = rows.starts[row];
        }
    }
    return strips;
}

/* Leaves `cuts` as it is if the padding would be too much. */
assay_status cut_between_rows(assay_call *call, int64_t positions, int32_t capacity,
                              strip_cuts *cuts) {
    const row_positions rows = cuts->rows;
    const int64_t groups = divide_up(positions, group_strips * capacity);
    int32_t *firsts = nullptr;
    ASSAY_TRY(device_allocate(call, &firsts, groups + 1));
    ASSAY_TRY(device_for_each(call, (groups + 1) * warp_lanes, [=] __device__(int64_t thread) {
        firsts[thread / warp_lanes] = fill_group(rows, thread / warp_lanes, capacity, nullptr);
    }));
    ASSAY_TRY(device_exclusive_scan(call, firsts, groups + 1));
    int32_t strips = 0;
    ASSAY_TRY(device_read(call, &strips, firsts + groups, sizeof strips));
    if (int64_t{strips} * capacity - positions <= most_padding) {
        int32_t *starts = nullptr;
        ASSAY_TRY(device_allocate_zeros(call, &starts, strips + 1));
        ASSAY_TRY(device_for_each(call, groups * warp_lanes, [=] __device__(int64_t thread) {
            const int64_t group = thread / warp_lanes;
            fill_group(rows, group, capacity, starts + firsts[group] + 1);
        }));
        *cuts = {rows, starts, strips, true};
    }
    assay_release(call, firsts);
    return ASSAY_OK;
}

assay_status cut_anywhere(assay_call *call, int64_t positions, int32_t capacity, strip_cuts *cuts) {
    cuts->strips = divide_up(positions, capacity);
    ASSAY_TRY(device_allocate(call, &cuts->starts, cuts->strips + 1));
    int32_t *starts = cuts->starts;
    return device_for_each(call, cuts->strips + 1, [=] __device__(int64_t strip) {
        starts[strip] = min(strip * capacity, positions);
    });
}

} // namespace

assay_status cut_strips(assay_call *call, const assay_csr &a, const matrix_survey &survey,
                        int32_t capacity, strip_cuts *cuts) {
    const int64_t positions = strip_positions(a, survey);
    if (positions > INT32_MAX) {
        return assay_skip(call->reason, "strips hold fewer than 2^31 entries and empty rows");
    }
    *cuts = {.rows = {a.offsets, a.rows}};
    if (survey.empty_rows > 0) {
        ASSAY_TRY(find_positions(call, a, &cuts->rows.starts));
    }
    if (survey.longest_row <= capacity) {
        ASSAY_TRY(cut_between_rows(call, positions, capacity, cuts));
    }
    return cuts->whole_rows ? ASSAY_OK : cut_anywhere(call, positions, capacity, cuts);
}

void release_cuts(assay_call *call, const assay_csr &a, const strip_cuts &cuts) {
    assay_release(call, cuts.starts);
    if (cuts.rows.starts != a.offsets) {
        assay_release(call, cuts.rows.starts);
    }
}
