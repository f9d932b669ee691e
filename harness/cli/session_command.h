/* What the commands that load plugins share: their options, and a session built from them. */
#ifndef CLI_SESSION_COMMAND_H
#define CLI_SESSION_COMMAND_H

#include "cli/command.h"
#include "session/session.h"

#define SET_OPTION \
    { "set", 0, "KEY=VALUE", "override a key in every section that can have it" }
#define ONLY_OPTION \
    { "only", 0, "SECTION", "select this section; may be repeated" }
#define PLUGIN_OPTION \
    { "plugin", 0, "[LABEL=]FILE", "load a .so, .c or .cu plugin; a label renames it LABEL:name" }
#define IN_PROCESS_OPTION \
    { "in-process", 0, NULL, "use no worker process, for gdb, ncu and compute-sanitizer" }

typedef enum exit_code session_function(session *self, const command_arguments *arguments,
                                        error_info *error);

/* Calls `function` with an empty session, unless a launcher started this process as a rank. */
enum exit_code run_with_session(const command_arguments *arguments, session_function *function,
                                error_info *error);

/* Each applies its option (--set, --plugin, --only), and logs any warnings. */
bool read_session_configs(session *self, const command_arguments *arguments,
                          const string_list *paths, error_info *error);
bool load_session_plugins(session *self, const command_arguments *arguments, error_info *error);
bool build_session_plan(session *self, const command_arguments *arguments, plan_options options,
                        error_info *error);

#endif
