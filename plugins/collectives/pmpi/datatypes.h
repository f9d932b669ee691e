/* The predefined datatypes whose elements the library copies or reduces itself. */
#ifndef PMPI_DATATYPES_H
#define PMPI_DATATYPES_H

#include <assay/collective_args.h>
#include <mpi.h>

/* A type without gaps. */
typedef struct basic_type {
    MPI_Datatype handle;
    int32_t bytes;
    assay_type element_type; /* What it is reduced as; ASSAY_U8 if it is not. */
    bool is_ordered;         /* Minimum and maximum are also those of `element_type`. */
} basic_type;

#define INTEGER_TYPE(handle, T)          \
    {                                    \
        handle, sizeof(T),               \
            sizeof(T) == 8   ? ASSAY_I64 \
            : sizeof(T) == 4 ? ASSAY_I32 \
                             : ASSAY_U8, \
            (T)-1 < 1                    \
    }
#define COPIED_TYPE(handle, T) \
    { handle, sizeof(T), ASSAY_U8, false }

/* The most common types come first. Unsigned and complex sums use the signed and real ones. */
static const basic_type basic_types[] = {
    {MPI_DOUBLE, sizeof(double), ASSAY_F64, true},
    INTEGER_TYPE(MPI_INT, int),
    COPIED_TYPE(MPI_BYTE, char),
    {MPI_FLOAT, sizeof(float), ASSAY_F32, true},
    COPIED_TYPE(MPI_CHAR, char),
    INTEGER_TYPE(MPI_LONG, long),
    INTEGER_TYPE(MPI_LONG_LONG, long long),
    INTEGER_TYPE(MPI_INT64_T, int64_t),
    INTEGER_TYPE(MPI_INT32_T, int32_t),
    INTEGER_TYPE(MPI_UNSIGNED, unsigned),
    INTEGER_TYPE(MPI_UNSIGNED_LONG, unsigned long),
    INTEGER_TYPE(MPI_UNSIGNED_LONG_LONG, unsigned long long),
    INTEGER_TYPE(MPI_UINT64_T, uint64_t),
    INTEGER_TYPE(MPI_UINT32_T, uint32_t),
    {MPI_C_DOUBLE_COMPLEX, 2 * sizeof(double), ASSAY_F64, false},
    {MPI_C_FLOAT_COMPLEX, 2 * sizeof(float), ASSAY_F32, false},
    COPIED_TYPE(MPI_UNSIGNED_CHAR, char),
    COPIED_TYPE(MPI_SIGNED_CHAR, char),
    COPIED_TYPE(MPI_INT8_T, int8_t),
    COPIED_TYPE(MPI_UINT8_T, uint8_t),
    COPIED_TYPE(MPI_SHORT, short),
    COPIED_TYPE(MPI_UNSIGNED_SHORT, short),
    COPIED_TYPE(MPI_INT16_T, int16_t),
    COPIED_TYPE(MPI_UINT16_T, uint16_t),
    COPIED_TYPE(MPI_C_BOOL, bool),
    COPIED_TYPE(MPI_PACKED, char),
};

/* Returns NULL for any other type, including all derived types. */
static inline const basic_type *find_basic_type(MPI_Datatype handle) {
    for (size_t i = 0; i < sizeof basic_types / sizeof *basic_types; i++) {
        if (basic_types[i].handle == handle) {
            return &basic_types[i];
        }
    }
    return NULL;
}

#endif
