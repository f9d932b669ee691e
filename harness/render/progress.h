/* A line on a terminal's standard error with the case count and the estimated remaining time. */
#ifndef RENDER_PROGRESS_H
#define RENDER_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct progress_line {
    bool is_terminal;
    bool is_visible;
    size_t case_count;
    size_t finished_count;
    size_t measured_count; /* Those finished in this run, which give the mean time of a case. */
    double start_time;
    double last_finish_time;
    double last_draw_time;
    const char *benchmark;
} progress_line;

progress_line progress_create(size_t case_count);
void progress_finish_case(progress_line *progress, bool was_measured);

/* Whether the line should be drawn again, and draws `text` as that line. */
bool is_progress_due(const progress_line *progress);
void progress_draw_text(progress_line *progress, const char *text);

/* Draws the line, at most four times a second. */
void progress_draw(progress_line *progress);
void progress_erase(progress_line *progress);

#endif
