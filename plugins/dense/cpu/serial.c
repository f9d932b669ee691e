/* cpu.serial: one thread, with op(B) packed into panels of the accumulator type. */
#include <assay/dense.h>

enum { PANEL_WIDTH = 64 };

/* 2048^3 takes seconds per call, and a row makes over a dozen calls. */
static const double max_multiply_count = 0x1p33;

static assay_status allocate_panel(assay_call *call) {
    const assay_gemm *args = call->args;
    if ((double)args->m * args->n * args->k > max_multiply_count) {
        return assay_skip(call->reason, "m * n * k exceeds 2^33, the limit for one thread");
    }
    const size_t row_bytes = PANEL_WIDTH * assay_type_size(assay_accumulator_type(args->type));
    return assay_allocate(call, call->state, row_bytes * args->k);
}

/* Packs `width` columns of op(B) from `first_column` into rows of PANEL_WIDTH, padded with zeros.
 */
static void pack_panel(const assay_gemm *args, int64_t first_column, int64_t width, void *panel) {
    for (int64_t p = 0; p < args->k; p++) {
        for (int64_t j = 0; j < PANEL_WIDTH; j++) {
            const int64_t index = assay_gemm_index_b(args, p, first_column + j);
            assay_store(assay_accumulator_type(args->type), panel, p * PANEL_WIDTH + j,
                        j < width ? assay_load(args->type, args->b, index) : 0);
        }
    }
}

#define DEFINE_MULTIPLY_ROW(name, accumulator)                                                   \
    static void name(const assay_gemm *args, int64_t row, const void *panel, double *products) { \
        accumulator sums[PANEL_WIDTH] = {0};                                                     \
        for (int64_t p = 0; p < args->k; p++) {                                                  \
            const int64_t index = assay_gemm_index_a(args, row, p);                              \
            const accumulator a = (accumulator)assay_load(args->type, args->a, index);           \
            _Pragma("GCC unroll 16") for (int64_t j = 0; j < PANEL_WIDTH; j++) {                 \
                sums[j] += a * ((const accumulator *)panel)[p * PANEL_WIDTH + j];                \
            }                                                                                    \
        }                                                                                        \
        for (int64_t j = 0; j < PANEL_WIDTH; j++) {                                              \
            products[j] = sums[j];                                                               \
        }                                                                                        \
    }
DEFINE_MULTIPLY_ROW(multiply_row_f32, float)
DEFINE_MULTIPLY_ROW(multiply_row_f64, double)

static assay_status multiply(assay_call *call) {
    const assay_gemm *args = call->args;
    void *panel = *(void **)call->state;
    double products[PANEL_WIDTH];
    for (int64_t first = 0; first < args->n; first += PANEL_WIDTH) {
        const int64_t width = args->n - first < PANEL_WIDTH ? args->n - first : PANEL_WIDTH;
        pack_panel(args, first, width, panel);
        for (int64_t row = 0; row < args->m; row++) {
            (args->type == ASSAY_F64 ? multiply_row_f64 : multiply_row_f32)(args, row, panel,
                                                                            products);
            for (int64_t j = 0; j < width; j++) {
                const int64_t index = row * args->n + first + j;
                const double old = args->beta == 0 ? 0 : assay_load(args->type, args->c, index);
                assay_store(args->type, args->c, index,
                            args->alpha * products[j] + args->beta * old);
            }
        }
    }
    return ASSAY_OK;
}

static const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "cpu.serial", .operation = "gemm",
                         .summary = "One thread, over packed panels of B",
                         .state_size = sizeof(void *), .setup = allocate_panel, .run = multiply,
                         .supported_types = ASSAY_FLOAT_TYPES),
    ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
