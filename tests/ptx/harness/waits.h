/* A producer and a consumer round an mbarrier, for the tests of wait loops. */
#ifndef TESTS_PTX_WAITS_H
#define TESTS_PTX_WAITS_H

#include "harness/ptx.h"

/* What the producer does, as the high half of `variant`. */
enum { ARRIVES = 0, STAYS_AWAY = 1 << 16, ARRIVES_TWICE = 2 << 16 };

enum { PAYLOAD = 77 };

/* Thread 0 stores PAYLOAD and arrives at `bar`, whose address is in %r1. Thread 1 goes to the label
 * that the low half of `variant` picks, and from `passed` on copies the payload to `out`. %r2 is 0,
 * and %r3 the address of `other`, at which nobody arrives. */
#define WAIT_KERNEL(labels, bodies)                                                                \
    PTX_KERNEL(".shared .b64 bar, other; .shared .b32 data;\n"                                     \
               "mov.u32 %r1, bar; mov.u32 %r2, 0; mov.u32 %r3, other;\n"                           \
               "setp.eq.u32 %p1, %thread, 0; shr.u32 %r4, %variant, 16;\n"                         \
               "@%p1 mbarrier.init.shared.b64 [bar], 1;\n"                                         \
               "@%p1 mbarrier.init.shared.b64 [other], 1;\n"                                       \
               "bar.sync 0; @%p1 bra produce;\n"                                                   \
               "and.b32 %r5, %variant, 0xFFFF;\n"                                                  \
               "ways: .branchtargets " labels "; brx.idx %r5, ways;\n" bodies                      \
               "passed: ld.shared.u32 %r6, [data];\n"                                              \
               "st.global.u32 [%out], %r6; ret;\n"                                                 \
               "produce: setp.eq.u32 %p2, %r4, 1; @%p2 ret;\n"                                     \
               "st.shared.u32 [data], 77; mbarrier.arrive.shared.b64 _, [bar];\n"                  \
               "setp.eq.u32 %p2, %r4, 0; @%p2 ret;\n"                                              \
               "own: mbarrier.try_wait.parity.shared.b64 %p3, [bar], 0; @!%p3 bra own;\n"          \
               "mbarrier.arrive.shared.b64 _, [bar];\n")

#define TRY "mbarrier.try_wait.parity.shared.b64 "
#define TEST "mbarrier.test_wait.parity.shared.b64 "

static inline void assert_verdict(const char *text, uint32_t variant, dw_verdict verdict)
{
    ptx_assert_words(&(ptx_run){.text = text, .variant = variant, .threads = 2},
                     (uint32_t[]){PAYLOAD}, 1);
    if (dw_last_verdict() != verdict) {
        fail_msg("variant %u has verdict %d, not %d", variant, dw_last_verdict(), verdict);
    }
}

static inline void assert_outline(const char *text, uint32_t variant, const char *outline)
{
    const ptx_run run = {
        .text = text, .variant = variant, .threads = 2, .options.poll_budget = 10000};
    ptx_assert_findings(&run, outline);
}

#endif
