#include "sources.h"

#include "keep.h"
#include "options/rules.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct known_file {
    struct known_file *next;
    const char *file;
    const char *path;
} known_file;

/* Without links, and ending in a slash. */
static const char *root;

bool source_root_set(const char *directory)
{
    char real[PATH_MAX];
    if (!realpath(keep_format("%s/.", directory), real))
        return false;
    root = strcmp(real, "/") == 0 ? "/" : keep_format("%s/", real);
    return true;
}

static void find_root(void)
{
    root = "/";
    if (!source_root_set("."))
        return;
    char *directory = keep_format("%s", root);
    for (char *slash = strrchr(directory, '/'); slash; slash = strrchr(directory, '/')) {
        *slash = '\0';
        if (access(keep_format("%s/.git", directory), F_OK) == 0) {
            root = keep_format("%s/", directory);
            return;
        }
    }
}

/* NULL unless `file` is within the root. An absolute one need not exist here. */
static const char *within_root(const char *file)
{
    char real[PATH_MAX];
    const char *path = realpath(file, real) ? real : file;
    return strncmp(path, root, strlen(root)) == 0 ? keep_text(path + strlen(root)) : NULL;
}

/* A relative name starts where the compiler ran, or where a prefix map says. Neither is known, but
 * it is mostly here, at the root, or in a build directory beside the sources. */
static const char *locate(const char *file)
{
    const char *path = within_root(file);
    if (path || *file == '/')
        return path ? path : keep_text(file);
    const char *tail = dw_path_without_dots(file);
    return keep_text(access(keep_format("%s%s", root, tail), F_OK) == 0 ? tail : file);
}

const char *source_path(const char *file)
{
    static known_file *known;
    for (const known_file *each = known; each; each = each->next)
        if (strcmp(each->file, file) == 0)
            return each->path;
    if (!root)
        find_root();
    known_file *added = keep(sizeof *added);
    *added = (known_file){known, keep_text(file), locate(file)};
    known = added;
    return added->path;
}
