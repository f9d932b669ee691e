/* The sections of a report that consist of tables. */
#ifndef RENDER_REPORT_SECTIONS_H
#define RENDER_REPORT_SECTIONS_H

#include "render/report/report.h"

/* Each benchmark's winner, then every implementation's mean speed-up. */
void write_summary_section(report_writer *writer);

/* Each benchmark's times, case by case. */
void write_measurement_section(report_writer *writer);

/* For profiled rows: what bounds each, and its measured bytes beside the modelled ones. */
void write_bottleneck_section(report_writer *writer);

/* The rows that failed, and the causes of skipped rows. */
void write_failure_section(report_writer *writer);

/* The devices and the meta files. */
void write_metadata_section(report_writer *writer);

#endif
