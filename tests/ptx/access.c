/* ld, st, mov, cvta, isspacep, fences and cache hints. */
#include "harness/variants.h"

#define VARIABLES                                                                                  \
    ".global .align 16 .u32 g[4] = {5, 6, 7, 8};\n"                                                \
    ".const .align 16 .u32 table[4] = {50, 60, 70, 80};\n"                                         \
    ".shared .align 16 .u32 s[4];\n"
#define CLUSTER_SYNC "barrier.cluster.arrive; barrier.cluster.wait;\n"

/* clang-format off */
static void moves_every_width(void **state)
{
    (void)state;
    static const uint32_t input[] = {0x8182F3F4, 0x11223344, 0x55667788, 0x99AABBCC};
    const ptx_run run = {.input = input, .input_bytes = sizeof input, .text = PTX_KERNEL(
        ".reg .b128 %q; .reg .b8 %b<4>;\n"
        "ld.global.s8 %r0, [%in]; ld.global.nc.L1::evict_last.L2::128B.u8 %r1, [%in+1];\n"
        "ld.volatile.s16 %r2, [%in+2]; ldu.global.u16 %r3, [%in+2];\n"
        "st.global.wt.v4.b32 [%out], {%r0, %r1, %r2, %r3};\n"
        "createpolicy.fractional.L2::evict_last.L2::evict_first.b64 %rd9, 0.5;\n"
        "ld.global.cg.L2::cache_hint.s32 %rd0, [%in], %rd9; st.weak.u64 [%out+16], %rd0;\n"
        "ld.acquire.gpu.v4.u8 {%b0, %b1, %b2, %b3}, [%in+4]; mov.b32 %r0, {%b3, %b2, %b1, %b0};\n"
        "st.mmio.relaxed.sys.u32 [%out+24], %r0; st.release.cta.u8 [%out+29], %r0;\n"
        "ld.relaxed.sys.b128 %q, [%in]; mov.b128 {%rd0, %rd1}, %q; mov.b128 %q, {%rd1, %rd0};\n"
        "st.relaxed.gpu.b128 [%out+32], %q;\n"
        "mov.b64 {_, %h1, %h2, _}, %rd0; mov.b32 %r0, {%h2, %h1}; mov.b64 {%r1, _}, %rd1;\n"
        "mov.v2.b32 {%r0, %r1}, {%r1, %r0}; st.volatile.global.v2.u32 [%out+48], {%r0, %r1};\n"
        "prefetch.global.L2 [%in+99999]; prefetchu.L1 [%in];\n"
        "applypriority.global.L2::evict_normal [%in], 128;\n")};
    static const uint32_t expected[] = {
        0xFFFFFFF4, 0xF3, 0xFFFF8182, 0x8182, 0x8182F3F4, 0xFFFFFFFF, 0x44332211, 0x1100,
        0x55667788, 0x99AABBCC, 0x8182F3F4, 0x11223344, 0x55667788, 0x81823344};
    ptx_assert_words(&run, expected, COUNT(expected));
}

/* Leaves at `offset` a hexadecimal digit for each window that holds %rd0. */
#define WINDOWS(offset) "call (%r1), windows, (%rd0); st.global.u32 [%out+" #offset "], %r1;\n"
#define IS_IN(space, digit) "isspacep." space " %p, %a; @%p or.b32 %w, %w, " digit ";\n"

static const char spaces[] = VARIABLES
    ".func (.reg .b32 %w) windows(.reg .b64 %a) { .reg .pred %p; mov.u32 %w, 0;\n"
    IS_IN("global", "1") IS_IN("const", "0x10") IS_IN("shared", "0x100")
    IS_IN("shared::cluster", "0x1000") IS_IN("local", "0x10000") IS_IN("param", "0x100000") "}\n"
    PTX_KERNEL(
    ".local .align 8 .u32 own[2]; mov.u32 %r9, %cluster_ctarank; setp.ne.u32 %p1, %r9, 1;\n"
    "@%p1 ret;\n"
    PTX_VARIANT(0,
        "cvta.global.u64 %rd0, g;" WINDOWS(0) "cvta.const.u64 %rd0, table;" WINDOWS(4)
        "cvta.shared.u64 %rd0, s;" WINDOWS(8) "mapa.u64 %rd0, %rd0, 0;" WINDOWS(12)
        "cvta.local.u64 %rd0, own;" WINDOWS(16) "cvta.param.u64 %rd0, in;" WINDOWS(20)
        "mov.u64 %rd0, 0;" WINDOWS(24))
    "mov.b32 %r0, table; ld.const.u32 %r1, [%r0+4]; ld.const.u32 %r2, [table+8];\n"
    "cvta.const.u64 %rd0, table+12; ld.u32 %r3, [%rd0];\n"
    "mov.b32 %r0, variant; cvt.u64.u32 %rd0, %r0; cvta.param.u64 %rd0, %rd0; ld.u32 %r4, [%rd0];\n"
    "st.global.v4.u32 [%out], {%r1, %r2, %r3, %r4};\n"
    "cvta.to.param.u64 %rd0, %rd0; ld.param.u32 %r1, [%rd0];\n"
    "cvta.local.u64 %rd0, own; st.u32 [%rd0+4], 9; cvta.to.local.u64 %rd0, %rd0;\n"
    "cvt.u32.u64 %r0, %rd0; ld.volatile.local.u32 %r2, [%r0+4];\n"
    "st.u32 [s+4], 11; cvta.shared.u64 %rd0, s+4; cvta.to.shared.u64 %rd0, %rd0;\n"
    "ld.shared.u32 %r3, [%rd0]; cvt.u32.u64 %r4, %rd0; st.v4.u32 [%out+16], {%r1, %r2, %r3, %r4};\n");
