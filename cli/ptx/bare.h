/* `drywarp run FILE.ptx`, as the command sees it.
 *
 * The command does not link the emulator. It runs drywarp-ptx, which lies beside it, under the
 * name of the PTX file. So that is a program like any other, and replay commands come out right. */
#ifndef DRYWARP_CLI_PTX_BARE_H
#define DRYWARP_CLI_PTX_BARE_H

#include "command.h"
#include "outputs.h"

#include <string.h>
#include <strings.h>

#define BARE_RUNNER "drywarp-ptx"

static inline bool is_ptx(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".ptx") == 0;
}

/* The flags that give the launch its shape. */
enum { SHAPE_GRID, SHAPE_BLOCK, SHAPE_CLUSTER, SHAPE_SHARED, SHAPE_FLAGS };

static inline const char *shape_flag(size_t which)
{
    static const char *const flags[SHAPE_FLAGS] = {"grid", "block", "cluster", "shared"};
    return flags[which];
}

/* Which of them a word is, or SHAPE_FLAGS. */
static inline size_t shape_flag_of(const char *word)
{
    size_t which = 0;
    while (which < SHAPE_FLAGS && !is_flag(word, shape_flag(which)))
        which++;
    return which;
}

void bare_print_help(void);

/* Makes sure that inputs can be read, and that outputs can be written and replace neither an input
 * nor each other. `words` start with the PTX file. Returns an exit status. */
int bare_check_files(char **words, const outputs *reports, const char *invocation);

/* The path of drywarp-ptx. If it is missing this says so, and returns NULL. */
const char *bare_runner(void);

#endif
