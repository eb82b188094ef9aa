#include "ptx/load/compiler.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ptx/load/flags.h"

#define ADVICE "install gcc or clang, or set DRYWARP_CC to the path of one"

static char own_library[PATH_MAX];

/* A kernel is linked against this library, and so finds it even if it was opened with RTLD_LOCAL.
 * The path may be relative to where the program started. */
__attribute__((constructor)) static void find_own_library(void)
{
    Dl_info info;
    if (dladdr(own_library, &info) == 0 || realpath(info.dli_fname, own_library) == NULL) {
        own_library[0] = '\0';
    }
}

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

/* An empty entry of PATH is not taken for the current directory. */
static bool find_program(const char *name, char path[PATH_MAX])
{
    if (strchr(name, '/') != NULL) {
        return snprintf(path, PATH_MAX, "%s", name) < PATH_MAX && is_program(path);
    }
    const char *rest = secure_getenv("PATH");
    for (rest = rest != NULL ? rest : "/usr/bin:/bin"; *rest != '\0'; rest += *rest == ':') {
        const int length = (int)strcspn(rest, ":");
        if (length > 0 && snprintf(path, PATH_MAX, "%.*s/%s", length, rest, name) < PATH_MAX &&
            is_program(path)) {
            return true;
        }
        rest += length;
    }
    return false;
}

bool dw_choose_compiler(dw_compiler *compiler, size_t code_bytes, dw_refusal *refusal)
{
    dw_choose_flags(compiler, code_bytes);
    const char *named = secure_getenv("DRYWARP_CC");
    if (named != NULL && *named != '\0') {
        if (find_program(named, compiler->path)) {
            return true;
        }
        dw_refuse_call(refusal, DW_ERROR_LIMIT,
                       "running PTX takes a C compiler, and DRYWARP_CC='%.300s' names no program",
                       named);
    } else if (find_program("cc", compiler->path) || find_program("gcc", compiler->path) ||
               find_program("clang", compiler->path)) {
        return true;
    } else {
        dw_refuse_call(refusal, DW_ERROR_LIMIT,
                       "running PTX takes a C compiler, and PATH has no cc, gcc or clang");
    }
    dw_advise(refusal, ADVICE);
    return false;
}

void dw_identify_compiler(const dw_compiler *compiler, dw_text *identity)
{
    static const char *const variables[] = {"GCC_EXEC_PREFIX", "COMPILER_PATH",
                                            "CCC_OVERRIDE_OPTIONS"};
    struct stat status = {0};
    (void)stat(compiler->path, &status);
    dw_text_append(identity, "%s %lld %lld.%ld", compiler->path, (long long)status.st_size,
                   (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    for (size_t i = 0; i < compiler->flag_count; i++) {
        dw_text_append(identity, " %s", compiler->flags[i]);
    }
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *value = getenv(variables[i]);
        dw_text_append(identity, " %s=%s", variables[i], value != NULL ? value : "");
    }
    dw_text_append(identity, "\n");
}

/* This process's, with one variable more and without what is loaded into it. The caller frees the
 * array. */
static char **environment_with(char *temporary)
{
    size_t count = 0;
    while (environ != NULL && environ[count] != NULL) {
        count++;
    }
    char **kept = (char **)calloc(count + 2, sizeof *kept);
    if (kept == NULL) {
        return NULL;
    }
    char **end = kept;
    *end++ = temporary;
    for (size_t i = 0; i < count; i++) {
        if (strncmp(environ[i], "LD_PRELOAD=", strlen("LD_PRELOAD=")) != 0 &&
            strncmp(environ[i], "TMPDIR=", strlen("TMPDIR=")) != 0) {
            *end++ = environ[i];
        }
    }
    return kept;
}

/* Returns an errno. The child gets none of the program's standard streams or signal settings. */
static int spawn(pid_t *child, const char *const *words, char *const *environment, const char *log)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t signals;
    (void)posix_spawn_file_actions_init(&files);
    (void)posix_spawnattr_init(&attributes);
    (void)sigemptyset(&signals);
    (void)posix_spawnattr_setsigmask(&attributes, &signals);
    (void)sigaddset(&signals, SIGCHLD);
    (void)posix_spawnattr_setsigdefault(&attributes, &signals);
    (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int error = ENOMEM;
    if (environment != NULL &&
        posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0) == 0 &&
        posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log, O_WRONLY | O_CREAT,
                                         S_IRUSR | S_IWUSR) == 0 &&
        posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO) == 0) {
        error = posix_spawn(child, words[0], &files, &attributes, (char **)words, environment);
    }
    (void)posix_spawnattr_destroy(&attributes);
    (void)posix_spawn_file_actions_destroy(&files);
    return error;
}

/* If the program ignores SIGCHLD or reaps all its children, the status is lost. The output then
 * has to speak for itself. */
static bool may_have_succeeded(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0;
}

/* The first line that says "error", or else the last. */
static void read_complaint(const char *log, char *line, int size)
{
    FILE *file = fopen(log, "re");
    while (file != NULL && fgets(line, size, file) != NULL && strstr(line, "error") == NULL) {
    }
    if (file != NULL) {
        (void)fclose(file);
    }
    for (; *line != '\0'; line++) {
        *line = (char)(*line == '\n' ? '\0' : (unsigned char)*line < ' ' ? '?' : *line);
    }
}

static int start(pid_t *child, const dw_compiler *compiler, const char *folder, const char *source,
                 const char *object, const char *log)
{
    const char *const rest[] = {"-o",    object,      source, "-Wl,--no-as-needed",
                                "-lgcc", own_library, NULL};
    const char *words[1 + DW_MOST_FLAGS + sizeof rest / sizeof *rest] = {compiler->path};
    memcpy((void *)&words[1], (const void *)compiler->flags, compiler->flag_count * sizeof *words);
    memcpy((void *)&words[1 + compiler->flag_count], (const void *)rest, sizeof rest);
    dw_text temporary = {0};
    dw_text_append(&temporary, "TMPDIR=%s", folder);
    char **environment = temporary.truncated ? NULL : environment_with(temporary.bytes);
    const int error = spawn(child, words, environment, log);
    free((void *)environment);
    dw_text_release(&temporary);
    return error;
}

bool dw_run_compiler(const dw_compiler *compiler, const char *folder, const char *source,
                     const char *object, dw_refusal *refusal)
{
    dw_text log = {0};
    dw_text_append(&log, "%s/log", folder);
    pid_t child = 0;
    const int error = start(&child, compiler, folder, source, object, dw_text_string(&log));
    const bool made = error == 0 && may_have_succeeded(child) && access(object, R_OK) == 0;
    if (!made) {
        char complaint[300];
        (void)snprintf(complaint, sizeof complaint, "%s",
                       error != 0 ? strerror(error) : "it gave no reason");
        read_complaint(dw_text_string(&log), complaint, sizeof complaint);
        dw_refuse_call(refusal, DW_ERROR_LIMIT,
                       "the C compiler %.150s failed on the translated kernel: %s", compiler->path,
                       complaint);
        dw_advise(refusal, ADVICE);
    }
    dw_text_release(&log);
    return made;
}
