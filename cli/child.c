#include "child.h"

#include "options/deadline.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t awaited_signals(void)
{
    static const int numbers[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++)
        sigaddset(&set, numbers[i]);
    return set;
}

/* The terminal signals its whole foreground group, so the child has had this one already. */
static bool is_from_keyboard(const siginfo_t *info)
{
    return info->si_code == SI_KERNEL && (info->si_signo == SIGINT || info->si_signo == SIGQUIT);
}

static int await_signal(const sigset_t *awaited, siginfo_t *info, uint64_t deadline)
{
    const uint64_t now = dw_now();
    const uint64_t left = deadline > now ? deadline - now : 0;
    const struct timespec patience = {(time_t)(left / DW_MS_PER_SECOND),
                                      (long)(left % DW_MS_PER_SECOND * DW_NS_PER_MS)};
    return deadline != 0 ? sigtimedwait(awaited, info, &patience) : sigwaitinfo(awaited, info);
}

static child_end stop(pid_t child)
{
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    return (child_end){.stopped = true};
}

static child_end wait_for(pid_t child, const sigset_t *awaited, uint64_t deadline)
{
    bool from_keyboard = false;
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t info;
        if (dw_has_passed(deadline))
            return stop(child);
        if (await_signal(awaited, &info, deadline) < 0 || info.si_signo == SIGCHLD)
            continue;
        if (is_from_keyboard(&info))
            from_keyboard = true;
        else
            kill(child, info.si_signo);
    }
    if (!WIFSIGNALED(status))
        return (child_end){.exit_status = WEXITSTATUS(status)};
    return (child_end){.signal = WTERMSIG(status),
                       .interrupted = from_keyboard && WTERMSIG(status) == SIGINT};
}

static _Noreturn void become_program(const char *program, char **words, const char *variable,
                                     const char *value, int error_pipe)
{
    /* SIGKILL cannot be passed on, and must not leave the program running. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (setenv(variable, value, 1) == 0)
        execvp(program, words);
    const int error = errno;
    _exit(write(error_pipe, &error, sizeof error) < 0 ? 126 : 127);
}

/* A successful exec closes the pipe with nothing in it. */
static int read_start_error(int error_pipe)
{
    int error = 0;
    return read(error_pipe, &error, sizeof error) > 0 ? error : 0;
}

child_end child_run(const char *program, char **words, const char *variable, const char *value,
                    uint64_t deadline)
{
    int error_pipe[2];
    if (pipe2(error_pipe, O_CLOEXEC) != 0)
        return (child_end){.start_error = errno};
    const sigset_t awaited = awaited_signals();
    sigset_t original;
    sigprocmask(SIG_BLOCK, &awaited, &original);
    signal(SIGCHLD, SIG_DFL); /* were it ignored, the child's status would be thrown away */

    const pid_t child = fork();
    if (child == 0) {
        sigprocmask(SIG_SETMASK, &original, NULL);
        become_program(program, words, variable, value, error_pipe[1]);
    }
    const int fork_error = errno;
    close(error_pipe[1]);
    const int error = child < 0 ? fork_error : read_start_error(error_pipe[0]);
    close(error_pipe[0]);
    const child_end end = child < 0 ? (child_end){0} : wait_for(child, &awaited, deadline);
    return error != 0 ? (child_end){.start_error = error} : end;
}

void child_repeat_interrupt(void)
{
    const sigset_t awaited = awaited_signals();
    raise(SIGINT);
    sigprocmask(SIG_UNBLOCK, &awaited, NULL);
}
