/* What counts as using the registers of a pending wgmma, and what is only a compiler's copy. */
#include <stdio.h>
#include <string.h>

#include "harness/ptx.h"

/* All operands are ones, so each product adds 16 to each accumulator. */
#define PRODUCT(d, a)                                                                              \
    "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 " d ", " a ", %rd1, 1, 1, 1, 0"
#define SS(d) PRODUCT(d, "%rd1") ", 0;"
#define RS(d) PRODUCT(d, "{%r0, %r1, %r2, %r3}") ";"
#define D "{%f0, %f1, %f2, %f3}"
#define E "{%f4, %f5, %f6, %f7}"
#define COPY_D_TO_E "mov.f32 %f4, %f0; mov.f32 %f5, %f1; mov.b32 %f6, %f2; mov.b32 %f7, %f3;\n"
#define COPY_E_TO_D "mov.f32 %f0, %f4; mov.f32 %f1, %f5; mov.b32 %f2, %f6; mov.b32 %f3, %f7;\n"
#define LOAD_A "ld.shared.u32 %r0, [tile+2044];"
#define FENCE "wgmma.fence.sync.aligned;\n"
#define COMMIT "wgmma.commit_group.sync.aligned;\n"
#define WAIT(groups) "wgmma.wait_group.sync.aligned " #groups ";\n"
#define USE(label) "add.f32 %f9, %f0, %f0; /* @" #label " */\n"

typedef struct scenario {
    const char *body;
    const char *findings;
    float result; /* in %f0, if there are none */
    bool strict;
} scenario;

/* clang-format off */
static const scenario scenarios[] = {
    /* Copies. */
    {FENCE SS(D) COPY_D_TO_E SS(E) COMMIT COPY_E_TO_D WAIT(0), "", 32, false},
    {"mov.u32 %r9, 0; again: " COPY_D_TO_E FENCE SS(E) COMMIT WAIT(1) COPY_E_TO_D
     "add.u32 %r9, %r9, 1; setp.lt.u32 %p1, %r9, 3; @%p1 bra again;" WAIT(0), "", 48, false},
    {FENCE SS(D) COMMIT "mov.b64 %rd2, {%f0, %f1}; mov.b64 {%f0, %f1}, %rd2;" SS(D) COMMIT WAIT(0),
     "", 32, false},
    {FENCE SS(D) COMMIT COPY_D_TO_E "mov.f32 %f0, 0f00000000;" WAIT(0) COPY_E_TO_D, "", 16, false},
    {FENCE "mov.f32 %f0, 0f3F800000;" SS(D) COMMIT WAIT(0), "", 17, false},
    {FENCE RS(D) "mov.b32 %r0, 0x3C003C00;" RS(D) COMMIT WAIT(0), "", 32, false},
    /* As at -G. */
    {"cvta.local.u64 %rd2, spill;" FENCE SS(D) "st.f32 [%rd2], %f0; st.local.f32 [spill+4], %f1;"
     "ld.f32 %f0, [%rd2]; ld.local.f32 %f1, [spill+4];" SS(D) COMMIT WAIT(0), "", 32, false},
    /* One product's result is used while the next is in flight, as in attention. */
    {FENCE SS(D) COMMIT RS(E) COMMIT WAIT(1) "mul.f32 %f0, %f0, %f1;" WAIT(0), "", 256, false},
    {FENCE SS(D) COMMIT "@%p0 add.f32 %f9, %f0, %f0; @%p0 bra use;" WAIT(0) "use:" USE(late),
     "", 16, false},
    {FENCE RS(D) COMMIT "add.u32 %r9, %r0, 1;" WAIT(0), "", 16, false},

    /* Real uses. */
    {FENCE SS(D) "/* @a1 */\n" COMMIT USE(a2) WAIT(0), "wgmma-register @a2 @a1", 0, false},
    {FENCE SS(D) "/* @b1 */\n" COMMIT WAIT(1) USE(b2) WAIT(0), "wgmma-register @b2 @b1", 0, false},
    {FENCE SS(D) "/* @c1 */\n" WAIT(0) USE(c2) COMMIT WAIT(0), "wgmma-register @c2 @c1", 0, false},
    {FENCE SS(D) "/* @d1 */\n" COMMIT "mov.b64 %rd2, {%f9, %f3}; mov.b64 %rd3, %rd2;\n"
     "st.u64 [%rd0], %rd3; /* @d2 */\n" WAIT(0), "wgmma-register @d2 @d1", 0, false},
    {FENCE SS(D) "/* @e1 */\n" COMMIT "@!%p0 mov.f32 %f2, 0f00000000; /* @e2 */\n" WAIT(0),
     "wgmma-register @e2 @e1", 0, false},
    {FENCE RS(D) "/* @f1 */\n" COMMIT "ld.shared.u32 %r2, [tile]; /* @f2 */\n" WAIT(0),
     "wgmma-register @f2 @f1", 0, false},
    {FENCE RS(D) "/* @g1 */\n" COMMIT "add.u32 %r9, %r0, 1; /* @g2 */\n" WAIT(0),
     "wgmma-register @g2 @g1", 0, true},
    {FENCE SS(D) "/* @h1 */\n" SS("{%f1, %f0, %f2, %f3}") "/* @h2 */\n" COMMIT WAIT(0),
     "wgmma-register @h2 @h1", 0, false},
    {FENCE SS(D) "/* @i1 */\n mov.b32 %r1, %f1;\n" RS(E) "/* @i2 */\n" COMMIT WAIT(0),
     "wgmma-register @i2 @i1", 0, false},
    {FENCE SS(D) "/* @j1 */\n wgmma.mma_async.sync.aligned.m64n8k8.f32.tf32.tf32 " D
     ", %rd1, %rd1, 1, 1, 1; /* @j2 */\n" COMMIT WAIT(0), "wgmma-register @j2 @j1", 0, false},
    {FENCE SS(D) "/* @k1 */\n" COMMIT "@%p2 st.shared.u32 [tile+2044], 0; /* @k2 */\n" WAIT(0),
     "async-race @k2 @k1; ?proxy-fence", 0, false},

    /* One thread frees what all four warps have loaded A from. */
    {LOAD_A FENCE RS(D) COMMIT WAIT(0) "@%p2 st.shared.u32 [tile+2044], 0;", "", 16, false},
    {LOAD_A "/* @q1 */\n" FENCE SS(D) COMMIT WAIT(0)
     "@%p2 st.shared.u32 [tile+2044], 0; /* @q2 */\n", "race @q1 @q2", 0, false},

    /* Fences. */
    {SS(D) "/* @l1 */\n" COMMIT WAIT(0), "warning wgmma-fence @l1", 0, false},
    {FENCE "neg.f32 %f4, %f9; /* @m1 */\n" COPY_E_TO_D SS(D) "/* @m2 */\n" COMMIT WAIT(0),
     "warning wgmma-fence @m2 @m1", 0, false},
    {FENCE SS(D) COMMIT WAIT(0) USE(n1) SS(D) "/* @n2 */\n" COMMIT WAIT(0),
     "warning wgmma-fence @n2 @n1", 0, false},
    {FENCE "ld.shared.u32 %r2, [tile]; /* @o1 */\n" RS(D) "/* @o2 */\n" COMMIT WAIT(0),
     "warning wgmma-fence @o2 @o1", 0, false},
    {FENCE SS(D) COMMIT WAIT(0) SS(D) COMMIT WAIT(0) USE(p1) FENCE SS(D) COMMIT WAIT(0),
     "", 48, false},
};

