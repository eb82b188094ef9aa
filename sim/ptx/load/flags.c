#include "ptx/load/flags.h"

/* -O2 takes over twice as long as -O1, and -Og no less. Past this much C, -O1 takes about ten
 * seconds, and three or four times as long as -O0. */
enum { MOST_OPTIMISED_BYTES = 1536 * 1024 };

/* Unoptimised code was seen to need 1 byte of stack for 13 of C. */
enum { CODE_BYTES_PER_STACK_BYTE = 8 };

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

size_t dw_temporaries_bytes(size_t code_bytes)
{
    return code_bytes <= MOST_OPTIMISED_BYTES ? 0 : code_bytes / CODE_BYTES_PER_STACK_BYTE;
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
