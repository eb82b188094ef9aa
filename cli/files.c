#include "files.h"

#include "keep.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *find_own_folder(const char *installed, const char *built, const char *file)
{
    const char *const places[] = {installed, built};
    char self[PATH_MAX] = {0};
    char *slash = readlink("/proc/self/exe", self, sizeof self - 1) > 0 ? strrchr(self, '/') : NULL;
    for (size_t i = 0; slash && i < sizeof places / sizeof *places; i++) {
        char folder[PATH_MAX];
        if (realpath(keep_format("%.*s/%s", (int)(slash - self), self, places[i]), folder) &&
            access(keep_format("%s/%s", folder, file), R_OK) == 0)
            return keep_text(folder);
    }
    return NULL;
}
