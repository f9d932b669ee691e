#include "measure/job_reporter.h"

#include "base/clock.h"
#include "base/machine.h"
#include "measure/rank_group.h"

#include <stdlib.h>

/* An unchanged location is reported again only after this long. */
static const double min_report_seconds = 1e-3;

static double account_phase(job_reporter *reporter) {
    const double now = get_monotonic_time();
    reporter->cost.seconds[reporter->location.phase] += now - reporter->phase_start_time;
    reporter->phase_start_time = now;
    return now;
}

void report_job_start(job_reporter *reporter) {
    reporter->last_report_time = 0;
    report_phase(reporter, -1, PHASE_STARTING);
    reporter->cost = (job_cost){0};
}

void report_job_end(job_reporter *reporter) {
    account_phase(reporter);
    reporter->cost.peak_bytes = get_peak_resident_bytes();
    if (reporter->ranks->rank == 0) {
        reporter->observer->on_done(reporter->observer->context, &reporter->cost);
    }
}

void report_phase(job_reporter *reporter, int32_t row, job_phase phase) {
    const double now = account_phase(reporter);
    phase = reporter->is_sampling && row >= 0 ? PHASE_SAMPLING : phase;
    if (row != reporter->location.row || phase != reporter->location.phase ||
        now - reporter->last_report_time > min_report_seconds) {
        reporter->location = (worker_location){reporter->ranks->rank, row, phase};
        reporter->last_report_time = now;
        reporter->observer->on_location(reporter->observer->context, reporter->location);
    }
}

void report_facts(const job_reporter *reporter, const case_facts *facts) {
    if (reporter->ranks->rank == 0) {
        reporter->observer->on_facts(reporter->observer->context, facts);
    }
}

void report_row(const job_reporter *reporter, int32_t row, const row_measurement *measurement,
                row_attachments *attachments) {
    if (reporter->ranks->rank == 0) {
        reporter->observer->on_attachments(reporter->observer->context, row, attachments);
        reporter->observer->on_row(reporter->observer->context, row, measurement);
    }
}

void abort_worker(const job_reporter *reporter, int32_t row, const row_measurement *measurement) {
    row_measurement with_rank = *measurement;
    add_rank_to_detail(reporter->ranks, &with_rank);
    reporter->observer->on_abort(reporter->observer->context, row, &with_rank);
    abort();
}
