#include "judge.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns an errno. */
static int spawn(judge *j, const char *path)
{
    int requests[2];
    int answers[2];
    if (pipe2(requests, O_CLOEXEC) != 0 || pipe2(answers, O_CLOEXEC) != 0) {
        return errno;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, requests[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, answers[1], STDOUT_FILENO);
    const char *const words[] = {path, NULL};
    const int error = posix_spawn(&j->process, path, &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(requests[0]);
    close(answers[1]);
    j->requests = fdopen(requests[1], "w");
    j->answers = fdopen(answers[0], "r");
    return error;
}

outcome judge_start(judge *j, const char *path)
{
    *j = (judge){0};
    if (path[0] == '\0') {
        fputs("difftest: built without the GPU back end (-DDRYWARP_HW=ON)\n", stderr);
        return OUTCOME_SKIPPED;
    }
    const int error = spawn(j, path);
    if (error != 0) {
        fprintf(stderr, "difftest: cannot run %s: %s\n", path, strerror(error));
        j->process = 0;
    } else if (fread(&j->identity, sizeof j->identity, 1, j->answers) == 1) {
        return OUTCOME_PASSED;
    }
    return judge_stop(j) == OUTCOME_SKIPPED ? OUTCOME_SKIPPED : OUTCOME_FAILED;
}

bool judge_ask(const judge *j, const fuzz_program *programs, uint32_t count, fuzz_result *results)
{
    fwrite(&count, sizeof count, 1, j->requests);
    for (uint32_t i = 0; i < count; i++) {
        fwrite(&programs[i], fuzz_program_bytes(&programs[i]), 1, j->requests);
    }
    return fflush(j->requests) == 0 && fread(results, sizeof *results, count, j->answers) == count;
}

outcome judge_stop(judge *j)
{
    if (j->requests != NULL) {
        fclose(j->requests);
        fclose(j->answers);
    }
    int status = 0;
    const bool exited = j->process != 0 && waitpid(j->process, &status, 0) > 0 && WIFEXITED(status);
    j->process = 0;
    j->requests = j->answers = NULL;
    return exited ? (outcome)WEXITSTATUS(status) : OUTCOME_FAILED;
}
