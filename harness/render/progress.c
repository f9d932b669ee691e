#include "render/progress.h"

#include "base/clock.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

static const double redraw_seconds = 0.25;

progress_line progress_create(size_t case_count) {
    const double now = get_monotonic_time();
    return (progress_line){.is_terminal = isatty(STDERR_FILENO),
                           .case_count = case_count,
                           .start_time = now,
                           .last_draw_time = now};
}

void progress_finish_case(progress_line *progress, bool was_measured) {
    progress->finished_count++;
    progress->measured_count += was_measured;
    progress->last_finish_time = get_monotonic_time();
}

bool is_progress_due(const progress_line *progress) {
    const double now = get_monotonic_time();
    return progress->is_terminal && now - progress->start_time >= redraw_seconds &&
           (!progress->is_visible || now - progress->last_draw_time >= redraw_seconds);
}

void progress_draw_text(progress_line *progress, const char *text) {
    fprintf(stderr, "\r\033[K%s", text);
    progress->last_draw_time = get_monotonic_time();
    progress->is_visible = true;
}

void progress_draw(progress_line *progress) {
    if (!is_progress_due(progress)) {
        return;
    }
    const double now = get_monotonic_time();
    progress_draw_text(progress, "");
    fprintf(stderr, "case %zu of %zu (%zu%%) [%.30s]", progress->finished_count + 1,
            progress->case_count, 100 * progress->finished_count / progress->case_count,
            progress->benchmark);
    if (progress->measured_count > 0) {
        const double case_seconds =
            (progress->last_finish_time - progress->start_time) / (double)progress->measured_count;
        const double elapsed = fmin(now - progress->last_finish_time, 0.9 * case_seconds);
        const long remaining = lround(ceil(
            case_seconds * (double)(progress->case_count - progress->finished_count) - elapsed));
        fprintf(stderr, ", about %ld:%02ld left", remaining / 60, remaining % 60);
    }
}

void progress_erase(progress_line *progress) {
    if (progress->is_visible) {
        fputs("\r\033[K", stderr);
        progress->is_visible = false;
    }
}
