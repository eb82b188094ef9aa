#include "ptx/load/cache_folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

enum { MOST_CACHE_BYTES = 512 << 20, MOST_WORKSHOP_SECONDS = 6 * 60 * 60 };

static bool join(char path[PATH_MAX], const char *first, const char *second)
{
    const bool fits = snprintf(path, PATH_MAX, "%s%s", first, second) < PATH_MAX;
    errno = fits ? errno : ENAMETOOLONG;
    return fits;
}

static bool name_cache(char path[PATH_MAX])
{
    const char *own = secure_getenv("DRYWARP_CACHE_DIR");
    const char *caches = secure_getenv("XDG_CACHE_HOME");
    const char *home = secure_getenv("HOME");
    if (own != NULL && *own != '\0') {
        return join(path, own, "");
    }
    if (caches != NULL && *caches == '/') {
        return join(path, caches, "/drywarp");
    }
    return home != NULL && *home == '/' && access(home, F_OK) == 0 &&
           join(path, home, "/.cache/drywarp");
}

static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, S_IRWXU);
        *slash = '/';
    }
    (void)mkdir(path, S_IRWXU);
}

/* In a sticky folder, others cannot rename what is not theirs. A group with the user's own number
 * is by convention that user's alone. */
static bool is_safe_ancestor(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || (status.st_uid != geteuid() && status.st_uid != 0)) {
        return false;
    }
    const mode_t others = status.st_gid == geteuid() ? S_IWOTH : S_IWOTH | S_IWGRP;
    return (status.st_mode & others) == 0 || (status.st_mode & S_ISVTX) != 0;
}

static bool is_private(char *folder)
{
    struct stat status;
    bool safe = stat(folder, &status) == 0 && status.st_uid == geteuid() &&
                (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
    for (char *slash = strchr(folder + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        safe = safe && is_safe_ancestor(folder);
        *slash = '/';
    }
    return safe;
}

bool dw_find_cache(char folder[PATH_MAX])
{
    static atomic_bool has_warned;
    char named[PATH_MAX];
    if (!name_cache(named)) {
        return false;
    }
    make_folders(named);
    struct statvfs mount;
    if (realpath(named, folder) == NULL || statvfs(folder, &mount) != 0 ||
        (mount.f_flag & ST_NOEXEC) != 0) {
        return false;
    }
    const bool usable = is_private(folder);
    if (!usable && !atomic_exchange(&has_warned, true)) {
        (void)fprintf(stderr,
                      "drywarp: not using the cache %s, which others could change; set "
                      "DRYWARP_CACHE_DIR to a folder of your own\n",
                      folder);
    }
    return usable;
}

bool dw_open_workshop(const char *parent, char workshop[PATH_MAX])
{
    return join(workshop, parent, "/" DW_WORKSHOP_PREFIX "XXXXXX") && mkdtemp(workshop) != NULL;
}

void dw_remove_workshop(const char *workshop)
{
    DIR *listing = opendir(workshop);
    if (listing != NULL) {
        for (const struct dirent *each = readdir(listing); each != NULL; each = readdir(listing)) {
            (void)unlinkat(dirfd(listing), each->d_name, 0);
        }
        (void)closedir(listing);
    }
    (void)rmdir(workshop);
}

typedef struct item {
    const char *name;
    struct stat status;
} item;

static bool has_prefix(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static int is_ours(const struct dirent *each)
{
    return has_prefix(each->d_name, DW_ENTRY_PREFIX) ||
           has_prefix(each->d_name, DW_WORKSHOP_PREFIX);
}

static int newest_first(const void *first, const void *second)
{
    const time_t a = ((const item *)first)->status.st_mtime;
    const time_t b = ((const item *)second)->status.st_mtime;
    return (a < b) - (a > b);
}

static bool path_of(char path[PATH_MAX], const char *folder, const item *each)
{
    return snprintf(path, PATH_MAX, "%s/%s", folder, each->name) < PATH_MAX;
}

static void trim(const char *folder, item *items, size_t count)
{
    char path[PATH_MAX];
    for (size_t i = 0; i < count; i++) {
        (void)(path_of(path, folder, &items[i]) && lstat(path, &items[i].status) == 0);
    }
    qsort(items, count, sizeof *items, newest_first);
    off_t total = 0;
    for (const item *each = items; each < items + count && path_of(path, folder, each); each++) {
        if (S_ISDIR(each->status.st_mode)) {
            if (time(NULL) - each->status.st_mtime > MOST_WORKSHOP_SECONDS) {
                dw_remove_workshop(path);
            }
        } else if ((total += each->status.st_size) > MOST_CACHE_BYTES) {
            (void)unlink(path);
        }
    }
}

void dw_trim_cache(const char *folder)
{
    struct dirent **names = NULL;
    const int count = scandir(folder, &names, is_ours, NULL);
    item *items = count > 0 ? calloc((size_t)count, sizeof *items) : NULL;
    if (items != NULL) {
        for (int i = 0; i < count; i++) {
            items[i].name = names[i]->d_name;
        }
        trim(folder, items, (size_t)count);
    }
    for (int i = 0; i < count; i++) {
        free(names[i]);
    }
    free((void *)names);
    free(items);
}
