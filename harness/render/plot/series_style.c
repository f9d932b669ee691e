#include "render/plot/series_style.h"

#include "stats/geometric_mean.h"

#include <stdlib.h>
#include <string.h>

/* Okabe and Ito's palette without its yellow, which is faint on white, then three of Tol's. */
static const char *const colors[] = {"#D55E00", "#0072B2", "#009E73", "#E69F00", "#CC79A7",
                                     "#56B4E9", "#222222", "#882255", "#999933", "#332288"};

/* gnuplot's filled circle, square, triangles, diamond and pentagon; one less is the open form. */
static const int markers[] = {7, 5, 9, 11, 13, 15};

typedef struct palette_builder {
    palette_entry *entries;
    bool *is_assigned;
    size_t assigned_count;
    size_t total_uses[COUNT_OF(colors)];
} palette_builder;

/* Picks the color with the fewest `operation_uses`, breaking ties by total uses. */
static void assign_color(palette_builder *builder, size_t variant, size_t *operation_uses) {
    size_t best = 0;
    for (size_t i = 1; i < COUNT_OF(colors); i++) {
        if (operation_uses[i] < operation_uses[best] ||
            (operation_uses[i] == operation_uses[best] &&
             builder->total_uses[i] < builder->total_uses[best])) {
            best = i;
        }
    }
    builder->entries[variant] = (palette_entry){best, builder->assigned_count++ % COUNT_OF(markers),
                                                operation_uses[best]++};
    builder->is_assigned[variant] = true;
    builder->total_uses[best]++;
}

/* A variant's claim on the first colors. */
typedef struct color_claim {
    size_t variant;
    size_t implementation;
    size_t family; /* An index for the name's prefix, up to its first dot. */
    geometric_mean time;
    size_t setting_rank; /* Among the variants of its implementation. */
    size_t family_size;  /* The number of implementations that share that prefix. */
} color_claim;

typedef struct operation_claims {
    string_map variants, implementations, families;
    LIST(color_claim) claims;
} operation_claims;

static void add_claim(memory_arena *arena, operation_claims *operation, const data_point *point,
                      const char *label) {
    const char *impl = point->row->impl;
    const size_t index = string_map_add(arena, &operation->variants, label);
    if (index >= operation->claims.count) {
        const char *family = arena_copy_substring(arena, impl, strcspn(impl, "."));
        APPEND(arena, operation->claims,
               (color_claim){point->variant,
                             string_map_add(arena, &operation->implementations, impl),
                             string_map_add(arena, &operation->families, family)});
    }
    if (is_timed(point)) {
        geometric_mean_add(&operation->claims.items[index].time, point->row->median_us.value);
    }
}

/* Each row of `keys` has a key of the first item and of the second. */
static int compare_keys(const double (*keys)[2], size_t count) {
    size_t i = 0;
    while (i + 1 < count && keys[i][0] == keys[i][1]) {
        i++;
    }
    return (keys[i][0] > keys[i][1]) - (keys[i][0] < keys[i][1]);
}

static int compare_settings(const void *first, const void *second) {
    const color_claim *a = first;
    const color_claim *b = second;
    const double keys[][2] = {{(double)a->implementation, (double)b->implementation},
                              {(double)b->time.count, (double)a->time.count},
                              {a->time.log_sum, b->time.log_sum},
                              {(double)a->variant, (double)b->variant}};
    return compare_keys(keys, COUNT_OF(keys));
}

/* The kernel under study is usually alone in its family, beside a library's many algorithms, or
 * else listed after its baselines. So the smallest family, or the last, gets the first color. */
static int compare_claims(const void *first, const void *second) {
    const color_claim *a = first;
    const color_claim *b = second;
    const double keys[][2] = {{(double)a->setting_rank, (double)b->setting_rank},
                              {(double)a->family_size, (double)b->family_size},
                              {(double)b->family, (double)a->family},
                              {(double)a->variant, (double)b->variant}};
    return compare_keys(keys, COUNT_OF(keys));
}

static void sort_claims(const operation_claims *operation) {
    color_claim *claims = operation->claims.items;
    const size_t count = operation->claims.count;
    size_t *family_sizes = allocate_zeroed(operation->families.keys.count, sizeof *family_sizes);
    qsort(claims, count, sizeof *claims, compare_settings);
    for (size_t i = 0; i < count; i++) {
        const bool is_first = i == 0 || claims[i].implementation != claims[i - 1].implementation;
        claims[i].setting_rank = is_first ? 0 : claims[i - 1].setting_rank + 1;
        family_sizes[claims[i].family] += is_first;
    }
    for (size_t i = 0; i < count; i++) {
        claims[i].family_size = family_sizes[claims[i].family];
    }
    qsort(claims, count, sizeof *claims, compare_claims);
    free(family_sizes);
}

static void assign_operation_colors(palette_builder *builder, const operation_claims *operation) {
    size_t operation_uses[COUNT_OF(colors)] = {0};
    color_claim *claims = operation->claims.items;
    for (size_t i = 0; i < operation->claims.count; i++) {
        const size_t variant = claims[i].variant;

        operation_uses[builder->entries[variant].color_index] += builder->is_assigned[variant];
    }
    sort_claims(operation);
    for (size_t i = 0; i < operation->claims.count; i++) {
        if (!builder->is_assigned[claims[i].variant]) {
            assign_color(builder, claims[i].variant, operation_uses);
        }
    }
}

palette_entry *assign_palette(memory_arena *arena, const grouped_results *results) {
    memory_arena scratch = {0};
    string_map names = {0};
    LIST(operation_claims) operations = {0};
    for (size_t i = 0; i < results->points.count; i++) {
        const data_point *point = results->points.items[i];
        const size_t index = string_map_add(&scratch, &names, point->row->op);
        if (index >= operations.count) {
            APPEND(&scratch, operations, (operation_claims){0});
        }
        add_claim(&scratch, &operations.items[index], point,
                  results->variants.keys.items[point->variant]);
    }
    const size_t count = results->variants.keys.count;
    palette_builder builder = {arena_allocate(arena, count, sizeof(palette_entry)),
                               arena_allocate(&scratch, count, sizeof(bool))};
    for (size_t i = 0; i < operations.count; i++) {
        assign_operation_colors(&builder, &operations.items[i]);
    }
    arena_free(&scratch);
    return builder.entries;
}

/* A second file, or a reused color, gets an open marker and a dashed line. */
series_style get_series_style(const palette_entry *palette, const result_series *series) {
    static const double densities[] = {0.6, 0.12, 0.35, 0.85};
    const palette_entry *entry = &palette[series->variant];
    const size_t instance = series->file + series->repetition;
    const int marker = markers[(entry->marker_index + instance / 2) % COUNT_OF(markers)];
    return (series_style){colors[entry->color_index],
                          marker - (int)((instance + entry->reuse_count) % 2),
                          1 + (int)((instance + 3 * entry->reuse_count) % 5),
                          densities[(instance + 2 * entry->reuse_count) % COUNT_OF(densities)]};
}
