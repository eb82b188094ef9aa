/* mbarriers, and stores and signals across a cluster. */
#include "harness/ptx.h"

#define ON_BARRIER ".mbarrier::complete_tx::bytes"
#define WAIT(operands) "{ .reg .pred p; again: mbarrier.try_wait" operands "; @!p bra again; }\n"
#define CLUSTER_SYNC                                                                               \
    "barrier.cluster.arrive.release.aligned; barrier.cluster.wait.acquire.aligned;\n"

static void counts_follow_each_form(void **state)
{
    (void)state;
    static const char text[] = PTX_KERNEL(
        ".shared .b64 bar; mov.u64 %rd1, bar; cvta.shared.u64 %rd1, %rd1;\n"
        "mbarrier.init.b64 [%rd1], 10;\n"
        "mbarrier.arrive.noComplete.shared.b64 %rd2, [bar], 2;\n"
        "mbarrier.pending_count.b64 %r10, %rd2;\n"
        "mbarrier.arrive.b64 _, [%rd1]; mbarrier.arrive.relaxed.cta.shared::cta.b64 _, [bar], 2;\n"
        "mbarrier.arrive_drop.noComplete.release.cta.b64 %rd3, [%rd1], 3;\n"
        "mbarrier.pending_count.b64 %r11, %rd3;\n"
        "mbarrier.arrive.expect_tx.release.cluster.shared.b64 %rd4, [bar], 24;\n"
        "mbarrier.expect_tx.relaxed.cta.shared::cta.b64 [bar], 8;\n"
        "mbarrier.arrive_drop.shared.b64 _, [bar];\n"
        "mbarrier.complete_tx.b64 [%rd1], 16;\n"
        "mbarrier.test_wait.b64 %p1, [%rd1], %rd4; selp.u32 %r12, 1, 0, %p1;\n"
        "mbarrier.complete_tx.relaxed.cluster.shared::cluster.b64 [bar], 16;\n"
        "mbarrier.try_wait.acquire.cluster.shared.b64 %p1, [bar], %rd4, 1000;\n"
        "selp.u32 %r13, 1, 0, %p1;\n"
        "mbarrier.arrive.noComplete.shared.b64 %rd2, [bar], 1;\n"
        "mbarrier.pending_count.b64 %r14, %rd2; mbarrier.inval.shared.b64 [bar];\n"
        "st.shared.u64 [bar], 0;\n"
        "st.global.v4.u32 [%out], {%r10, %r11, %r12, %r13}; st.global.u32 [%out + 16], %r14;\n");
    ptx_assert_words(&(ptx_run){.text = text}, (uint32_t[]){10, 5, 0, 1, 6}, 5);
}

enum { CORRECT, SAYS_CTA, EXPECTS_AT_CTA, BAD_RANK, DOES_NOT_WAIT };

/* clang-format off */
/* Rank 1 sends to rank 0. %r2 and %r3 are the shared addresses there, %rd2 and %rd3 the generic. */
static const char exchange[] = PTX_KERNEL(
    ".shared .align 16 .b32 data[16]; .shared .b64 bar; .reg .b128 wide;\n"
    "mov.u32 %r1, %cluster_ctarank; setp.eq.u32 %p1, %r1, 0; setp.eq.u32 %p2, %variant, 1;\n"
    "setp.eq.u32 %p3, %variant, 2; setp.eq.u32 %p4, %variant, 3; setp.eq.u32 %p5, %variant, 4;\n"
    "mbarrier.init.shared.b64 [bar], 2; st.shared.v4.u32 [data + 48], {6, 6, 6, 6};\n" CLUSTER_SYNC
    "@%p1 bra receive;\n"
    "@%p4 mapa.shared::cluster.u32 %r2, data, 2; /* @rank */\n"
    "mapa.shared::cluster.u32 %r2, data, 0; mapa.shared::cluster.u32 %r3, bar, 0;\n"
    "mov.u64 %rd1, data; cvta.shared.u64 %rd1, %rd1; mapa.u64 %rd2, %rd1, 0;\n"
    "mov.u64 %rd4, bar; cvta.shared.u64 %rd4, %rd4; mapa.u64 %rd3, %rd4, 0;\n"
    "getctarank.u64 %r4, %rd1; getctarank.shared::cluster.u32 %r5, %r2;\n"
    "@%p2 mbarrier.arrive.shared::cta.b64 _, [%r3]; /* @cta */\n"
    "@%p3 mbarrier.expect_tx.shared::cta.b64 [%r3], 4; /* @expect */\n"
    "st.async.weak.shared::cluster" ON_BARRIER ".v4.b32 [%r2], {%r4, %r5, 3, 4}, [%r3];\n"
    "st.async" ON_BARRIER ".v2.u64 [%rd2 + 16], {0x600000005, 0x800000007}, [%rd3];\n"
    "mov.u64 %rd5, 9; mov.u64 %rd6, 11; mov.b128 wide, {%rd5, %rd6};\n"
    "st.async.shared::cluster" ON_BARRIER ".b128 [%r2 + 32], wide, [%r3];\n"
    "red.async.relaxed.cluster.shared::cluster" ON_BARRIER ".min.s32 [%r2 + 48], -1, [%r3];\n"
    "red.async.relaxed.cluster" ON_BARRIER ".xor.b32 [%rd2 + 52], 3, [%rd3];\n"
    "red.async.relaxed.cluster" ON_BARRIER ".add.u64 [%rd2 + 56], 0xFFFFFFFF, [%rd3];\n"
    "mbarrier.arrive.expect_tx.release.cluster.shared::cluster.b64 _, [%r3], 64; bra leave;\n"
    "receive: mbarrier.arrive.shared.b64 %rd7, [bar]; @%p5 bra copy;\n"
    WAIT(".acquire.cluster.shared.b64 p, [bar], %rd7")
    "copy: mov.u32 %r6, data; add.u32 %r7, %r6, 64;\n"
    "next: ld.shared.u32 %r8, [%r6]; st.global.u32 [%out], %r8; add.u64 %out, %out, 4;\n"
    "add.u32 %r6, %r6, 4; setp.ne.u32 %p6, %r6, %r7; @%p6 bra next;\n"
    "leave: barrier.cluster.arrive.relaxed; barrier.cluster.wait;\n");
