#include "judge.h"

#include "interpreter.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* No loop here is bounded, so a small budget only makes deadlocks quick. */
enum { POLL_BUDGET = 2000 };

bool open_judge(judge *j)
{
    const char *scratch = getenv("TMPDIR");
    snprintf(j->replay_dir, sizeof j->replay_dir, "%s/drywarp-proof-XXXXXX",
             scratch && *scratch ? scratch : "/tmp");
    j->global = dw_malloc(sizeof *j->global * MAX_WORDS);
    j->real_stderr = dup(STDERR_FILENO);
    j->muted_stderr = j->verbose ? dup(STDERR_FILENO) : open("/dev/null", O_WRONLY);
    if (j->global && j->real_stderr >= 0 && j->muted_stderr >= 0 && mkdtemp(j->replay_dir))
        return true;
    fprintf(stderr, "proof: cannot set up in ");
    perror(j->replay_dir);
    return false;
}

void close_judge(judge *j)
{
    DIR *replays = opendir(j->replay_dir);
    if (replays) {
        for (const struct dirent *entry = readdir(replays); entry; entry = readdir(replays))
            unlinkat(dirfd(replays), entry->d_name, 0);
        closedir(replays);
    }
    rmdir(j->replay_dir);
    close(j->real_stderr);
    close(j->muted_stderr);
    dw_free(j->global);
}

dw_verdict ask_judge(const judge *j, const specimen *s)
{
    const interpreter_args args = {j->global, s->protocol};
    const place size = launch_size(&s->protocol);
    dw_launch_config config = dw_config(size.cluster * size.rank, size.thread);
    config.cluster.x = size.rank;
    config.seed = s->number;
    config.workers = 1 + (uint32_t)(s->number % 2);
    config.poll_budget = POLL_BUDGET;
    config.replay_dir = j->replay_dir;
    config.schedules = config.exhaustive = j->naive ? 1 : 0;
    if (dw_memcpy_to_device(j->global, s->protocol.initial, sizeof s->protocol.initial) != DW_OK)
        return DW_VERDICT_INCOMPLETE;

    dup2(j->muted_stderr, STDERR_FILENO);
    const dw_status status = dw_launch(&interpreter, &config, &args);
    dup2(j->real_stderr, STDERR_FILENO);
    if (status != DW_OK && status != DW_ERROR_KERNEL)
        return DW_VERDICT_INCOMPLETE;
    return j->naive && status == DW_OK ? DW_VERDICT_PROVED : dw_last_verdict();
}
