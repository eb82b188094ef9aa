/* Does what binfmt_misc would, which takes privileges: starts AArch64 programs through qemu.
 *
 * The tests are a mixture of processes. A test starts a shell, the shell `drywarp`, and that a
 * program. So this file is built for both processors, and preloaded into every one of them. */
#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_WORDS = 4096 };

/* It lives on the stack, since the caller may be the child of a vfork. */
typedef struct command {
    const char *path;
    char *const *words;
    const char *own_words[MOST_WORDS];
} command;

static int (*real_execve)(const char *, char *const *, char *const *);
static int (*real_execvp)(const char *, char *const *);
static int (*real_spawn)(pid_t *, const char *, const posix_spawn_file_actions_t *,
                         const posix_spawnattr_t *, char *const *, char *const *);

/* Another library's constructor may start a program, so this cannot wait to be one. */
static void find_real_functions(void)
{
    *(void **)&real_execve = dlsym(RTLD_NEXT, "execve");
    *(void **)&real_execvp = dlsym(RTLD_NEXT, "execvp");
    *(void **)&real_spawn = dlsym(RTLD_NEXT, "posix_spawn");
}

static bool is_foreign(const char *path)
{
    const int file = access(path, X_OK) == 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0) {
        return false;
    }
    Elf64_Ehdr header;
    const bool is_whole = read(file, &header, sizeof header) == sizeof header;
    (void)close(file);
    return is_whole && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
           header.e_machine == EM_AARCH64;
}

static void prepare(command *start, const char *path, char *const *words)
{
    find_real_functions();
    start->path = path;
    start->words = words;
    if (!is_foreign(path)) {
        return;
    }
    const char *const first[] = {QEMU, "-L", GUEST_ROOT, "-0", words[0], path};
    size_t count = sizeof first / sizeof *first;
    memcpy((void *)start->own_words, (const void *)first, sizeof first);
    do {
        if (count == MOST_WORDS) {
            abort();
        }
        start->own_words[count++] = *++words;
    } while (*words != NULL);
    start->path = QEMU;
    start->words = (char *const *)start->own_words;
}

/* Gives `name` back if PATH has no such program. */
static const char *look_up(const char *name, char path[PATH_MAX])
{
    const char *rest = strchr(name, '/') == NULL ? getenv("PATH") : NULL;
    for (; rest != NULL && *rest != '\0'; rest += *rest == ':') {
        const int length = (int)strcspn(rest, ":");
        if (snprintf(path, PATH_MAX, "%.*s/%s", length, rest, name) < PATH_MAX &&
            access(path, X_OK) == 0) {
            return path;
        }
        rest += length;
    }
    return name;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved
int execve(const char *path, char *const words[], char *const environment[])
{
    command start;
    prepare(&start, path, words);
    return real_execve(start.path, start.words, environment);
}

int execv(const char *path, char *const words[])
{
    return execve(path, words, environ);
}

int execvp(const char *name, char *const words[])
{
    char path[PATH_MAX];
    command start;
    prepare(&start, look_up(name, path), words);
    return real_execvp(start.words == words ? name : start.path, start.words);
}

int posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *files,
                const posix_spawnattr_t *attributes, char *const words[], char *const environment[])
{
    command start;
    prepare(&start, path, words);
    return real_spawn(child, start.path, files, attributes, start.words, environment);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
