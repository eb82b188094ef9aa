/* printf, trap and assert. A GPU's process is of no use after a failed launch, so a case may fail
 * only its last. */
#include "case.h"

DW_KERNEL(print_values, case_args, args)
{
    const uint32_t word = case_in(args)[0];
    const uint32_t row = (uint32_t)case_row();
    const unsigned long long wide = case_get64(case_in(args));
    dw_printf("%u integers: %d %u %#x %o %12d|%-12d|%+i %08X\n", row, (int)word, word, word, word,
              (int)word, (int)word, (int)word, word >> 8);
    dw_printf("%u widths: %hd %ld %lld %llu %llx\n", row, (short)word, (long)wide, (long long)wide,
              wide, wide);
    const double real = (double)(int32_t)word / 4096.0;
    dw_printf("%u reals: %f %.2f %e %G %a %9.3g\n", row, real, real, real, real, real,
              (double)(float)real);
    if (row == 0) {
        dw_printf("no conversions, 100%%\n");
        dw_printf("text: %s %c %5s|%-5s|%.2s\n", "word", 'x', "ab", "ab", "abcd");
        dw_printf("specials: %f %f %g %g\n", (double)dw_uint_as_float(0x7F800000),
                  (double)dw_uint_as_float(0xFF800000), (double)dw_uint_as_float(0x80000000),
                  (double)dw_uint_as_float(1));
    }
}

DW_KERNEL(print_in_pieces, case_args, args)
{
    for (uint32_t i = 0; i < 5; i++) {
        dw_printf("piece %u, ", i);
    }
    dw_printf("end\nand no newline");
}

CASE(debug_printf)
{
    case_launch launch = case_shape(&print_values, 2, 3, 2, 0);
    case_run_printing(test, "six threads", &launch);
    launch = case_shape(&print_in_pieces, 1, 1, 0, 0);
    case_run_printing(test, "one thread, in pieces", &launch);
}

/* The thread whose row is the variant fails, while the rest of its CTA waits for it. */
DW_KERNEL(trap_one_thread, case_args, args)
{
    if (case_row() == args->variant) {
        dw_trap();
    }
    case_out(args)[0] = dw_syncthreads_count(true);
}

DW_KERNEL(assert_one_thread, case_args, args)
{
    dw_assert(case_row() != args->variant);
    case_out(args)[0] = dw_syncthreads_count(true);
}

static void pass_then_fail(case_context *test, const dw_kernel *kernel)
{
    case_launch launch = case_shape(kernel, 2, 40, 0, 1);
    launch.may_fail = true;
    launch.variant = UINT32_MAX;
    case_run(test, "no thread", &launch);
    launch.variant = 77;
    case_run(test, "one thread", &launch);
}

CASE(debug_trap)
{
    pass_then_fail(test, &trap_one_thread);
}

CASE(debug_assert)
{
    pass_then_fail(test, &assert_one_thread);
}
