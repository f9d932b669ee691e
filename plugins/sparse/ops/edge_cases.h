/* The edge cases of `assay check`, as config text. With beta = 0 the harness fills the output with
 * NaN, so every product also checks that it is not read. */
#ifndef SPARSE_OPS_EDGE_CASES_H
#define SPARSE_OPS_EDGE_CASES_H

#define BOTH_TYPES "dtype = f32, f64\n"
#define NARROW_TYPES "dtype = f16, bf16\n"
#define ALL_TYPES "dtype = f16, bf16, f32, f64\n"
#define BOTH_TRANSPOSES "transpose = false, true\n"
#define BOTH_LAYOUTS "layout = row, column\n"
#define BOTH_TRIANGLES "triangle = lower, upper\n"

/* clang-format off */

/* No entries; one; one row; one column; empty rows and columns with explicit zeros; one row with
 * half of all entries; a rectangle. All are small enough to be dense. */
#define EDGE_SHAPES \
    "matrix = empty(rows=37, cols=5), full(rows=1), full(rows=1, cols=5003), " \
        "full(rows=5003, cols=1), patchy(rows=1201, per_row=5, cols=333), spike(rows=777), " \
        "uniform(rows=259, per_row=40, cols=1030)\n"

/* A few hundred thousand entries each: enough for many blocks and for formats that need size. */
#define LARGER_SHAPES \
    "matrix = stencil2d(n=203), stencil3d(n=13, dof=3), " \
        "banded(rows=20011, per_row=12, band=300), uniform(rows=70001, per_row=3), " \
        "rmat(scale=14, degree=16), spike(rows=150001), patchy(rows=100003, per_row=4)\n"

#define SPMV_CHECKS \
    "[shapes]\n" EDGE_SHAPES BOTH_TYPES BOTH_TRANSPOSES \
    "[larger]\n" LARGER_SHAPES BOTH_TYPES BOTH_TRANSPOSES \
    "[scalars]\nmatrix = empty(rows=9), stencil2d(n=33), " \
        "patchy(rows=1201, per_row=5, cols=333), spike(rows=20001)\n" \
        "alpha = -0.3\nbeta = 0, 1.7\n" BOTH_TYPES BOTH_TRANSPOSES \
    "[zero and one]\nmatrix = rmat(scale=10, degree=8)\nalpha = 0, 1\nbeta = 0, 1\n" \
    "[millions]\nmatrix = banded(rows=200003, per_row=12, band=300), " \
        "full(rows=3, cols=800001), patchy(rows=700001, per_row=4)\nbeta = 0.5\n" BOTH_TYPES \
    "[blocks]\nmatrix = stencil3d(n=5, dof=4), stencil3d(n=4, dof=6), " \
        "full(rows=2, cols=70000)\n" BOTH_TYPES \
    "[repeated]\nmatrix = uniform(rows=101, per_row=7, cols=67)\nmin_nnz = 1e5\n"

#define SPMM_CHECKS \
    "[shapes]\n" EDGE_SHAPES "k = 3\n" BOTH_LAYOUTS BOTH_TRANSPOSES \
    "[widths]\nmatrix = rmat(scale=9, degree=8), stencil3d(n=5, dof=3)\n" \
        "k = 1, 2, 3, 6, 7, 8, 10, 12, 19, 22, 33, 61, 128\n" BOTH_TYPES BOTH_LAYOUTS \
    "[larger]\n" LARGER_SHAPES "k = 4\n" BOTH_TYPES \
    "[wide]\nmatrix = stencil3d(n=17), spike(rows=5001)\nk = 32\n" BOTH_TYPES BOTH_LAYOUTS \
    "[scalars]\nmatrix = patchy(rows=1201, per_row=5, cols=333), spike(rows=5001)\n" \
        "k = 8\nalpha = -0.3\nbeta = 1.7\n" BOTH_TYPES BOTH_LAYOUTS BOTH_TRANSPOSES \
    "[scattered columns]\nmatrix = uniform(rows=70001, per_row=4)\n" \
        "k = 3, 35\nlayout = column\nbeta = 0.5\n" BOTH_TYPES \
    "[long rows]\nmatrix = uniform(rows=1501, per_row=280)\nk = 7, 33\nbeta = 0.5\n" BOTH_TYPES \
    "[wide groups]\nmatrix = uniform(rows=1501, per_row=280)\nk = 50, 61, 71, 98, 101\n" \
        "dtype = f32\nbeta = 0.5\n" \
    "[zero and one]\nmatrix = stencil2d(n=19)\nk = 130\nalpha = 0, 1\nbeta = 0, 1\n" \
    "[16-bit shapes]\n" EDGE_SHAPES "k = 3\n" NARROW_TYPES BOTH_TRANSPOSES \
    "[16-bit widths]\nmatrix = rmat(scale=8, degree=8), stencil3d(n=4, dof=4)\n" \
        "k = 1, 8, 33, 64, 136\n" NARROW_TYPES BOTH_LAYOUTS \
    "[16-bit scalars]\nmatrix = patchy(rows=1201, per_row=5, cols=333), spike(rows=20001)\n" \
        "k = 8\nalpha = -0.3\nbeta = 1.7\n" NARROW_TYPES