/* clang-format on */

/* As measured on an H200. */
static void tells_the_windows_apart(void **state)
{
    (void)state;
    static const uint32_t expected[] = {1, 0x10, 0x1100, 0x1000, 0x10000, 0x100001, 1};
    ptx_assert_words(&(ptx_run){spaces, .ctas = 2, .cluster = 2}, expected, COUNT(expected));
}

static void converts_addresses_of_either_width(void **state)
{
    (void)state;
    static const uint32_t expected[] = {60, 70, 80, 1, 1, 9, 11, 0x1000404};
    ptx_assert_words(&(ptx_run){spaces, .variant = 1, .ctas = 2, .cluster = 2}, expected,
                     COUNT(expected));
}

/* clang-format off */
static void finds_bad_addresses(void **state)
{
    (void)state;
    static const char text[] = VARIABLES PTX_KERNEL(
        ".local .align 8 .u32 own[2]; mov.u32 %r9, %cluster_ctarank; setp.ne.u32 %p1, %r9, 1;\n"
        "@%p1 bra REST; cvta.shared.u64 %rd1, s; cvta.const.u64 %rd2, table;\n"
        "cvta.local.u64 %rd3, own; cvta.param.u64 %rd4, variant; mov.u32 %r2, s;\n"
        PTX_VARIANT(0, "ld.global.u32 %r1, [%rd1]; /* @global */")
        PTX_VARIANT(1, "st.u32 [%rd2], 1; /* @constant */")
        PTX_VARIANT(2, "st.u32 [%rd4], 1; /* @argument */")
        PTX_VARIANT(3, "ld.const.u32 %r1, [%in]; /* @not_constant */")
        PTX_VARIANT(4, "and.b32 %r2, %r2, 0xFFFFFF; st.shared.u32 [%r2], 1; /* @no_rank */")
        PTX_VARIANT(5, "ld.acquire.gpu.u32 %r1, [%rd3]; /* @ordered_local */")
        PTX_VARIANT(6, "st.local.u32 [own+8], 1; /* @past_frame */")
        PTX_VARIANT(7, "st.u32 [%rd3+100000], 1; /* @deep_in_stack */")
        PTX_VARIANT(8, "ld.const.u32 %r1, [table+16]; /* @past_table */")
        PTX_VARIANT(9, "ld.param.u32 %r1, [variant+4]; /* @past_arguments */")
        PTX_VARIANT(10, "ld.global.v4.u32 {%r1, %r2, %r3, %r4}, [%in+8]; /* @vector */")
        PTX_VARIANT(11, "ld.local.u32 %r1, [own+2]; /* @odd_local */")
        PTX_VARIANT(12, "st.shared.u32 [s+16], 1; /* @past_shared */")
        PTX_VARIANT(13, "cvta.to.shared.u64 %rd0, %in; ld.shared.u32 %r1, [%rd0]; /* @cast */")
        PTX_VARIANT(14, "cvta.to.shared.u64 %rd0, %in; cvta.to.local.u64 %rd0, %in;")
        "REST: setp.eq.u32 %p1, %variant, 4; @!%p1 ret;" CLUSTER_SYNC);
    static const char *const outlines[] = {
        "wrong-space @global", "wrong-space @constant", "wrong-space @argument",
        "wrong-space @not_constant", "wrong-space @no_rank", "wrong-space @ordered_local",
        "out-of-bounds @past_frame", "out-of-bounds @deep_in_stack", "out-of-bounds @past_table",
        "out-of-bounds @past_arguments", "misaligned @vector", "misaligned @odd_local",
        "out-of-bounds @past_shared", "wrong-space @cast", ""};
    ptx_assert_variants((ptx_run){text, .ctas = 2, .cluster = 2}, outlines, COUNT(outlines));
}

