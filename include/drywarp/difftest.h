/* Differential tests of your own kernels. CMake's drywarp_add_difftest() builds a file of these for
 * both back ends and supplies main(); docs/own-tests.md has the details. drywarp.h does not include
 * this header.
 *
 *     DW_DIFFTEST(scale_by_two)
 *     {
 *         float x[256];
 *         for (int i = 0; i < 256; i++) {
 *             x[i] = (float)(dw_difftest_random(test) % 1000);
 *         }
 *         scale_args args;
 *         args.x = (const float *)dw_difftest_input(test, "x", x, sizeof x);
 *         args.y = (float *)dw_difftest_output(test, "y", NULL, sizeof x);
 *         const dw_launch_config config = dw_config(1, 256);
 *         dw_difftest_launch(test, &scale, &config, &args);
 *     }
 *
 * A call that fails says why and ends the test at once, by longjmp: it does not return, and C++
 * destructors do not run. So no result needs checking. All memory lives until the test ends. */
#ifndef DRYWARP_DIFFTEST_H
#define DRYWARP_DIFFTEST_H

#include <drywarp/drywarp.h>

typedef struct dw_difftest dw_difftest;

/* Defines a test, whose body is host code and sees `test`. The body runs once for each schedule
 * seed, and must do the same each time and on both back ends. */
#define DW_DIFFTEST(name)                                                                          \
    static void dw_difftest_body_##name(dw_difftest *);                                            \
    __attribute__((constructor)) static void dw_difftest_register_##name(void)                     \
    {                                                                                              \
        dw_difftest_register(#name, dw_difftest_body_##name);                                      \
    }                                                                                              \
    static void dw_difftest_body_##name(dw_difftest *test)

/* The next of a sequence of random words that depends only on the test's name. */
DW_EXTERN uint32_t dw_difftest_random(dw_difftest *test);

/* Global memory that holds a copy of `contents`. A recording made from other contents is refused
 * as stale. `label` is one line of text, for reports. */
DW_EXTERN void *dw_difftest_input(dw_difftest *test, const char *label, const void *contents,
                                  size_t bytes);

/* The same, and compared bit for bit with the GPU's when the body returns. If `contents` is NULL,
 * it starts as 0xCD bytes. */
DW_EXTERN void *dw_difftest_output(dw_difftest *test, const char *label, const void *contents,
                                   size_t bytes);

/* As dw_launch, with this run's schedule seed unless the config has its own. Any finding, even a
 * warning, fails the test. */
#define dw_difftest_launch(test, kernel, config, args)                                             \
    dw_difftest_launch_sized(test, __FILE__, __LINE__, kernel, config, args, sizeof *(args))

/* A copy, in host memory, of what an input or an output holds now. */
DW_EXTERN const void *dw_difftest_read(dw_difftest *test, const void *buffer);

/* Fails the test if the condition is false, on either back end. */
#define dw_difftest_require(test, condition)                                                       \
    ((condition) ? (void)0 : dw_difftest_fail(test, __FILE__, __LINE__, #condition))

/* The rest of this file is not for direct use. */

DW_EXTERN void dw_difftest_register(const char *name, void (*body)(dw_difftest *));
DW_EXTERN void dw_difftest_launch_sized(dw_difftest *test, const char *file, uint32_t line,
                                        const dw_kernel *kernel, const dw_launch_config *config,
                                        const void *args, size_t args_bytes);
DW_EXTERN __attribute__((noreturn)) void dw_difftest_fail(dw_difftest *test, const char *file,
                                                          uint32_t line, const char *condition);

#endif
