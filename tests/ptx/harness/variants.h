/* Many small kernels in one text, so that they are compiled together. */
#ifndef TESTS_PTX_VARIANTS_H
#define TESTS_PTX_VARIANTS_H

#include "harness/ptx.h"

/* Runs `body`, and returns, if the launch's variant is `number`. It uses %p0. */
#define PTX_VARIANT(number, body)                                                                  \
    "setp.ne.u32 %p0, %variant, " #number "; @%p0 bra V" #number ";\n" body "\nret; V" #number ":" \
    "\n"

/* That variant i of a launch has the findings of outline i. */
static inline void ptx_assert_variants(ptx_run run, const char *const *outlines, size_t count)
{
    for (run.variant = 0; run.variant < count; run.variant++) {
        ptx_assert_findings(&run, outlines[run.variant]);
    }
}

#endif
