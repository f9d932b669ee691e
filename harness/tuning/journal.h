/* NAME.search.tsv: every screening result of a search, appended as it arrives, for --resume. */
#ifndef TUNING_JOURNAL_H
#define TUNING_JOURNAL_H

#include "base/arena.h"
#include "base/error.h"
#include "model/measurement.h"

typedef struct journal_entry {
    size_t benchmark_index;
    size_t space_index;
    size_t combination;
    size_t case_number; /* Among the benchmark's cases. */
    double seconds;     /* INFINITY unless `reason` is REASON_NONE. */
    row_reason reason;
    const char *detail;
} journal_entry;

typedef LIST(journal_entry) journal_entry_list;

/* Set `path` and `fingerprint`, and zero the rest. */
typedef struct search_journal {
    const char *path;
    const char *fingerprint; /* Of all that gives the entries' indices and times their meaning. */
    journal_entry_list stored;
    size_t stored_bytes;
    bool is_open;
    int descriptor;
} search_journal;

const char *get_journal_path(memory_arena *arena, const char *csv_path);

/* Fills `stored`. Fails if the file has another fingerprint. A truncated last line is ignored. */
bool journal_read(search_journal *journal, memory_arena *arena, error_info *error);

/* Opens the file for appending, and keeps only what journal_read has read. */
bool journal_open(search_journal *journal, memory_arena *arena, error_info *error);

bool journal_append(const search_journal *journal, journal_entry_list entries, error_info *error);
void journal_close(search_journal *journal);

#endif
