/* Stencils on grids of one, two and three dimensions, numbered with x fastest. */
#include "sparse/matrix/generators.h"
#include "sparse/matrix/partition.h"

#include <math.h>

typedef struct grid {
    int32_t side;
    int32_t unknowns;
} grid;

/* The range of coordinate `coordinate` and its neighbours. */
static range get_neighbourhood(int32_t coordinate, int32_t side) {
    return (range){coordinate > 0 ? coordinate - 1 : 0,
                   coordinate + 1 < side ? coordinate + 2 : side};
}

static int32_t get_range_size(range interval) {
    return interval.end - interval.first;
}

/* Writes `count` consecutive column indices and returns the end of the output. */
static int32_t *write_run(int32_t *columns, int32_t first, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        columns[i] = first + i;
    }
    return columns + count;
}

static int32_t get_chain_row_length(const void *context, int32_t row) {
    return get_range_size(get_neighbourhood(row, ((const grid *)context)->side));
}

static bool write_chain_row(const void *context, int32_t row, int32_t length, int32_t *columns) {
    write_run(columns, get_neighbourhood(row, ((const grid *)context)->side).first, length);
    return true;
}

static int32_t get_stencil2d_row_length(const void *context, int32_t row) {
    const int32_t side = ((const grid *)context)->side;
    return get_range_size(get_neighbourhood(row % side, side)) +
           get_range_size(get_neighbourhood(row / side, side)) - 1;
}

static bool write_stencil2d_row(const void *context, int32_t row, int32_t length,
                                int32_t *columns) {
    const int32_t side = ((const grid *)context)->side;
    const int32_t y = row / side;
    const range xs = get_neighbourhood(row % side, side);
    const int32_t *end = columns + length;
    columns = write_run(columns, row - side, y > 0);
    columns = write_run(columns, y * side + xs.first, get_range_size(xs));
    if (columns < end) {
        *columns = row + side;
    }
    return true;
}

typedef struct box {
    range x, y, z;
} box;

static box get_neighbour_box(const grid *cube, int32_t row) {
    const int32_t side = cube->side;
    const int32_t node = row / cube->unknowns;
    return (box){get_neighbourhood(node % side, side), get_neighbourhood(node / side % side, side),
                 get_neighbourhood(node / side / side, side)};
}

static int32_t get_stencil3d_row_length(const void *context, int32_t row) {
    const grid *cube = context;
    const box neighbours = get_neighbour_box(cube, row);
    return get_range_size(neighbours.x) * get_range_size(neighbours.y) *
           get_range_size(neighbours.z) * cube->unknowns;
}

static bool write_stencil3d_row(const void *context, int32_t row, int32_t length,
                                int32_t *columns) {
    (void)length;
    const grid *cube = context;
    const box neighbours = get_neighbour_box(cube, row);
    for (int32_t z = neighbours.z.first; z < neighbours.z.end; z++) {
        for (int32_t y = neighbours.y.first; y < neighbours.y.end; y++) {
            const int32_t node = (z * cube->side + y) * cube->side + neighbours.x.first;
            columns = write_run(columns, node * cube->unknowns,
                                get_range_size(neighbours.x) * cube->unknowns);
        }
    }
    return true;
}

static assay_status build_grid(assay_problem *problem, row_source source, double side,
                               double unknowns, matrix *result) {
    ASSAY_TRY(require_shape(problem, source.rows, source.rows, source.entries));
    const grid shape = {(int32_t)side, (int32_t)unknowns};
    source.cols = source.rows;
    source.context = &shape;
    return matrix_build(problem, &source, result);
}

assay_status generate_chain(assay_problem *problem, const double *arguments, matrix *result) {
    const double n = arguments[0];
    const row_source source = {
        .rows = n, .entries = 3 * n - 2, .length = get_chain_row_length, .write = write_chain_row};
    return build_grid(problem, source, n, 1, result);
}

assay_status generate_stencil2d(assay_problem *problem, const double *arguments, matrix *result) {
    const double n = arguments[0];
    const row_source source = {.rows = n * n,
                               .entries = (5 * n - 4) * n,
                               .length = get_stencil2d_row_length,
                               .write = write_stencil2d_row};
    return build_grid(problem, source, n, 1, result);
}

assay_status generate_stencil3d(assay_problem *problem, const double *arguments, matrix *result) {
    const double n = arguments[0];
    const double unknowns = arguments[1];
    const row_source source = {.rows = n * n * n * unknowns,
                               .entries = pow(3 * n - 2, 3) * unknowns * unknowns,
                               .length = get_stencil3d_row_length,
                               .write = write_stencil3d_row};
    return build_grid(problem, source, n, unknowns, result);
}