/* clang-format on */

static ptx_run exchange_of(uint32_t variant)
{
    return (ptx_run){.text = exchange, .variant = variant, .ctas = 2, .cluster = 2};
}

static void a_peer_sends_data(void **state)
{
    (void)state;
    const ptx_run run = exchange_of(CORRECT);
    const uint32_t expected[] = {1, 0, 3, 4, 5, 6, 7, 8, 9, 0, 11, 0, UINT32_MAX, 5, 5, 7};
    ptx_assert_words(&run, expected, COUNT(expected));
    assert_int_equal(dw_last_verdict(), DW_VERDICT_PROVED);
}

static void misuse_is_found(void **state)
{
    (void)state;
    static const char *const outlines[] = {[SAYS_CTA] = "mbarrier-remote @cta",
                                           [EXPECTS_AT_CTA] = "mbarrier-remote @expect",
                                           [BAD_RANK] = "cluster-rank @rank",
                                           [DOES_NOT_WAIT] =
                                               "peer-lifetime; ?async-race; ?uninitialized-read"};
    for (uint32_t variant = SAYS_CTA; variant < COUNT(outlines); variant++) {
        const ptx_run run = exchange_of(variant);
        ptx_assert_findings(&run, outlines[variant]);
    }
}

static void malformed_forms_are_refused(void **state)
{
    (void)state;
    ptx_assert_refused(PTX_KERNEL("mbarrier.init.global.b64 [%out], 1; /* @refused */\n"),
                       "generic");
    ptx_assert_refused(PTX_KERNEL("mbarrier.arrive.shared::cluster.b64 %rd1, [%r1];\n"),
                       "no token");
    ptx_assert_refused(PTX_KERNEL("mbarrier.arrive.acquire.cta.b64 _, [%rd1];\n"), "`.acquire`");
    ptx_assert_refused(PTX_KERNEL("mbarrier.arrive.expect_tx.b64 _, [%rd1];\n"), "takes 3");
    ptx_assert_refused(PTX_KERNEL("mbarrier.test_wait.b64 %p1, [%rd1], %rd2, 5;\n"), "takes 3");
    ptx_assert_refused(PTX_KERNEL("mbarrier.try_wait.gpu.b64 %p1, [%rd1], %rd2;\n"), "`.gpu`");
    ptx_assert_refused(PTX_KERNEL("mapa.u32 %r1, %r2, 0;\n"), "`.u32`");
    ptx_assert_refused(PTX_KERNEL("st.async.release.gpu.global.u32 [%out], 1;\n"), "sm_100");
    ptx_assert_refused(PTX_KERNEL("st.async.mbarrier::complete_tx::bytes.v4.b64 [%rd1], "
                                  "{1, 2, 3, 4}, [%rd2];\n"),
                       "at most 16 bytes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_follow_each_form), cmocka_unit_test(a_peer_sends_data),
        cmocka_unit_test(misuse_is_found), cmocka_unit_test(malformed_forms_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
