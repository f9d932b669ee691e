#include "measure/host_comparison.h"

#include <math.h>

enum { CHUNK_ELEMENTS = 1 << 14, MAX_SERIAL_ELEMENTS = 4 * CHUNK_ELEMENTS };

static element_mismatches compare_chunk(const assay_comparison *comparison, int64_t begin,
                                        int64_t end) {
    const element_type *type = get_element_type(comparison->type);
    const char *expected = comparison->expected;
    const char *actual = comparison->actual;
    const size_t size = type->size;
    element_mismatches mismatches = {0};
    if (memcmp(expected + begin * size, actual + begin * size, (end - begin) * size) == 0) {
        return mismatches;
    }
    if (comparison->by_value) {
        return type->compare_values(comparison, begin, end);
    }
    for (int64_t i = begin; i < end; i++) {
        if (memcmp(expected + i * size, actual + i * size, size) != 0) {
            record_mismatch(&mismatches, i);
        }
    }
    return mismatches;
}

element_mismatches compare_on_host(const assay_comparison *comparison) {
    const int64_t count = comparison->count;
    if (count <= MAX_SERIAL_ELEMENTS) {
        return compare_chunk(comparison, 0, count);
    }
    int64_t mismatch_count = 0;
    int64_t first_index = count;
    double worst_ratio = 0;
#pragma omp parallel for schedule(static) reduction(+ : mismatch_count) \
    reduction(min : first_index) reduction(max : worst_ratio)
    for (int64_t begin = 0; begin < count; begin += CHUNK_ELEMENTS) {
        const element_mismatches chunk = compare_chunk(
            comparison, begin, count - begin < CHUNK_ELEMENTS ? count : begin + CHUNK_ELEMENTS);
        mismatch_count += chunk.count;
        if (chunk.count > 0 && chunk.first_index < first_index) {
            first_index = chunk.first_index;
        }
        worst_ratio = fmax(worst_ratio, chunk.worst_error_ratio);
    }
    return (element_mismatches){mismatch_count, first_index, worst_ratio};
}

/* A NaN is printed without its sign. */
static double load_printable(assay_type type, const void *values, int64_t index) {
    const double value = assay_load(type, values, index);
    return isnan(value) ? NAN : value;
}

assay_reason describe_mismatches(const char *name, const assay_comparison *comparison,
                                 element_mismatches mismatches) {
    const assay_type type = comparison->type;
    const int32_t digits = get_element_type(type)->decimal_digits;
    const int64_t index = mismatches.first_index;
    char tolerance[40] = "";
    if (comparison->bounds && assay_load(type, comparison->bounds, index) != 0) {
        snprintf(tolerance, sizeof tolerance, " +/- %.2g",
                 assay_load(type, comparison->bounds, index));
    }
    assay_reason description;
    assay_explain(&description, ASSAY_OK,
                  "%s[%lld]: expected %.*g%s, got %.*g (%lld of %lld elements differ)", name,
                  (long long)index, digits, load_printable(type, comparison->expected, index),
                  tolerance, digits, load_printable(type, comparison->actual, index),
                  (long long)mismatches.count, (long long)comparison->count);
    return description;
}