#define SDDMM_CHECKS \
    "[shapes]\n" EDGE_SHAPES "k = 3\n" ALL_TYPES \
    "[widths]\nmatrix = rmat(scale=8, degree=8), stencil3d(n=3, dof=4)\n" \
        "k = 1, 2, 8, 19, 32, 128, 130\n" ALL_TYPES \
    "[larger]\n" LARGER_SHAPES "k = 4\ndtype = f32\n" \
    "[long sums]\nmatrix = full(rows=3, cols=2)\nk = 70001\n" ALL_TYPES

/* The last has a row that exceeds any hash table in shared memory. */
#define SPGEMM_CHECKS \
    "[shapes]\nmatrix = empty(rows=37, cols=5), empty(rows=9), full(rows=1), " \
        "full(rows=1, cols=5003), full(rows=203, cols=1), full(rows=67), " \
        "patchy(rows=1201, per_row=5), patchy(rows=601, per_row=5, cols=333), spike(rows=777), " \
        "uniform(rows=129, per_row=40, cols=1030)\n" BOTH_TYPES \
    "[long sums]\nmatrix = full(rows=2, cols=70001)\n" BOTH_TYPES \
    "[larger]\nmatrix = stencil2d(n=103), stencil3d(n=5, dof=3), " \
        "banded(rows=3011, per_row=12, band=300), uniform(rows=20001, per_row=3), " \
        "rmat(scale=10, degree=4), spike(rows=70001)\n"

#define SPSV_CHECKS \
    "[shapes]\nmatrix = full(rows=1), empty(rows=1000), chain(rows=3001), full(rows=150), " \
        "patchy(rows=1201, per_row=5), spike(rows=5001)\n" BOTH_TRIANGLES BOTH_TRANSPOSES \
    "[larger]\n" LARGER_SHAPES BOTH_TYPES \
    "[scalars]\nmatrix = stencil2d(n=33), rmat(scale=11, degree=8)\n" \
        "alpha = -0.3\n" BOTH_TYPES BOTH_TRIANGLES BOTH_TRANSPOSES \
    "[long rows]\nmatrix = full(rows=1201)\n" BOTH_TRIANGLES BOTH_TRANSPOSES \
    "[zero]\nmatrix = stencil2d(n=9)\nalpha = 0\n" \
    "[nans]\nmatrix = chain(rows=2000), stencil2d(n=50), uniform(rows=20000, per_row=4)\n" \
        "nans = 3\n" BOTH_TYPES BOTH_TRIANGLES

#define VECTOR_CHECKS \
    "[small]\nsize = 1, 33, 1000, 9001, 40001\ndensity = 0, 0.01, 0.3, 1\n" BOTH_TYPES \
    "[larger]\nsize = 1000003\ndensity = 0.25, 0.6\n" BOTH_TYPES \
    "[scattered]\nsize = 4000037\ndensity = 0.06\n" BOTH_TYPES

#define DENSE_CHECKS(more) \
    "[shapes]\n" EDGE_SHAPES BOTH_TYPES BOTH_LAYOUTS more \
    "[larger]\nmatrix = uniform(rows=1024, per_row=20), full(rows=515, cols=389), " \
        "uniform(rows=3, per_row=999, cols=100003)\n" BOTH_TYPES BOTH_LAYOUTS more

#define CSR2DENSE_CHECKS DENSE_CHECKS("") \
    "[mostly zeros]\nmatrix = banded(rows=2601, per_row=20, band=30), " \
        "uniform(rows=2601, per_row=20), uniform(rows=2601, per_row=2)\nlayout = column\n" BOTH_TYPES

#define CSR2COO_CHECKS \
    "[shapes]\n" EDGE_SHAPES \
    "[larger]\n" LARGER_SHAPES \
    "[empty rows]\nmatrix = empty(rows=100000), full(rows=2, cols=300001), " \
        "patchy(rows=600001, per_row=1), patchy(rows=3001, per_row=400)\n"

#define CSR2CSC_CHECKS \
    "[shapes]\n" EDGE_SHAPES BOTH_TYPES \
    "[larger]\n" LARGER_SHAPES \
    "[thin]\nmatrix = full(rows=150001, cols=2), uniform(rows=3, per_row=999, cols=300007)\n" \
        "dtype = f32\n"

/* clang-format on */

#endif
