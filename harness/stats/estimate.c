#include "stats/estimate.h"

#include <math.h>

/* Independent errors add in quadrature on a log scale. */
estimate estimate_ratio(estimate numerator, estimate denominator) {
    const double ratio = numerator.value / denominator.value;
    const double below =
        hypot(log(numerator.value / numerator.low), log(denominator.high / denominator.value));
    const double above =
        hypot(log(numerator.high / numerator.value), log(denominator.value / denominator.low));
    return (estimate){ratio, ratio / exp(below), ratio * exp(above)};
}