static const char skeleton[] = PTX_KERNEL(
    ".shared .align 128 .b8 tile[2048]; .local .align 4 .b8 spill[8];\n"
    "mov.b32 %r0, 0x3C003C00; mov.b32 %r1, %r0; mov.b32 %r2, %r0; mov.b32 %r3, %r0;\n"
    "mov.u32 %r4, tile; mad.lo.u32 %r5, %thread, 16, %r4;\n"
    "st.shared.v4.b32 [%r5], {%r0, %r0, %r0, %r0}; fence.proxy.async; bar.sync 0;\n"
    "shr.u32 %r4, %r4, 4; cvt.u64.u32 %rd1, %r4; or.b64 %rd1, %rd1, 0x1000080000;\n"
    "mad.wide.u32 %rd0, %thread, 8, %out; setp.gt.u32 %p0, %thread, 128;\n"
    "setp.eq.u32 %p2, %thread, 127;\n"
    "mov.f32 %f9, 0f00000000; mov.f32 %f0, %f9; mov.f32 %f1, %f9; mov.f32 %f2, %f9;\n"
    "mov.f32 %f3, %f9;" COPY_D_TO_E "$\n"
    "end: st.global.f32 [%rd0], %f0;");
/* clang-format on */

enum { SCENARIOS = sizeof scenarios / sizeof *scenarios, MOST_TEXT = 1 << 16 };

/* One kernel for them all, since each costs a run of the compiler. */
static void write_kernel(char *text)
{
    const char *gap = strchr(skeleton, '$');
    size_t length = (size_t)(gap - skeleton);
    memcpy(text, skeleton, length);
    for (size_t i = 0; i < SCENARIOS; i++) {
        length += (size_t)snprintf(text + length, MOST_TEXT - length,
                                   "{ setp.ne.u32 %%p1, %%variant, %zu; @%%p1 bra next;\n"
                                   "%s\nbra end; next: }\n",
                                   i, scenarios[i].body);
        assert_true(length < MOST_TEXT - sizeof skeleton);
    }
    (void)snprintf(text + length, MOST_TEXT - length, "%s", gap + 1);
}

static void tells_uses_from_copies(void **state)
{
    (void)state;
    static char text[MOST_TEXT];
    write_kernel(text);
    for (uint32_t i = 0; i < SCENARIOS; i++) {
        const scenario *each = &scenarios[i];
        const ptx_run run = {
            .text = text, .variant = i, .threads = 128, .options = {.strict = each->strict}};
        if (each->findings[0] == '\0') {
            uint32_t expected = 0;
            memcpy(&expected, &each->result, sizeof expected);
            ptx_assert_words(&run, &expected, 1);
        } else {
            ptx_assert_findings(&run, each->findings);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(tells_uses_from_copies)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
