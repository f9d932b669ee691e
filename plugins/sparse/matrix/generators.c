#include "sparse/matrix/generators.h"

#include <math.h>

#define COUNT(identifier, text) ASSAY_PARAMETER(.name = identifier, .summary = text, .minimum = 1)
#define ROWS COUNT("rows", "Rows")
#define SIDE COUNT("n", "Nodes along a side")
#define PER_ROW COUNT("per_row", "Mean entries in a row")
#define COLS                                                                        \
    ASSAY_PARAMETER(.name = "cols", .summary = "Columns; as many as rows if unset", \
                    .flags = ASSAY_OPTIONAL, .minimum = 1)

static const assay_parameter square_grid[] = {SIDE, ASSAY_END};
static const assay_parameter cubic_grid[] = {
    SIDE,
    ASSAY_PARAMETER(.name = "dof", .summary = "Unknowns at a node", .preset = "1", .minimum = 1),
    ASSAY_END};
static const assay_parameter band[] = {
    ROWS, PER_ROW, ASSAY_PARAMETER(.name = "band", .summary = "Maximum distance from the diagonal"),
    ASSAY_END};
static const assay_parameter scatter[] = {ROWS, PER_ROW, COLS, ASSAY_END};
static const assay_parameter graph[] = {
    ASSAY_PARAMETER(.name = "scale", .summary = "The graph has 2^scale vertices", .maximum = 62),
    COUNT("degree", "Edges drawn for each vertex"), ASSAY_END};
static const assay_parameter square[] = {ROWS, ASSAY_END};
static const assay_parameter rectangle[] = {ROWS, COLS, ASSAY_END};

/* Name, arguments, summary. */
#define GENERATORS(ROW)                                                                        \
    ROW(stencil2d, square_grid, "5 points on an n x n grid")                                   \
    ROW(stencil3d, cubic_grid, "27 points on an n x n x n grid, unknowns fully coupled")       \
    ROW(banded, band, "The diagonal and random columns near it; 1..2*per_row-1 in a row")      \
    ROW(uniform, scatter, "The diagonal and random columns anywhere; 1..2*per_row-1 in a row") \
    ROW(rmat, graph, "An R-MAT graph (.57 .19 .19 .05), labels scrambled, and the diagonal")   \
    ROW(chain, square, "Tridiagonal: each unknown of a solve depends on the previous one")     \
    ROW(spike, square, "The diagonal and one full row, which holds half of all entries")       \
    ROW(patchy, scatter, "Like uniform, with empty rows and columns and explicit zeros")       \
    ROW(full, rectangle, "Every entry")                                                        \
    ROW(empty, rectangle, "No entries")

#define DESCRIPTOR(identifier, table, text) \
    ASSAY_GENERATOR(.name = #identifier, .summary = text, .arguments = table),
#define FUNCTION(identifier, table, text) generate_##identifier,

const assay_generator matrix_generators[] = {GENERATORS(DESCRIPTOR) ASSAY_END};

assay_status matrix_generate(assay_problem *problem, int32_t choice, const double *arguments,
                             matrix *result) {
    static generator *const functions[] = {GENERATORS(FUNCTION)};
    return functions[choice](problem, arguments, result);
}

double get_column_count(double cols, double rows) {
    return isnan(cols) ? rows : cols;
}
