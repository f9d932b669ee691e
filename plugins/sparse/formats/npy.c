#include "sparse/formats/npy.h"

#include "sparse/formats/token.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_HEADER_BYTES = 4096, BUFFER_BYTES = 32 << 10, MAX_STRING_LENGTH = 64 };

/* A dtype such as '<i4'. */
typedef struct element_format {
    bool is_big_endian;
    char kind;
    size_t size;
} element_format;

static assay_status read_exactly(matrix_source *source, void *bytes, size_t count,
                                 assay_reason *reason) {
    size_t actual_count = 0;
    ASSAY_TRY(source_read_member(source, bytes, count, &actual_count, reason));
    return actual_count == count ? ASSAY_OK : assay_fail(reason, "the array is truncated");
}

/* Version 1 has a 16-bit header length, and later ones a 32-bit length. */
static assay_status read_header(matrix_source *source, char *text, assay_reason *reason) {
    static const char magic[] = "\x93NUMPY";
    enum { MAGIC_BYTES = sizeof magic - 1 };
    char preamble[MAGIC_BYTES + 2];
    uint32_t length = 0;
    ASSAY_TRY(read_exactly(source, preamble, sizeof preamble, reason));
    if (memcmp(preamble, magic, MAGIC_BYTES) != 0) {
        return assay_fail(reason, "the array lacks NumPy's magic number");
    }
    ASSAY_TRY(read_exactly(source, &length, preamble[MAGIC_BYTES] == 1 ? 2 : 4, reason));
    length = le32toh(length);
    if (length >= MAX_HEADER_BYTES) {
        return assay_fail(reason, "the header has %u bytes, over the limit of %d", length,
                          MAX_HEADER_BYTES - 1);
    }
    text[length] = '\0';
    return read_exactly(source, text, length, reason);
}

/* Returns the text of the value for the quoted `key`, or an empty string. */
static const char *find_value(const char *header, const char *key) {
    const char *cursor = strstr(header, key);
    cursor = cursor ? cursor + strlen(key) : "";
    return cursor + strspn(cursor, ": ");
}

static assay_status parse_shape(assay_problem *problem, const char *cursor, npy_array *array) {
    double count = 1;
    const bool is_tuple = *cursor == '(';
    for (cursor += is_tuple; is_digit(*cursor) && array->dimension_count < MAX_DIMENSIONS;) {
        char *end = NULL;
        const int64_t extent = strtoll(cursor, &end, 10);
        ASSAY_TRY(require_index(problem, (double)extent, "elements"));
        array->shape[array->dimension_count++] = extent;
        count *= (double)extent;
        cursor = end + strspn(end, "L, "); /* Python 2 writes long integers with an L. */
    }
    if (!is_tuple || *cursor != ')') {
        return assay_fail(problem->reason, "the header has no shape of at most %d dimensions",
                          MAX_DIMENSIONS);
    }
    ASSAY_TRY(require_index(problem, count, "elements"));
    array->count = (int64_t)count;
    return ASSAY_OK;
}

/* A string becomes an array of characters. */
static assay_status parse_dtype(const char *text, assay_type type, element_format *format,
                                npy_array *array, assay_reason *reason) {
    if (text[0] != '\'' || !text[1] || !text[2]) {
        return assay_fail(reason, "the header has no simple dtype");
    }
    *format = (element_format){text[1] == '>', text[2], strtoul(text + 3, NULL, 10)};
    const size_t size = format->size;
    if (type == ASSAY_U8 && strchr("SU", format->kind) && array->count == 1 &&
        size <= MAX_STRING_LENGTH) {
        array->count = (int64_t)size;
        format->size = format->kind == 'U' ? sizeof(uint32_t) : 1;
        return ASSAY_OK;
    }
    if (type == ASSAY_F64 &&
        (format->kind == 'c' || (format->kind == 'f' && size > sizeof(double)))) {
        return assay_skip(reason, "%s matrices are not supported",
                          format->kind == 'c' ? "complex" : "extended-precision");
    }
    const char *kinds = type == ASSAY_I32 ? "iu" : size == 1 ? "iub" : "iuf";
    if (type != ASSAY_U8 && strchr(kinds, format->kind) && size <= sizeof(uint64_t) &&
        __builtin_popcountl(size) == 1) {
        return ASSAY_OK;
    }
    return assay_fail(reason, "unexpected dtype '%s'",
                      format_text(text + 1, strchrnul(text + 1, '\'')).text);
}

static inline double decode_element(element_format format, const char *bytes) {
    const uint32_t unused_bits = 64 - 8 * (uint32_t)format.size;
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    /* Aligned to the top, so that a shift extends the sign. */
    word = format.is_big_endian ? be64toh(word) : le64toh(word) << unused_bits;
    if (format.kind == 'i') {
        return (double)((int64_t)word >> unused_bits);
    }
    word >>= unused_bits;
    if (format.kind != 'f') {
        return (double)word;
    }
    if (format.size < sizeof(double)) {
        return format.size == sizeof(float) ? assay_bits_to_float((uint32_t)word)
                                            : assay_f16_to_float((uint16_t)word);
    }
    double value = 0;
    memcpy(&value, &word, sizeof value);
    return value;
}

static assay_status read_elements(matrix_source *source, element_format format, assay_type type,
                                  npy_array *array, assay_reason *reason) {
    char buffer[BUFFER_BYTES + sizeof(uint64_t)] = {0};
    const int64_t capacity = BUFFER_BYTES / (int64_t)format.size;
    const double limit = type == ASSAY_F64 ? HUGE_VAL : INT32_MAX;
    for (int64_t first = 0; first < array->count; first += capacity) {
        const int64_t count = array->count - first < capacity ? array->count - first : capacity;
        ASSAY_TRY(read_exactly(source, buffer, format.size * count, reason));
        for (int64_t i = 0; i < count; i++) {
            const double value = decode_element(format, buffer + format.size * i);
            if (!(fabs(value) < limit)) {
                return assay_skip(
                    reason, "element %lld is %.0f, which %s", (long long)(first + i), value,
                    type == ASSAY_F64 ? "is not finite, so no result could be verified"
                                      : "exceeds 32-bit indices");
            }
            assay_store(type, array->elements, first + i, value);
        }
    }
    size_t excess_count = 0; /* Reading to the end verifies the checksum. */
    ASSAY_TRY(source_read_member(source, buffer, 1, &excess_count, reason));
    return excess_count == 0 ? ASSAY_OK : assay_fail(reason, "the array is longer than its shape");
}

assay_status read_npy(assay_problem *problem, matrix_source *source, assay_type type,
                      npy_array *array) {
    char header[MAX_HEADER_BYTES];
    element_format format = {0};
    ASSAY_TRY(read_header(source, header, problem->reason));
    array->is_column_major = *find_value(header, "'fortran_order'") == 'T';
    ASSAY_TRY(parse_shape(problem, find_value(header, "'shape'"), array));
    ASSAY_TRY(parse_dtype(find_value(header, "'descr'"), type, &format, array, problem->reason));
    ASSAY_TRY(require_large_buffer(problem, &array->elements,
                                   (double)(array->count + 1) * (double)assay_type_size(type)));
    assay_store(type, array->elements, array->count, 0);
    return read_elements(source, format, type, array, problem->reason);
}
