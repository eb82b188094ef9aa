/* Misuse of wmma and setmaxnreg, and matrix instructions that are refused. The difftest cases
 * ptx_wmma_ and ptx_*_spellings hold the results to a GPU's. */
#include <stdio.h>

#include "harness/ptx.h"

#define EIGHT "{%r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7}"
#define FOUR "{%r0, %r1, %r2, %r3}"
#define LOAD_A "wmma.load.a.sync.aligned.row.m16n16k16"
#define STORE_D "wmma.store.d.sync.aligned.row.m16n16k16"
#define WGMMA "wgmma.mma_async.sync.aligned"

/* `in` has an offset in bytes, a stride, and what each lane adds to that. */
/* clang-format off */
static const char wmma_kernel[] = PTX_KERNEL(
    ".shared .align 32 .b8 tile[1024];\n"
    "ld.global.v4.u32 {%r10, %r11, %r12, _}, [%in]; mad.lo.u32 %r11, %r12, %thread, %r11;\n"
    "cvt.u64.u32 %rd1, %r10; add.u64 %rd1, %rd1, %out; mov.u32 %r13, tile;\n"
    "add.u32 %r10, %r10, %r13; cvta.shared.u64 %rd2, tile;\n"
    "ways: .branchtargets global, shared, synced, racing, space, partial; brx.idx %variant, ways;\n"
    "global: " LOAD_A ".global.f16 " EIGHT ", [%rd1], %r11; ret; /* @global */\n"
    "synced: racing: " STORE_D ".shared.f32 [tile], " EIGHT "; /* @store */\n"
    "setp.eq.u32 %p1, %variant, 2; @%p1 bar.warp.sync -1;\n"
    "shared: " LOAD_A ".shared.f16 " EIGHT ", [%r10], %r11; ret; /* @shared */\n"
    "space: " LOAD_A ".global.f16 " EIGHT ", [%rd2]; ret; /* @space */\n"
    "partial: setp.eq.u32 %p1, %thread, 7; @%p1 ret;\n"
    LOAD_A ".f16 " EIGHT ", [%out]; /* @partial */\n");
/* clang-format on */

enum { GLOBAL, SHARED, SYNCED, RACING, SPACE, PARTIAL };

static void finds_misuse_of_wmma(void **state)
{
    static const struct {
        uint32_t variant;
        uint32_t input[3];
        bool strict;
        const char *findings;
    } trials[] = {
        {GLOBAL, {4, 18, 0}, false, ""},
        {GLOBAL, {32, 32, 0}, true, ""},
        {GLOBAL, {16, 16, 0}, true, "misaligned @global"},
        {GLOBAL, {2, 16, 0}, false, "misaligned @global"},
        {GLOBAL, {0, 17, 0}, false, "misaligned @global"},
        {GLOBAL, {0, 0, 0}, false, ""},
        {GLOBAL, {0, 0, 0}, true, "invalid-argument @global"},
        {GLOBAL, {PTX_WORDS * 4 - 512, 16, 0}, false, ""},
        {GLOBAL, {PTX_WORDS * 4 - 508, 16, 0}, false, "out-of-bounds @global"},
        {GLOBAL, {0, 16, 16}, false, "divergence @global"},
        {SHARED, {0, 16, 0}, false, "warning uninitialized-read @shared"},
        {SYNCED, {16, 24, 0}, false, ""},
        {SYNCED, {8, 16, 0}, false, "misaligned @shared"},
        {SYNCED, {0, 20, 0}, false, "misaligned @shared"},
        {RACING, {0, 16, 0}, false, "race @store @shared"},
        {SPACE, {0}, false, "wrong-space @space"},
        {PARTIAL, {0}, false, "divergence @partial"},
    };
    (void)state;
    for (size_t i = 0; i < sizeof trials / sizeof *trials; i++) {
        const ptx_run run = {.text = wmma_kernel,
                             .variant = trials[i].variant,
                             .threads = DW_WARP_SIZE,
                             .options = {.strict = trials[i].strict},
                             .input = trials[i].input,
                             .input_bytes = sizeof trials[i].input};
        ptx_assert_findings(&run, trials[i].findings);
    }
}

