#include "ptx/load/flags.h"

/* Optimisers take more than linear time, which past this much C is never won back. */
enum { MOST_OPTIMISED_BYTES = 4 << 20 };

static const char *const always[] = {
    "-std=gnu11", "-w", "-pipe", "-fPIC", "-shared", "-nostdinc", "-nostdlib", "-fno-plt",
    /* Lines, for a debugger. */
    "-g1",
    /* What the translation means. */
    "-fno-strict-aliasing", "-fwrapv", "-ffp-contract=off", "-fno-math-errno",
    /* Probes keep a large frame from stepping over its stack's guard page. */
    "-fstack-clash-protection", "-fno-stack-protector"};

static void add_if(dw_compiler *compiler, bool wanted, const char *flag)
{
    if (wanted) {
        compiler->flags[compiler->flag_count++] = flag;
    }
}

void dw_choose_flags(dw_compiler *compiler, size_t code_bytes)
{
    compiler->flag_count = 0;
    for (size_t i = 0; i < sizeof always / sizeof *always; i++) {
        add_if(compiler, true, always[i]);
    }
    add_if(compiler, true, code_bytes <= MOST_OPTIMISED_BYTES ? "-O1" : "-O0");
#ifdef __x86_64__
    add_if(compiler, __builtin_cpu_supports("fma"), "-mfma");
    add_if(compiler, __builtin_cpu_supports("sse4.1"), "-msse4.1");
    add_if(compiler, __builtin_cpu_supports("popcnt"), "-mpopcnt");
#endif
}
