#include "cuda.h"

#include "cudart/advice.h"
#include "executable.h"
#include "files.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define PRELOAD "libdrywarp_preload.so"

static const char *find_stand_ins(void)
{
    return find_own_folder(DRYWARP_INSTALLED_STAND_INS, "../lib/drywarp", PRELOAD);
}

static void extend(const char *variable, const char *item, bool in_front)
{
    const char *old = getenv(variable);
    if (old && *old != '\0')
        item = in_front ? keep_format("%s:%s", item, old) : keep_format("%s:%s", old, item);
    if (setenv(variable, item, 1) != 0)
        out_of_memory();
}

/* The dynamic linker's variables cannot spell these characters. Such a folder is named by a
 * descriptor, which stays open for as long as this process lasts, also across exec. */
static const char *name_for_linker(const char *folder)
{
    char process[PATH_MAX];
    if (!folder || !strpbrk(folder, " :;$"))
        return folder;
    const int descriptor = open(folder, O_RDONLY | O_DIRECTORY);
    if (descriptor < 0 || !realpath("/proc/self", process))
        return NULL;
    return keep_format("%s/fd/%d", process, descriptor);
}

void cuda_prepare(void)
{
    const char *folder = name_for_linker(find_stand_ins());
    if (!folder)
        return;
    extend("LD_LIBRARY_PATH", folder, true);
    extend("LD_PRELOAD", keep_format("%s/" PRELOAD, folder), false);
    /* AddressSanitizer refuses to start after any preloaded library, however harmless. */
    extend("ASAN_OPTIONS", "verify_asan_link_order=0", true);
}

static void add_problem(report *all, const char *message, const char *help)
{
    report_obstacle(all, DW_RECORD_GAVE_UP, "unsupported", keep_format("%s; %s", message, help));
}

static const char *needed_library(const executable *program, bool (*matches)(const char *name))
{
    for (size_t i = 0; i < program->needed.count; i++) {
        if (matches(program->needed.words[i]))
            return program->needed.words[i];
    }
    return NULL;
}

static bool is_runtime(const char *name)
{
    return strncmp(name, "libcudart.so", strlen("libcudart.so")) == 0;
}

void cuda_diagnose(report *all)
{
    const char *name = all->command.words[0];
    executable program;
    if (all->launches.count > 0 || all->skipped.not_run > 0 || all->findings ||
        all->skipped.timed_out || !executable_read(name, &program))
        return;
    const char *runtime = needed_library(&program, is_runtime);
    const char *library = needed_library(&program, dw_is_toolkit_library);
    const bool never_started = all->exit_status == 127;
    if (!runtime && program.has_device_code)
        add_problem(all, keep_format("%s " DW_STATIC_RUNTIME_PROBLEM, name),
                    DW_STATIC_RUNTIME_HELP);
    else if (runtime && !find_stand_ins())
        add_problem(all, keep_format("drywarp's stand-in for %s is missing", runtime),
                    "build or install all of drywarp, not only the command");
    else if (runtime && strcmp(runtime, "libcudart.so.12") != 0 &&
             strcmp(runtime, "libcudart.so.13") != 0)
        add_problem(all, keep_format("%s needs %s, which drywarp does not provide", name, runtime),
                    "build it with CUDA 12 or 13");
    else if (library && never_started)
        add_problem(all, keep_format("%s needs %s, which drywarp does not provide", name, library),
                    DW_LIBRARY_HELP);
    else if (runtime && all->signal == 0)
        add_problem(all, keep_format("%s ended without launching a kernel", name),
                    "check its arguments, and what it asks of the device before it launches");
}
