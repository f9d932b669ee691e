/* Index arrays and the transpose of a CSR matrix, built on the device. */
#include "sparse/cuda/common/setup.cuh"

assay_status device_read(assay_call *call, void *host, const void *device, size_t bytes) {
    const cudaStream_t stream = assay_stream(call);
    ASSAY_TRY_CUDA(call, cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, stream));
    ASSAY_TRY_CUDA(call, cudaStreamSynchronize(stream));
    return ASSAY_OK;
}

assay_status device_sequence(assay_call *call, int32_t *items, int32_t count) {
    return device_for_each(call, count, [=] __device__(int64_t index) { items[index] = index; });
}

assay_status device_entry_rows(assay_call *call, const assay_csr *matrix, int32_t *rows) {
    const assay_csr a = *matrix;
    return device_for_each(call, a.nnz, [=] __device__(int64_t entry) {
        rows[entry] = group_of(a.offsets, a.rows, entry);
    });
}

assay_status device_group_offsets(assay_call *call, const int32_t *keys, int32_t count,
                                  int32_t groups, int32_t *offsets) {
    return device_for_each(call, int64_t{groups} + 1, [=] __device__(int64_t group) {
        offsets[group] = first_at_least(keys, count, group);
    });
}

/* Writes the row and the value of each entry, in the given order. Values move as plain words. */
template <typename Word>
static assay_status gather_entries(assay_call *call, const assay_csr *matrix, const int32_t *order,
                                   int32_t *rows, void *values) {
    const assay_csr a = *matrix;
    return device_for_each(call, a.nnz, [=] __device__(int64_t index) {
        const int32_t entry = order[index];
        rows[index] = group_of(a.offsets, a.rows, int64_t{entry});
        static_cast<Word *>(values)[index] = static_cast<const Word *>(a.values)[entry];
    });
}

/* A stable sort of the entries by column leaves each column's rows ascending. */
assay_status device_transpose(assay_call *call, assay_type type, const assay_csr *matrix,
                              assay_csr *transposed) {
    const assay_csr a = *matrix;
    int32_t *offsets = nullptr;
    int32_t *columns = nullptr;
    int32_t *order = nullptr;
    char *values = nullptr;
    ASSAY_TRY(device_allocate(call, &offsets, int64_t{a.cols} + 1));
    ASSAY_TRY(device_allocate(call, &columns, a.nnz));
    ASSAY_TRY(device_allocate(call, &order, a.nnz));
    ASSAY_TRY(device_for_each(call, a.nnz, [=] __device__(int64_t entry) {
        columns[entry] = a.columns[entry];
        order[entry] = entry;
    }));
    ASSAY_TRY(device_sort_pairs(call, columns, order, a.nnz, 0, bits_for(a.cols - 1)));
    ASSAY_TRY(device_group_offsets(call, columns, a.nnz, a.cols, offsets));
    ASSAY_TRY(device_allocate(call, &values, a.nnz * assay_type_size(type)));
    const auto gather = type == ASSAY_F32 ? gather_entries<uint32_t> : gather_entries<uint64_t>;
    ASSAY_TRY(gather(call, &a, order, columns, values));
    assay_release(call, order);
    *transposed = {a.cols, a.rows, a.nnz, offsets, columns, values};
    return ASSAY_OK;
}

void device_release_csr(assay_call *call, const assay_csr *matrix) {
    assay_release(call, matrix->offsets);
    assay_release(call, matrix->columns);
    assay_release(call, matrix->values);
}
