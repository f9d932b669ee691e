#include "measure/scheduler_monitor.h"

#include "base/clock.h"
#include "base/machine.h"

#include <dirent.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char task_directory[] = "/proc/self/task";

/* Longer than a time slice, so that a thread that is waiting for a core does not seem idle. */
static const double idle_seconds = 12e-3;
enum { MAX_IDLE_CHECKS = 12 };

/* The file holds the time on a core, the time waiting for one, and the number of time slices.
 * Returns false if the thread has exited. */
static bool update_thread(monitored_thread *thread) {
    char text[80];
    const ssize_t length = pread(thread->file, text, sizeof text - 1, 0);
    if (length <= 0) {
        return false;
    }
    text[length] = '\0';
    char *next = text;
    thread->activity = strtoull(next, &next, 10);
    thread->delay_ns = strtoull(next, &next, 10);
    thread->activity += strtoull(next, &next, 10);
    return true;
}

void close_scheduler_monitor(scheduler_monitor *monitor) {
    while (monitor->thread_count > 0) {
        close(monitor->threads[--monitor->thread_count].file);
    }
}

static void open_thread_files(scheduler_monitor *monitor) {
    close_scheduler_monitor(monitor);
    DIR *directory = opendir(task_directory);
    if (!directory) {
        return;
    }
    for (const struct dirent *entry = readdir(directory);
         entry && monitor->thread_count < MAX_MONITORED_THREADS; entry = readdir(directory)) {
        const long thread_id = strtol(entry->d_name, NULL, 10);
        char path[64];
        snprintf(path, sizeof path, "%s/%ld/schedstat", task_directory, thread_id);
        monitored_thread thread = {open(path, O_RDONLY | O_CLOEXEC), thread_id == get_thread_id()};
        if (thread.file >= 0) {
            update_thread(&thread);
            monitor->threads[monitor->thread_count++] = thread;
        }
    }
    closedir(directory);
}

scheduling_delay read_scheduling_delay(scheduler_monitor *monitor) {
    scheduling_delay delay = {0};
    struct stat directory = {0};
    stat(task_directory, &directory);
    bool have_threads_changed = directory.st_nlink != monitor->link_count;
    for (size_t i = 0; i < monitor->thread_count; i++) {
        monitored_thread *thread = &monitor->threads[i];
        const monitored_thread previous = *thread;
        have_threads_changed |= !update_thread(thread);
        const double seconds = 1e-9 * (double)(thread->delay_ns - previous.delay_ns);
        if (thread->is_caller) {
            delay.own_seconds = seconds;
        } else {
            delay.other_seconds = fmax(delay.other_seconds, seconds);
            delay.have_others_run |= thread->activity != previous.activity;
        }
    }
    if (have_threads_changed) {
        monitor->link_count = directory.st_nlink;
        open_thread_files(monitor);
        delay.have_others_run = true;
    }
    return delay;
}

void wait_for_idle_threads(scheduler_monitor *monitor) {
    read_scheduling_delay(monitor);
    for (int32_t check = 0; check < MAX_IDLE_CHECKS; check++) {
        sleep_seconds(idle_seconds);
        if (!read_scheduling_delay(monitor).have_others_run) {
            return;
        }
    }
}
