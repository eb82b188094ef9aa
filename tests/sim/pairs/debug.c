/* Kernels that stop themselves, crash or never end. */
#include "pairs/scratch.h"

#include <stdlib.h>

DW_KERNEL(traps, pair_args, args)
{
    if (args->faulty && dw_ctaid().y == 1 && dw_tid().x == 1 && dw_tid().y == 2) {
        dw_trap(); /* @fault */
    }
    tally(args, 1);
}

DW_KERNEL(asserts, pair_args, args)
{
    const uint32_t rows = args->faulty ? 39 : 40;
    dw_assert(dw_linear_tid() < rows); /* @fault */
    tally(args, 1);
}

DW_KERNEL(divides, pair_args, args)
{
    tally(args, args->in[5] / (args->in[0] - (args->faulty ? 1 : 0))); /* @fault */
}

DW_KERNEL(aborts, pair_args, args)
{
    dw_red(DW_ADD, args->out, 1U); /* @last_step */
    if (args->faulty) {
        abort();
    }
}

DW_KERNEL(runs_illegal_instruction, pair_args, args)
{
    if (args->faulty) {
        __builtin_trap(); /* @fault */
    }
    tally(args, 1);
}

DW_KERNEL(calls_null, pair_args, args)
{
    void (*volatile function)(const pair_args *, uint32_t) = args->faulty ? NULL : tally;
    dw_syncthreads();  /* @last_step */
    function(args, 1); // NOLINT(clang-analyzer-core.CallAndMessage)
}

DW_KERNEL(prints_wild_string, pair_args, args)
{
    dw_printf("%s", args->faulty ? (const char *)16 : ""); /* @fault */
    tally(args, 1);
}

DW_KERNEL(loops_for_ever, pair_args, args)
{
    for (uint32_t round = 0; round != 1001; round += args->faulty ? 2 : 1) {
        dw_syncthreads(); /* @fault */
    }
    dw_st_relaxed(args->out, 1U, DW_SCOPE_GPU);
}

DW_KERNEL(computes_for_ever, pair_args, args)
{
    const uint32_t step = args->faulty ? 2 : 1;
    uint32_t round = 0;
    while ((round += step) != 1001) { /* @fault */
    }
    tally(args, round);
}

#if defined(__x86_64__)
#define NEEDS_DIVISION_TRAP NEEDS_NO_SANITIZER
#else
#define NEEDS_DIVISION_TRAP "this processor does not trap on division"
#endif

/* clang-format off */
static const pair pairs[] = {
    {&traps, .threads = 4, .options = {.grid.y = 2, .block.y = 3}, .results = {24}, .report =
     "@fault: error[trap]: the kernel trapped\n"
     "  kernel `traps`, block (0,1,0), thread 9 (1,2,0)\n"},
    {&asserts, .threads = 40, .results = {40}, .report =
     "@fault: error[assert]: assertion `dw_linear_tid() < rows` failed\n"
     "  kernel `asserts`, block (0,0,0), thread 39\n"},
    {&divides, .skip = NEEDS_DIVISION_TRAP, .results = {6}, .report =
     "@fault: error[crash]: an integer division by zero, or one that overflows"},
    {&aborts, .results = {1}, .report =
     "@last_step: error[crash]: the kernel called abort, or a C assert failed"},
    {&runs_illegal_instruction, .skip = NEEDS_NO_SANITIZER, .results = {1}, .report =
     "@fault: error[crash]: the kernel ran an illegal or trapping instruction"},
    {&calls_null, .results = {1}, .report =
     "@last_step: error[wild-pointer]: an access goes through the null pointer 0x0"},
    {&prints_wild_string, .skip = NEEDS_NO_SANITIZER, .results = {1}, .report =
     "@fault: error[wild-pointer]: an access goes through the pointer 0x10"},
    {&loops_for_ever, .threads = 32, .options.max_steps = 100000, .status = DW_ERROR_LIMIT,
     .results = {1}, .report =
     "@fault: error[limit]: no cluster has finished in 100000 steps\n"
     "  kernel `loops_for_ever`, block (0,0,0), thread #\n"
     "  help: if this is not an endless loop, raise --max-steps\n"},
    {&computes_for_ever, .options.spin_seconds = 1, .seeds = 1, .skip = NEEDS_HOOKS,
     .status = DW_ERROR_LIMIT, .results = {1001}, .report =
     "@fault: error[limit]: a thread has run for 1 s without an API call or an access to device "
     "memory"},
};
/* clang-format on */

ADD_PAIRS("debug", pairs)
