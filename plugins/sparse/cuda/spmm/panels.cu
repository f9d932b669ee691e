/* One thread merges one panel, once to count its columns and once to write them. */
#include "panels.cuh"
#include "sparse/cuda/common/setup.cuh"

static assay_status count_columns(assay_call *call, const Panels panels, int32_t *offsets) {
    const int64_t items = int64_t{panels.count} + 1;
    ASSAY_TRY(device_for_each(call, items, [=] __device__(int64_t panel) {
        int32_t count = 0;
        merge_rows(panels.matrix, panel * panels.rows, panels.rows,
                   [&](int32_t, const int32_t *) { count++; });
        offsets[panel] = count;
    }));
    return device_exclusive_scan(call, offsets, items);
}

static assay_status write_columns(assay_call *call, const Panels panels, int32_t *columns,
                                  int32_t *sources) {
    return device_for_each(call, panels.count, [=] __device__(int64_t panel) {
        int64_t entry = panels.offsets[panel];
        merge_rows(panels.matrix, panel * panels.rows, panels.rows,
                   [&](int32_t column, const int32_t *found) {
                       columns[entry] = column;
#pragma unroll
                       for (int32_t row = 0; row < MOST_PANEL_ROWS; row++) {
                           if (row < panels.rows) {
                               sources[entry * panels.rows + row] = found[row];
                           }
                       }
                       entry++;
                   });
    });
}

assay_status merge_panels(assay_call *call, const assay_csr &matrix, int32_t rows, Panels &panels) {
    panels = {.matrix = matrix,
              .rows = rows,
              .count = static_cast<int32_t>(divide_up(matrix.rows, rows)),
              .offsets = matrix.offsets,
              .columns = matrix.columns};
    if (rows == 1) {
        return ASSAY_OK;
    }
    int32_t *offsets = nullptr;
    int32_t *columns = nullptr;
    int32_t entries = 0;
    ASSAY_TRY(device_allocate(call, &offsets, int64_t{panels.count} + 1));
    ASSAY_TRY(count_columns(call, panels, offsets));
    ASSAY_TRY(device_read(call, &entries, offsets + panels.count, sizeof entries));
    ASSAY_TRY(device_allocate(call, &columns, int64_t{entries} * (1 + rows)));
    panels.offsets = offsets;
    panels.columns = columns;
    panels.sources = columns + entries;
    return write_columns(call, panels, columns, columns + entries);
}

void release_panels(assay_call *call, const Panels &panels) {
    if (panels.rows > 1) {
        assay_release(call, panels.offsets);
        assay_release(call, panels.columns);
    }
}
