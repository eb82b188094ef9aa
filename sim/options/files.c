#include "options/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A pipe, a device, or a name for an open descriptor cannot be replaced, only written to. */
bool dw_is_stream(const char *path)
{
    struct stat status;
    return strncmp(path, "/dev/std", 8) == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

/* Longer than any path that the system takes, so that one which is cut short is refused. */
typedef struct file_name {
    char text[2 * PATH_MAX];
} file_name;

/* The file's one true name, as far as it exists. So a link is written through, not replaced. */
static file_name destination(const char *path)
{
    file_name name;
    char directory[PATH_MAX];
    if (realpath(path, name.text))
        return name;
    const char *slash = strrchr(path, '/');
    snprintf(name.text, sizeof name.text, "%s", path);
    if (realpath(dirname(name.text), directory) && (!slash || slash[1] != '\0'))
        snprintf(name.text, sizeof name.text, "%s/%s", directory, slash ? slash + 1 : path);
    else
        snprintf(name.text, sizeof name.text, "%s", path);
    return name;
}

/* Unlike mkstemp, this lets the umask decide the mode. */
static int create_beside(const char *path, file_name *temporary)
{
    static atomic_uint count;
    for (;;) {
        snprintf(temporary->text, sizeof temporary->text, "%.*s.%x-%x", PATH_MAX, path,
                 (unsigned)getpid(), atomic_fetch_add(&count, 1));
        const int file = open(temporary->text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
}

bool dw_can_write(const char *path)
{
    struct stat status;
    if (dw_is_stream(path))
        return access(path, W_OK) == 0;
    if (*path == '\0' || (stat(path, &status) == 0 && S_ISDIR(status.st_mode))) {
        errno = *path == '\0' ? ENOENT : EISDIR;
        return false;
    }
    file_name temporary;
    const int file = create_beside(destination(path).text, &temporary);
    return file >= 0 && close(file) == 0 && unlink(temporary.text) == 0;
}

bool dw_is_same_file(const char *a, const char *b)
{
    return a && b && !dw_is_stream(a) && strcmp(destination(a).text, destination(b).text) == 0;
}

static bool write_all(int file, const char *bytes, size_t size)
{
    while (size > 0) {
        const ssize_t written = write(file, bytes, size);
        if (written < 0)
            return false;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

static bool append_to_stream(const char *path, const void *bytes, size_t size)
{
    const int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool written = write_all(file, bytes, size);
    return close(file) == 0 && written;
}

static bool replace_file(const char *path, const void *bytes, size_t size)
{
    file_name temporary;
    const int file = create_beside(path, &temporary);
    if (file < 0)
        return false;
    const bool written = write_all(file, bytes, size) && fsync(file) == 0;
    if (close(file) == 0 && written && rename(temporary.text, path) == 0)
        return true;
    const int error = errno;
    unlink(temporary.text);
    errno = error;
    return false;
}

bool dw_write_whole(const char *path, const void *bytes, size_t size)
{
    return dw_is_stream(path) ? append_to_stream(path, bytes, size)
                              : replace_file(destination(path).text, bytes, size);
}
