/* Replay files: a script, and the launch that it is for. docs/search.md gives the format. */
#ifndef DW_SEARCH_REPLAY_FILE_H
#define DW_SEARCH_REPLAY_FILE_H

#include "search/script.h"

/* Writes a file into the run's replay directory, whole or not at all, and gives its path. On
 * failure, says why in `problem`. */
bool dw_write_replay(const dw_run *run, const dw_script *script, dw_text *path, dw_text *problem);

typedef enum dw_replay_status {
    DW_REPLAY_READ,
    DW_REPLAY_IS_FOR_ANOTHER_LAUNCH,
    DW_REPLAY_UNREADABLE /* `problem` says why */
} dw_replay_status;

/* Reads the run's replay file. The caller releases the script. */
dw_replay_status dw_read_replay(const dw_run *run, dw_script *script, dw_text *problem);

#endif
