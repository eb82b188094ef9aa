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

enum { MOST_WORDS = 1024 };

typedef struct word_list {
    size_t count;
    const char *words[MOST_WORDS];
} word_list;

/* It lives on the stack, since the caller may be the child of a vfork. */
typedef struct command {
    word_list arguments;
    word_list environment;
    char restorer[PATH_MAX];
} command;

static int (*real_execve)(const char *, char *const *, char *const *);
static int (*real_execvpe)(const char *, char *const *, char *const *);
static int (*real_spawn)(pid_t *, const char *, const posix_spawn_file_actions_t *,
                         const posix_spawnattr_t *, char *const *, char *const *);

/* Another library's constructor may start a program, so this cannot wait to be one. */
static void find_real_functions(void)
{
    *(void **)&real_execve = dlsym(RTLD_NEXT, "execve");
    *(void **)&real_execvpe = dlsym(RTLD_NEXT, "execvpe");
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

static void append(word_list *list, const char *word)
{
    if (list->count == MOST_WORDS) {
        abort();
    }
    list->words[list->count++] = word;
}

static bool sets(const char *entry, const char *prefix)
{
    return strncmp(entry, prefix, strlen(prefix)) == 0;
}

/* The host's loader would complain of the AArch64 libraries that `drywarp run` adds to LD_PRELOAD.
 * So a longer list than this library goes into a variable from which qemu restores it. */
static void prepare_environment(command *start, char *const *environment)
{
    bool is_restored = false;
    start->environment.count = 0;
    for (char *const *entry = environment; *entry != NULL; entry++) {
        if (sets(*entry, "LD_PRELOAD=") && strpbrk(*entry, ": ") != NULL) {
            (void)snprintf(start->restorer, sizeof start->restorer, "QEMU_SET_ENV=%s", *entry);
            append(&start->environment, start->restorer);
            append(&start->environment, "LD_PRELOAD=" HOST_LIBRARY);
            is_restored = true;
        }
    }
    for (char *const *entry = environment; *entry != NULL; entry++) {
        if (!is_restored || !(sets(*entry, "LD_PRELOAD=") || sets(*entry, "QEMU_SET_ENV="))) {
            append(&start->environment, *entry);
        }
    }
    append(&start->environment, NULL);
}

/* Returns the program to start. */
static const char *prepare(command *start, const char *path, char *const *words,
                           char *const *environment)
{
    find_real_functions();
    prepare_environment(start, environment);
    const bool needs_qemu = is_foreign(path);
    const char *const first[] = {QEMU, "-L", GUEST_ROOT, "-0", words[0], path};
    start->arguments.count = 0;
    for (size_t i = 0; needs_qemu && i < sizeof first / sizeof *first; i++) {
        append(&start->arguments, first[i]);
    }
    for (words += needs_qemu; *words != NULL; words++) {
        append(&start->arguments, *words);
    }
    append(&start->arguments, NULL);
    return needs_qemu ? QEMU : path;
}

static char *const *words_of(const word_list *list)
{
    return (char *const *)list->words;
}

/* Gives `name` back unless PATH leads to an AArch64 program. */
static const char *look_up(const char *name, char path[PATH_MAX])
{
    const char *rest = strchr(name, '/') == NULL ? getenv("PATH") : NULL;
    for (; rest != NULL && *rest != '\0'; rest += *rest == ':') {
        const int length = (int)strcspn(rest, ":");
        if (snprintf(path, PATH_MAX, "%.*s/%s", length, rest, name) < PATH_MAX &&
            access(path, X_OK) == 0) {
            return is_foreign(path) ? path : name;
        }
        rest += length;
    }
    return name;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved
int execve(const char *path, char *const words[], char *const environment[])
{
    command start;
    const char *program = prepare(&start, path, words, environment);
    return real_execve(program, words_of(&start.arguments), words_of(&start.environment));
}

int execv(const char *path, char *const words[])
{
    return execve(path, words, environ);
}

int execvp(const char *name, char *const words[])
{
    char path[PATH_MAX];
    command start;
    const char *program = prepare(&start, look_up(name, path), words, environ);
    return real_execvpe(program, words_of(&start.arguments), words_of(&start.environment));
}

int posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *files,
                const posix_spawnattr_t *attributes, char *const words[], char *const environment[])
{
    command start;
    const char *program = prepare(&start, path, words, environment);
    return real_spawn(child, program, files, attributes, words_of(&start.arguments),
                      words_of(&start.environment));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
