#include "shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* $1 is the programs' directory, and $2 the script. */
static const char prologue[] =
    "unset $(env | sed -n 's/^\\(DRYWARP_[A-Z_]*\\)=.*/\\1/p') DRYWARP_JOURNAL\n"
    "scratch=$(mktemp -d) && cd \"$scratch\" || exit 125\n"
    "trap 'rm -rf \"$scratch\"' EXIT\n"
    "ulimit -c 0\n"
    "PATH=$1:$PATH\n"
    "eval \"$2\"";

static void read_back(FILE *file, char *text, size_t size)
{
    rewind(file);
    text[fread(text, 1, size - 1, file)] = '\0';
    fclose(file);
}

const shell_output *shell(int status, const char *script)
{
    static shell_output output;
    FILE *out = tmpfile();
    FILE *err = tmpfile();
    assert_true(out && err);
    const pid_t child = fork();
    if (child == 0) {
        dup2(fileno(out), STDOUT_FILENO);
        dup2(fileno(err), STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", prologue, "sh", PROGRAM_DIRECTORY, script, (char *)NULL);
        _exit(127);
    }
    int ending = 0;
    assert_true(child > 0 && waitpid(child, &ending, 0) == child);
    read_back(out, output.out, sizeof output.out);
    read_back(err, output.err, sizeof output.err);
    if (!WIFEXITED(ending) || WEXITSTATUS(ending) != status)
        fail_msg("`%s` gave status %d (signal %d), not %d. Its stderr:\n%s", script,
                 WEXITSTATUS(ending), WTERMSIG(ending), status, output.err);
    return &output;
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("expected \"%s\" in:\n%s", part, text);
}

void expect_stderr(int status, const char *script, const char *part)
{
    assert_contains(shell(status, script)->err, part);
}
