/* A value with its 95% confidence interval. */
#ifndef STATS_ESTIMATE_H
#define STATS_ESTIMATE_H

typedef struct estimate {
    double value;
    double low;
    double high;
} estimate;

/* numerator / denominator, for positive, independent estimates. */
estimate estimate_ratio(estimate numerator, estimate denominator);

#endif
