/* Connects a search's journal to the run's results file and to --resume and --force. */
#ifndef TUNING_JOURNAL_SETUP_H
#define TUNING_JOURNAL_SETUP_H

#include "session/run_loop.h"
#include "tuning/journal.h"

/* Call it before the run's output is opened. A resumed search takes its state from the journal,
 * and replaces the results. */
bool prepare_journal(search_journal *journal, run_state *run, error_info *error);

#endif
