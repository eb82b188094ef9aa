/* `drywarp run` preloads this into every process. LD_LIBRARY_PATH brings most programs to the
 * stand-ins, but DT_RPATH goes before it, and a script may replace it. So where the dynamic linker
 * has chosen one of NVIDIA's libraries, the program is started again, before its own
 * constructors run, with the stand-ins preloaded. Every other process is left alone, which
 * preloading the stand-ins themselves would not do. */
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const stand_ins[] = {"libcuda.so.1", "libcudart.so.12", "libcudart.so.13"};
enum { STAND_IN_COUNT = sizeof stand_ins / sizeof *stand_ins };

static char folder[PATH_MAX];

typedef struct loaded {
    bool is_used[STAND_IN_COUNT];
    bool any_foreign;
} loaded;

static int note_library(struct dl_phdr_info *library, size_t size, void *data)
{
    (void)size;
    loaded *seen = data;
    const char *slash = strrchr(library->dlpi_name, '/');
    for (size_t i = 0; slash != NULL && i < STAND_IN_COUNT; i++) {
        if (strcmp(slash + 1, stand_ins[i]) == 0) {
            seen->is_used[i] = true;
            seen->any_foreign |= strncmp(library->dlpi_name, folder, strlen(folder)) != 0;
        }
    }
    return 0;
}

/* False if all are there already, so that the program cannot start again for ever. */
static bool add_to_preload(const loaded *seen)
{
    bool added = false;
    for (size_t i = 0; i < STAND_IN_COUNT; i++) {
        const char *list = getenv("LD_PRELOAD");
        char *longer = NULL;
        if ((i == 0 || seen->is_used[i]) && list != NULL && strstr(list, stand_ins[i]) == NULL &&
            asprintf(&longer, "%s:%s%s", list, folder, stand_ins[i]) >= 0) {
            added |= setenv("LD_PRELOAD", longer, 1) == 0;
            free(longer);
        }
    }
    return added;
}

static bool find_folder(void)
{
    Dl_info self;
    const char *slash = dladdr(folder, &self) != 0 ? strrchr(self.dli_fname, '/') : NULL;
    return slash != NULL && snprintf(folder, sizeof folder, "%.*s/", (int)(slash - self.dli_fname),
                                     self.dli_fname) > 0;
}

/* glibc gives constructors the arguments of main. */
__attribute__((constructor)) static void restart_on_stand_ins(int count, char **arguments)
{
    loaded seen = {0};
    if (count == 0 || !find_folder()) {
        return;
    }
    (void)dl_iterate_phdr(note_library, &seen);
    char program[PATH_MAX] = {0};
    if (seen.any_foreign && readlink("/proc/self/exe", program, sizeof program - 1) > 0 &&
        add_to_preload(&seen)) {
        (void)execv(program, arguments);
    }
}
