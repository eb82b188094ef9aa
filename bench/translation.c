/* The time to make a module's kernels ready, with a cold and a warm cache, against ptxas's. */
#include "bench.h"
#include "measure.h"

#include <drywarp/drywarp.h>

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ROUNDS = 5, MOST_PARAMETERS = 4096, MOST_ARGS_BYTES = 32764, OPEN_FOLDERS = 4 };

static bool assemble(const void *path)
{
    execlp("ptxas", "ptxas", "-arch=sm_90a", "-o", "/dev/null", (const char *)path, (char *)NULL);
    return false;
}

static bool has_ptxas(const void *unused)
{
    (void)unused;
    if (freopen("/dev/null", "w", stdout))
        execlp("ptxas", "ptxas", "--version", (char *)NULL);
    return false;
}

/* An empty grid is refused last, when the kernel is ready to run. */
static bool make_ready(dw_module *module, const char *kernel)
{
    static uint8_t zeros[MOST_ARGS_BYTES];
    static void *parameters[MOST_PARAMETERS];
    const dw_kernel_info *info = NULL;
    if (dw_module_kernel_info(module, kernel, &info) != DW_OK ||
        info->parameter_count > MOST_PARAMETERS)
        return false;
    for (size_t i = 0; i < info->parameter_count; i++)
        parameters[i] = zeros;
    dw_launch_config config = dw_config(0, 1);
    config.block = info->reqntid.x != 0 ? info->reqntid : config.block;
    config.explicit_cluster = info->explicitcluster && info->reqnctapercluster.x == 0;
    return dw_module_launch(module, kernel, &config, parameters) == DW_ERROR_INVALID_LAUNCH;
}

static bool start(const void *path)
{
    dw_module *module = NULL;
    bool ready = freopen("/dev/null", "w", stderr) && dw_module_load_file(&module, path) == DW_OK;
    for (size_t i = 0; ready && i < dw_module_kernel_count(module); i++)
        ready = make_ready(module, dw_module_kernel_name(module, i));
    dw_module_unload(module);
    return ready;
}

static bool time_child(bool (*work)(const void *), const char *path, double *seconds)
{
    double megabytes = 0;
    const double begun = now_seconds();
    const bool done = run_in_child("translation", work, path, &megabytes);
    *seconds = now_seconds() - begun;
    return done;
}

static int remove_file(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

/* A cache that can be removed as it is was left empty: nothing was compiled. */
static bool time_starts(const char *path, double *first, double *cached)
{
    char cache[] = "/tmp/drywarp-bench-XXXXXX";
    if (!mkdtemp(cache) || setenv("DRYWARP_CACHE_DIR", cache, 1) != 0)
        return false;
    const bool done =
        time_child(start, path, first) && rmdir(cache) != 0 && time_child(start, path, cached);
    nftw(cache, remove_file, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    return done;
}

static bool compare(const char *path)
{
    double ptxas[ROUNDS];
    double first[ROUNDS];
    double cached[ROUNDS];
    for (size_t i = 0; i < ROUNDS; i++) {
        if (!time_child(assemble, path, &ptxas[i]) || !time_starts(path, &first[i], &cached[i])) {
            fprintf(stderr, "drywarp-bench: ptxas or drywarp refuses %s\n", path);
            return false;
        }
    }
    const double baseline = median(ptxas, ROUNDS);
    print_figure("ptxas", baseline * 1e3, "ms");
    print_figure("first translation", median(first, ROUNDS) * 1e3, "ms");
    print_figure("cached start", median(cached, ROUNDS) * 1e3, "ms");
    const bool met = print_at_most("first / ptxas", median(first, ROUNDS) / baseline, "x", 10);
    return print_at_most("cached / ptxas", median(cached, ROUNDS) / baseline, "x", 0.5) && met;
}

bool bench_translation(void)
{
    const char *path = getenv("DRYWARP_BENCH_PTX");
    double megabytes = 0;
    if (!path)
        puts("  skipped: DRYWARP_BENCH_PTX names no PTX file");
    else if (!run_in_child("translation", has_ptxas, NULL, &megabytes))
        puts("  skipped: there is no ptxas on PATH");
    else
        return compare(path);
    return true;
}
