/* The descriptors of the length generators: names, arguments and limits. */
#include "segmented/input/lengths.h"
#include "segmented/input/segments.h"

#define ARGUMENTS(...) ((const assay_parameter[]){__VA_ARGS__, ASSAY_END})
#define COUNT(...) ASSAY_PARAMETER(.kind = ASSAY_INTEGER, .maximum = MAX_SEGMENT_COUNT, __VA_ARGS__)
#define REAL(...) ASSAY_PARAMETER(.kind = ASSAY_REAL, __VA_ARGS__)
#define MEAN COUNT(.name = "mean", .summary = "The mean length", .minimum = 1)

const assay_generator length_generators[] = {
    [LENGTHS_FIXED] =
        ASSAY_GENERATOR(.name = "fixed", .summary = "Every segment has n items", .needs = "items",
                        .arguments =
                            ARGUMENTS(COUNT(.name = "n", .summary = "The length", .minimum = 1))),
    [LENGTHS_EQUAL] =
        ASSAY_GENERATOR(.name = "equal", .summary = "The items divided evenly", .needs = "items",
                        .arguments =
                            ARGUMENTS(COUNT(.name = "segments", .summary = "The segment count",
                                            .minimum = 1))),
    [LENGTHS_UNIFORM] = ASSAY_GENERATOR(.name = "uniform", .summary = "Uniform in 1..2*mean-1",
                                        .needs = "items", .arguments = ARGUMENTS(MEAN)),
    [LENGTHS_PARETO] = ASSAY_GENERATOR(
            .name = "pareto", .summary = "A power law: mostly short, a few huge", .needs = "items",
            .arguments = ARGUMENTS(
                REAL(.name = "alpha", .summary = "Lower gives a heavier tail", .minimum = 1e-3),
                COUNT(.name = "min", .summary = "The minimum length", .preset = "2", .minimum = 1),
                COUNT(.name = "max", .summary = "Lengths are clamped to this", .preset = "4e6",
                      .minimum = 1))),
    [LENGTHS_LOGNORMAL] =
        ASSAY_GENERATOR(.name = "lognormal", .summary = "exp(mu + sigma * normal), rounded up",
                        .needs = "items",
                        .arguments =
                            ARGUMENTS(REAL(.name = "mu", .summary = "The logarithm's mean",
                                           .minimum = -100, .maximum = 100),
                                      REAL(.name = "sigma", .summary = "Its standard deviation",
                                           .maximum = 50))),
    [LENGTHS_HOLLOW] =
        ASSAY_GENERATOR(.name = "hollow", .summary = "uniform(mean) with a run of empty segments",
                        .needs = "items",
                        .arguments = ARGUMENTS(
                            MEAN, COUNT(.name = "empty", .summary = "Segments in the run"),
                            REAL(.name = "at",
                                 .summary = "The run's position: 0 is first, 1 is last",
                                 .preset = "0.5", .maximum = 1))),
    [LENGTHS_LIST] = ASSAY_GENERATOR(.name = "list", .summary = "These lengths",
                                     .arguments = ARGUMENTS(COUNT(.name = "length",
                                                                  .summary = "One for each segment",
                                                                  .flags = ASSAY_REPEATED))),
    [LENGTHS_RAMP] =
        ASSAY_GENERATOR(.name = "ramp", .summary = "from, from+step, ... up to `to`",
                        .arguments =
                            ARGUMENTS(COUNT(.name = "from", .summary = "The first length"),
                                      COUNT(.name = "to", .summary = "The upper limit, inclusive"),
                                      COUNT(.name = "step", .summary = "The increment",
                                            .preset = "1", .minimum = 1))),
    [LENGTHS_POWERS] =
        ASSAY_GENERATOR(.name = "powers", .summary = "p-1, p and p+1 for each power of two p",
                        .arguments = ARGUMENTS(COUNT(.name = "max",
                                                     .summary = "The upper limit of p, inclusive",
                                                     .minimum = 1))),
    ASSAY_END};
