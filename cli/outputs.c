#include "outputs.h"

#include "command.h"
#include "outcome.h"
#include "json/formats.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A pipe, a device, or a name for an open descriptor cannot be replaced, only written to. */
static bool is_stream(const char *path)
{
    struct stat status;
    return strncmp(path, "/dev/std", 8) == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

/* The file's one true name, as far as it exists. So a link is written through, not replaced. */
static const char *destination(const char *path)
{
    char real[PATH_MAX];
    if (realpath(path, real))
        return keep_text(real);
    const char *slash = strrchr(path, '/');
    if (realpath(dirname(keep_format("%s", path)), real) && (!slash || slash[1] != '\0'))
        return keep_format("%s/%s", real, slash ? slash + 1 : path);
    return path;
}

static int create_beside(const char *path, const char **temporary)
{
    char *name = keep_format("%s.XXXXXX", path);
    *temporary = name;
    return mkostemp(name, O_CLOEXEC);
}

static bool can_write(const char *path)
{
    struct stat status;
    if (is_stream(path))
        return access(path, W_OK) == 0;
    if (*path == '\0' || (stat(path, &status) == 0 && S_ISDIR(status.st_mode))) {
        errno = *path == '\0' ? ENOENT : EISDIR;
        return false;
    }
    const char *temporary = NULL;
    const int file = create_beside(destination(path), &temporary);
    return file >= 0 && close(file) == 0 && unlink(temporary) == 0;
}

/* In `drywarp run --json ./gemm 128`, the file's name was forgotten. */
static bool is_program(const char *path)
{
    char start[4] = "";
    FILE *file = is_stream(path) ? NULL : fopen(path, "re");
    if (!file)
        return false;
    const bool whole = fread(start, 1, sizeof start, file) == sizeof start;
    fclose(file);
    return whole && (memcmp(start, "\177ELF", 4) == 0 || memcmp(start, "#!", 2) == 0);
}

int outputs_check(const outputs *wanted, const char *invocation)
{
    const char *const paths[] = {wanted->json, wanted->sarif};
    for (size_t i = 0; i < 2; i++) {
        if (!paths[i])
            continue;
        if (!formats_available())
            return EXIT_GAVE_UP;
        if (!can_write(paths[i]))
            return usage_error(invocation, "cannot write '%s': %s", paths[i], strerror(errno));
        if (is_program(paths[i]))
            return usage_error(invocation, "'%s' is a program, and a report would overwrite it",
                               paths[i]);
    }
    if (wanted->json && wanted->sarif && !is_stream(wanted->json) &&
        strcmp(destination(wanted->json), destination(wanted->sarif)) == 0)
        return usage_error(invocation, "--json and --sarif both name '%s'", wanted->json);
    return EXIT_SUCCESS;
}

static bool append_to_stream(const char *path, const char *text)
{
    const int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool written = dprintf(file, "%s\n", text) >= 0;
    return close(file) == 0 && written;
}

static bool replace_file(const char *path, const char *text)
{
    const char *temporary = NULL;
    const int file = create_beside(path, &temporary);
    if (file < 0)
        return false;
    const mode_t mask = umask(0);
    umask(mask);
    (void)fchmod(file, 0666 & ~mask); /* some file systems have no modes */
    const bool written = dprintf(file, "%s\n", text) >= 0 && fsync(file) == 0;
    if (close(file) == 0 && written && rename(temporary, path) == 0)
        return true;
    const int error = errno;
    unlink(temporary);
    errno = error;
    return false;
}

static bool write_one(const char *path, const char *(*format)(const report *), const report *all)
{
    if (!path)
        return true;
    const char *text = format(all);
    if (is_stream(path) ? append_to_stream(path, text) : replace_file(destination(path), text))
        return true;
    fprintf(stderr, "drywarp: cannot write '%s': %s\n", path, strerror(errno));
    return false;
}

int outputs_write(const outputs *wanted, const report *all)
{
    const bool has_json = write_one(wanted->json, format_json, all);
    const bool has_sarif = write_one(wanted->sarif, format_sarif, all);
    const int status = outcome_status(all);
    return (has_json && has_sarif) || status == EXIT_FINDING || status == EXIT_USAGE ? status
                                                                                     : EXIT_GAVE_UP;
}