/* CTA 0 writes g and then a flag, which CTA 1 awaits before it reads g. */
#define PUBLISH(number, write, read)                                                               \
    PTX_VARIANT(number, "@%p1 bra R" #number "; " write " ret;\nR" #number ": " read)
#define AWAIT(number, load) "W" #number ": " load " setp.eq.u32 %p2, %r1, 0; @%p2 bra W" #number ";"

static void orders_by_strength_and_scope(void **state)
{
    (void)state;
    static const char text[] = VARIABLES PTX_KERNEL(
        "mov.u32 %r9, %ctaid.x; setp.ne.u32 %p1, %r9, 0; @%p1 bra GO;\n"
        "st.global.u32 [g], 1; /* @write */\nGO:"
        PUBLISH(0, "st.release.gpu.u8 [%out], 1;",
                AWAIT(0, "ld.acquire.gpu.u8 %r1, [%out];") "bra READ;")
        PUBLISH(1, "membar.gl; st.volatile.u16 [%out], 1;",
                AWAIT(1, "ld.volatile.u16 %r1, [%out];") "fence.acq_rel.sys; bra READ;")
        PUBLISH(2, "st.release.gpu.v4.u32 [%out], {0, 0, 0, 1};",
                AWAIT(2, "ld.acquire.gpu.v4.u32 {%r2, %r3, %r4, %r1}, [%out];") "bra READ;")
        PUBLISH(3, "red.release.gpu.add.u32 [%out+4], 1;",
                AWAIT(3, "ld.acquire.gpu.v2.u32 {%r2, %r1}, [%out];") "bra READ;")
        PUBLISH(4, "st.volatile.u8 [%out], 1;", AWAIT(4, "ld.volatile.u8 %r1, [%out];") "bra READ;")
        PUBLISH(5, "membar.cta; st.volatile.u16 [%out], 1;",
                AWAIT(5, "ld.volatile.u16 %r1, [%out];") "fence.sc.gpu; bra READ;")
        PUBLISH(6, "", AWAIT(6, "ld.relaxed.gpu.v4.u32 {%r2, %r3, %r4, %r1}, [%out]; /* @poll */\n"))
        PUBLISH(7, "discard.global.L2 [%in], 128; /* @discard */\n", "ld.u32 %r1, [%in+64]; /* @kept */")
        "READ: ld.global.u32 %r1, [g]; /* @read */\n");
    static const char *const outlines[] = {
        "", "", "", "", "race @write @read", "race @write @read", "deadlock @poll",
        "race @discard @kept"};
    ptx_assert_variants((ptx_run){text, .ctas = 2, .options.poll_budget = 10000}, outlines,
                        COUNT(outlines));
}

static void fences_the_async_proxy(void **state)
{
    (void)state;
    static const char text[] = VARIABLES PTX_KERNEL(
        "st.shared.v4.u32 [s], {1, 2, 3, 4}; /* @fill */\n"
        PTX_VARIANT(0, "fence.proxy.async; bra COPY;")
        PTX_VARIANT(1, "fence.proxy.async.shared::cta; bra COPY;")
        PTX_VARIANT(2, "fence.proxy.async::generic.release.sync_restrict::shared::cta.cluster; bra COPY;")
        PTX_VARIANT(3, "fence.proxy.async.global; bra COPY;")
        "membar.proxy.alias; fence.mbarrier_init.release.cluster;\n"
        "fence.acquire.sync_restrict::shared::cluster.cluster;\n"
        "COPY: cp.async.bulk.global.shared::cta.bulk_group [%out], [s], 16; /* @copy */\n"
        "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;\n");
    static const char *const outlines[] = {"", "", "", "proxy-fence @fill @copy",
                                           "proxy-fence @fill @copy"};
    ptx_assert_variants((ptx_run){.text = text}, outlines, COUNT(outlines));
}
/* clang-format on */

#define REFUSED(statement, words)                                                                  \
    ptx_assert_refused(VARIABLES PTX_KERNEL(statement " /* @refused */\n"), words)

static void refuses_malformed_accesses(void **state)
{
    (void)state;
    REFUSED("st.param.u32 [variant], 1;", "read-only");
    REFUSED("st.const.u32 [%in], 1;", "state space");
    REFUSED("ld.relaxed.u32 %r1, [%in];", "needs a scope");
    REFUSED("ld.release.gpu.u32 %r1, [%in];", ".release");
    REFUSED("ld.mmio.relaxed.gpu.u32 %r1, [%in];", ".relaxed.sys");
    REFUSED("ld.global.v4.u64 {%rd0, %rd1, %rd2, %rd3}, [%in];", "at most 16 bytes");
    REFUSED("ld.global.u32 %r1, [s];", "another state space");
    REFUSED("mov.b32 %r1, {%h0, %h1, %h2};", "3 parts");
    REFUSED("cvta.u64 %rd1, %in;", "state space");
    REFUSED("fence.sc;", "needs a scope");
    REFUSED("fence.proxy.tensormap::generic.release.gpu;", "tensormap::generic` is not modelled");
    REFUSED("discard.global.L2 [%in], 64;", "128");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(moves_every_width),
                                       cmocka_unit_test(tells_the_windows_apart),
                                       cmocka_unit_test(converts_addresses_of_either_width),
                                       cmocka_unit_test(finds_bad_addresses),
                                       cmocka_unit_test(orders_by_strength_and_scope),
                                       cmocka_unit_test(fences_the_async_proxy),
                                       cmocka_unit_test(refuses_malformed_accesses)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
