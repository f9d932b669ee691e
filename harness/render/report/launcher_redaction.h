/* Keeps a launcher's arguments, which may hold credentials and host names, out of reports.
 *
 * Results have them in the meta file's `launcher`, and in `--set launcher=...` on a command line.
 * Up to 0.4.0, a `detail` may have such a command line too, or start with "'LAUNCHER' started". */
#ifndef RENDER_REPORT_LAUNCHER_REDACTION_H
#define RENDER_REPORT_LAUNCHER_REDACTION_H

#include "model/result_set.h"

/* The distinct arguments of all the launchers that `set` mentions. */
string_list collect_launcher_arguments(memory_arena *arena, const result_set *set);

/* These shorten each launcher to "PROGRAM …", and redact any echo of `arguments`. */
const char *redact_detail(memory_arena *arena, const result_row *row, const string_list *arguments);
const char *redact_metadata_value(memory_arena *arena, const metadata_note *note,
                                  const string_list *arguments);

#endif