/* The counts are those that `ptxas -v` 13.0 prints. Raising to 24 makes the report name them. */
static void starts_with_the_registers_that_ptxas_gives(void **state)
{
    static const struct {
        const char *directives;
        uint32_t registers;
    } trials[] = {
        {".maxntid 384 .minnctapersm 1", 168},
        {".maxntid 256, 1, 1 .minnctapersm 1", 232},
        {".maxntid 32, 9 .minnctapersm 2 .maxnreg 200", 96},
        {".maxnreg 104 .reqntid 128 .minnctapersm 1", 104},
        {".maxntid 384", 0},
    };
    (void)state;
    for (size_t i = 0; i < sizeof trials / sizeof *trials; i++) {
        char text[1024];
        (void)snprintf(text, sizeof text,
                       ".visible .entry k(.param .u64 in, .param .u64 out, .param .u32 v) %s {\n"
                       "setmaxnreg.inc.sync.aligned.u32 24; /* @inc */\n"
                       "bar.sync 0; setmaxnreg.inc.sync.aligned.u32 232; }\n",
                       trials[i].directives);
        const dw_status status = ptx_launch(&(ptx_run){.text = text, .threads = 128}, NULL, 0);
        assert_int_equal(status == DW_OK, trials[i].registers == 0);
        (void)snprintf(text, sizeof text,
                       "@inc: error[setmaxnreg]: `setmaxnreg.inc 24` would lower the %u registers "
                       "that each thread has",
                       trials[i].registers);
        if (trials[i].registers != 0) {
            assert_report(text);
        } else {
            assert_findings("warning setmaxnreg");
        }
    }
}

static void refuses_what_has_no_meaning(void **state)
{
#define REFUSED(statement, words)                                                                  \
    {                                                                                              \
        PTX_KERNEL(statement "; /* @refused */\n"), words                                          \
    }
    static const char *const trials[][2] = {
        REFUSED("mma.sp.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 %r0", "`mma.sp` is not"),
        REFUSED("mma.sync.aligned.m16n8k8.row.row.f32.f16.f16.f32 %r0", "has this form"),
        REFUSED("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 " FOUR ", %r0, %r0, " FOUR,
                "needs 2"),
        REFUSED("ldmatrix.sync.aligned.m16n16.x1.b8 %r0, [%r1]", "`.m8n8`"),
        REFUSED("ldmatrix.sync.aligned.m8n8.x1.global.b16 %r0, [%in]", "shared memory"),
        REFUSED("wgmma.mma_async.sp.sync.aligned.m64n8k32.f32.f16.f16 %r0", "async.sp` is not"),
        REFUSED(WGMMA ".m64n40k32.s32.s8.s8 " FOUR ", %rd0, %rd0, 1", "no such shape"),
        REFUSED(WGMMA ".m64n8k16.f16.bf16.bf16 " FOUR ", %rd0, %rd0, 1", "these types"),
        REFUSED(WGMMA ".m64n8k8.f32.tf32.tf32 " FOUR ", %rd0, %rd0, 1, 1, 2", "1 or -1"),
        REFUSED(WGMMA ".m64n8k8.f32.tf32.tf32 " FOUR ", %rd0, %rd0, 1, 1, 1, 0, 0", "takes 6"),
        REFUSED(WGMMA ".m64n8k32.s32.s8.s8 {%r0, %r1, %rd2, 0}, %rd0, %rd0, 1", "32 bits"),
        REFUSED("setmaxnreg.inc.sync.aligned.u32 100", "multiple of 8"),
        REFUSED(LOAD_A ".tf32 " FOUR ", [%in]", "no such fragment"),
        REFUSED(LOAD_A ".local.bf16 " FOUR ", [%in]", "global memory"),
        REFUSED("wmma.load.a.sync.aligned.col.m8n8k32.s4 %r0, [%in]", "`.row`"),
        REFUSED("wmma.mma.sync.aligned.row.col.m8n8k32.s32.s4.u4.s32 %r0", "has this form"),
        {".version 8.0\n.target sm_90\n.address_size 64\n" PTX_KERNEL("wgmma.fence.sync.aligned;"),
         "sm_90a"},
    };
    (void)state;
    for (size_t i = 0; i < sizeof trials / sizeof *trials; i++) {
        ptx_assert_refused(trials[i][0], trials[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_misuse_of_wmma),
        cmocka_unit_test(starts_with_the_registers_that_ptxas_gives),
        cmocka_unit_test(refuses_what_has_no_meaning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
