/* Real kernels with one wait, barrier or fence deleted from their PTX. The command line chooses
 * `cutlass` or `triton`. */
#include "../cli/shell.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct subject {
    const char *family;
    const char *file;
    const char *copy;
    const char *arguments;
} subject;

#define DESCRIPTOR(contents, rows, columns)                                                        \
    contents ":f16:" rows "x" columns ",box=64x64,swizzle=128 " rows " " columns " " columns " 1 "

static const subject cutlass = {"cutlass", "\"$(command -v cuda_cutlass_gemm)\"", "./gemm", ""};
static const subject by_pointers = {
    "triton", "'" TRITON "/matmul.ptx'", "matmul.ptx",
    "--shared 49152 random:f16:64x320 random:f16:320x64 zeros:f16:64x64 64 320 null null"};
static const subject by_maps = {"triton", "'" TRITON "/matmul_tma.ptx'", "matmul.ptx",
                                "--shared 49176 " DESCRIPTOR("random", "64", "320")
                                    DESCRIPTOR("random", "320", "64")
                                        DESCRIPTOR("zeros", "64", "64") "320 null null"};

typedef struct deletion {
    const char *name;
    const subject *from;
    const char *instruction; /* an opcode and its place from the end; NULL to delete nothing */
    const char *report;
} deletion;

/* clang-format off */
static const deletion deletions[] = {
    {"nothing", &cutlass, NULL, "drywarp: proved"},
    {"the cluster barrier", &cutlass, "barrier.cluster.wait 1", "error[mbarrier-uninitialized]"},
    {"the main loop's wait for a stage", &cutlass, "mbarrier.try_wait 13", "error[async-race]"},
    {"the main loop's wgmma wait", &cutlass, "wgmma.wait_group 2", "error[async-race]"},
    {"the last wgmma wait", &cutlass, "wgmma.wait_group 1", "error[wgmma-register]"},
    {"the barrier before a store", &cutlass, "bar.sync 2", "error[async-race]"},
    {"the fence before a store", &cutlass, "fence.proxy.async 1", "error[proxy-fence]"},

    {"nothing, with cp.async", &by_pointers, NULL, "drywarp: proved"},
    {"the wait for a copy", &by_pointers, "cp.async.wait_group 2", "error[async-race]"},
    {"the barrier after it", &by_pointers, "bar.sync 4", "error[async-race]"},
    {"the epilogue's barrier", &by_pointers, "bar.sync 1", "error[race]"},
    {"the last wgmma wait", &by_pointers, "wgmma.wait_group 1", "error[wgmma-register]"},
    {"nothing, with TMA", &by_maps, NULL, "drywarp: proved"},
    {"the wait for a stage", &by_maps, "mbarrier.try_wait 1", "error[async-race]"},
    {"the main loop's wgmma wait", &by_maps, "wgmma.wait_group 2", "error[async-race]"},
    {"the fence before the store", &by_maps, "fence.proxy.async 1", "error[proxy-fence]"},
};
/* clang-format on */

enum { DELETIONS = sizeof deletions / sizeof *deletions, EXIT_FINDING = 66 };

static void is_reported(void **state)
{
    const deletion *tested = *state;
    const subject *from = tested->from;
    const bool deletes = tested->instruction != NULL;
    char script[2048];
    snprintf(script, sizeof script,
             "cp %s %s && %s %s %s && DRYWARP_CACHE_DIR='%s' drywarp run %s %s", from->file,
             from->copy, deletes ? "delete_instruction" : ":", from->copy,
             deletes ? tested->instruction : "", CACHE_DIRECTORY, from->copy, from->arguments);
    expect_stderr(deletes ? EXIT_FINDING : 0, script, tested->report);
}

int main(int argc, char **argv)
{
    struct CMUnitTest tests[DELETIONS];
    size_t count = 0;
    for (const deletion *each = deletions; argc == 2 && each < deletions + DELETIONS; each++) {
        if (strcmp(each->from->family, argv[1]) == 0) {
            tests[count++] = (struct CMUnitTest){each->name, is_reported, NULL, NULL, (void *)each};
        }
    }
    return count > 0 ? _cmocka_run_group_tests("deletions", tests, count, NULL, NULL) : 2;
}
