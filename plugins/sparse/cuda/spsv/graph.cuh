/* The dependency graph of a triangular system, which only `setup` needs.
 *
 * A node is one unknown with no more sources than one warp holds, all of them earlier nodes. A
 * short row is one node. A longer row is a tree: its entries, followed by its own partial sums, are
 * cut into nodes, and the last of these is the row's unknown. */
#ifndef SPARSE_CUDA_SPSV_GRAPH_CUH
#define SPARSE_CUDA_SPSV_GRAPH_CUH

#include "sparse/cuda/spsv/plan.cuh"

/* Reads either triangle as a lower one: an upper triangle is read from its end backwards. */
struct Triangle {
    assay_csr a;
    bool lower;

    /* Turns a row or column of `a` into its place in the order of solving, and back. */
    __device__ int32_t turn(int32_t index) const {
        return lower ? index : a.rows - 1 - index;
    }
    /* The entries off the diagonal in the rows before `row`. */
    __device__ int32_t before(int32_t row) const {
        return (lower ? a.offsets[row] : a.nnz - a.offsets[a.rows - row]) - row;
    }
    /* The entries off the diagonal in `row`. */
    __device__ int32_t length(int32_t row) const {
        return before(row + 1) - before(row);
    }
    /* Where `a` keeps a row's entry. The one at `length(row)` is the diagonal. */
    __device__ int32_t entry(int32_t row, int32_t index) const {
        const int32_t forward = before(row) + row + index;
        return lower ? forward : a.nnz - 1 - forward;
    }
    template <typename Real>
    __device__ Real value(int32_t row, int32_t index) const {
        return static_cast<const Real *>(a.values)[entry(row, index)];
    }
};

struct Graph {
    Triangle triangle;
    int32_t pack; /* The entries that a lane holds. */
    int32_t nodes;
    int32_t entries;
    int32_t *first_node; /* For each row, and one more. The other arrays share its allocation. */
    int32_t *row;        /* For each node. */
    int32_t *offsets;    /* For each node, and one more: where its sources start. */
    int32_t *sources;    /* For each entry; ascending within a node. */

    __host__ __device__ int32_t node_entries() const {
        return pack * warp_lanes;
    }
    /* Where a node starts among its row's entries and partial sums. */
    __device__ int32_t start_in_row(int32_t node) const {
        return (node - first_node[row[node]]) * node_entries();
    }
};

/* The order in which the nodes are solved. A node's place in it is its position. */
struct Schedule {
    bool banded;          /* Sorted by band and then by level; otherwise by level alone. */
    int32_t *nodes;       /* For each position. The other arrays share its allocation. */
    int32_t *offsets;     /* For each position, and one more: the entries before it. */
    int32_t *levels;      /* For each node. */
    int32_t *spare;       /* Two words for each node, and two more, for any use. */
    int32_t cell_work;    /* The mean work of one level in one band. */
    int32_t bands;        /* Without `banded`, these only divide the work of packing. */
    int32_t longest_band; /* In nodes. */
    int32_t *cuts; /* The first position of each band, and the end; an allocation of its own. */
};

/* Builds the graph of a triangle with at least one row. */
assay_status build_graph(assay_call *call, const Triangle &triangle, int32_t pack, Graph *graph);

/* Writes the length of the longest path to each node. `levels` has room for one word more. */
assay_status find_levels(assay_call *call, const Graph &graph, int32_t *levels);

/* Orders the nodes and cuts the order into bands of at most `capacity` nodes. */
assay_status build_schedule(assay_call *call, const Graph &graph, int32_t capacity,
                            Schedule *schedule);

/* Stores the matrix in the schedule's order. */
assay_status build_plan(assay_call *call, assay_type type, const Graph &graph,
                        const Schedule &schedule, Plan *plan);

#endif
