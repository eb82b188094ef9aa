/* Special registers, and where shared variables lie. The numbers were measured on an H200. */
#include "harness/variants.h"

#define PUT(offset, value) "mov.u32 %r0, " value "; st.global.u32 [%out+" #offset "], %r0;\n"

/* clang-format off */
static const char registers[] = PTX_KERNEL(
    ".shared .b8 s[200]; mov.u32 %r0, s; mov.u32 %r1, %reserved_smem_offset_1;\n"
    "mov.u32 %r2, %envreg1; mov.u32 %r3, %envreg2; mov.b64 %rd0, {%r3, %r2};\n"
    PTX_VARIANT(0,
        PUT(0, "%nsmid") PUT(4, "%nwarpid") PUT(8, "%total_smem_size") PUT(12, "%aggr_smem_size")
        PUT(16, "%reserved_smem_offset_begin") PUT(20, "%reserved_smem_offset_end")
        PUT(24, "%reserved_smem_offset_cap") PUT(28, "%r3")
        "mov.pred %p1, %is_explicit_cluster; selp.u32 %r4, 1, 0, %p1;" PUT(32, "%r4"))
    PTX_VARIANT(1, "st.shared.u32 [%r1+284], 7; ld.shared.u32 %r4, [%r1+284];" PUT(0, "%r4"))
    PTX_VARIANT(2, "st.shared.u32 [%r1+288], 7; /* @beyond */")
    PTX_VARIANT(3,
        "red.release.gpu.add.u32 [%rd0+4], 1; mov.u32 %r5, %nctaid.x;\n"
        "ALL: ld.acquire.gpu.u32 %r4, [%rd0+4]; setp.ne.u32 %p1, %r4, %r5; @%p1 bra ALL;\n"
        "red.add.u32 [%out], %r4;")
    PTX_VARIANT(4,
        "mov.u64 %rd1, %globaltimer; SECOND: mov.u64 %rd2, %globaltimer; sub.u64 %rd2, %rd2, %rd1;\n"
        "setp.lt.u64 %p1, %rd2, 1000000000; @%p1 bra SECOND; red.add.u32 [%out], 1;")
    PTX_VARIANT(5,
        "setp.eq.u32 %p1, %thread, 0; @%p1 bra TIMED; WORK: ld.global.u32 %r4, [%in];\n"
        "add.u32 %r6, %r6, 1; setp.lt.u32 %p1, %r6, 100000; @%p1 bra WORK;\n"
        "st.volatile.u32 [%out], 1; ret;\n"
        "TIMED: mov.u32 %r5, %clock; POLL: mov.u32 %r6, %clock; sub.u32 %r6, %r6, %r5;\n"
        "setp.gt.u32 %p1, %r6, 1000000; @%p1 trap;\n"
        "ld.volatile.u32 %r4, [%out]; setp.eq.u32 %p1, %r4, 0; @%p1 bra POLL;")
    "mov.u64 %rd1, %gridid; mov.u64 %rd2, %clock64; st.v2.u64 [%out], {%rd1, %rd2};\n");

static void lays_out_shared_memory_as_ptxas_does(void **state)
{
    (void)state;
    const ptx_run run = {.text =
        ".shared .align 16 .b8 plain[100];\n"
        ".visible .shared .align 2 .b8 first[20];\n.visible .shared .align 1 .b8 second[256];\n"
        ".extern .shared .align 1 .b8 loose[];\n.extern .shared .align 128 .b8 strict[];\n"
        ".func f(.reg .b64 %out) { .reg .b32 %r0; .shared .align 16 .b8 callee[64];\n"
        PUT(20, "callee") "}\n"
        PTX_KERNEL(".shared .align 16 .b8 a[3]; .shared .align 16 .b8 b[2]; call f, (%out);\n"
        PUT(28, "strict") PUT(24, "loose") PUT(16, "plain") PUT(12, "b") PUT(8, "a")
        PUT(4, "second") PUT(0, "first"))};
    static const uint32_t expected[] = {1024, 1044, 1312, 1328, 1344, 1456, 1520, 1536};
    ptx_assert_words(&run, expected, COUNT(expected));
}
/* clang-format on */

static void describes_the_gpu_and_the_launch(void **state)
{
    (void)state;
    ptx_run run = {registers, .options.dynamic_shared_bytes = 56};
    ptx_assert_words(&run, (uint32_t[]){132, 64, 0x100, 0x500, 0, 0x120, 0x400, 0, 0}, 9);
    run.options = (dw_launch_config){.dynamic_shared_bytes = 5000, .explicit_cluster = 1};
    ptx_assert_words(&run, (uint32_t[]){132, 64, 0x1480, 0x1850, 0, 0x120, 0x400, 0, 1}, 9);
    ptx_assert_refused(PTX_KERNEL("mov.u32 %r0, %envreg7;"), "%envreg7");
}

static void opens_the_reserved_region(void **state)
{
    (void)state;
    ptx_assert_words(&(ptx_run){registers, .variant = 1}, (uint32_t[]){7}, 1);
    ptx_assert_findings(&(ptx_run){registers, .variant = 2}, "out-of-bounds @beyond");
}

static void gives_a_cooperative_grid_its_barrier(void **state)
{
    (void)state;
    ptx_run run = {registers, .variant = 3, .ctas = 20, .options.cooperative = 1};
    ptx_assert_words(&run, (uint32_t[]){400}, 1);
    run.ctas = 132 * 32 + 1;
    assert_int_equal(ptx_launch(&run, NULL, 0), DW_ERROR_INVALID_LAUNCH);
}

static void lets_time_pass(void **state)
{
    (void)state;
    ptx_assert_words(&(ptx_run){registers, .variant = 4, .threads = 2, .options.schedules = 2},
                     (uint32_t[]){2}, 1);
    assert_int_equal(dw_last_verdict(), DW_VERDICT_SAMPLED);
    ptx_assert_words(&(ptx_run){registers, .variant = 5, .threads = 2, .options.schedules = 4},
                     (uint32_t[]){1}, 1);
}

static void counts_on_across_launches(void **state)
{
    (void)state;
    uint64_t first[2];
    uint64_t second[2];
    assert_clean(ptx_launch(&(ptx_run){registers, .variant = 6}, first, sizeof first));
    assert_clean(ptx_launch(&(ptx_run){registers, .variant = 6}, second, sizeof second));
    assert_true(second[0] > first[0] && second[1] > first[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(lays_out_shared_memory_as_ptxas_does),
                                       cmocka_unit_test(describes_the_gpu_and_the_launch),
                                       cmocka_unit_test(opens_the_reserved_region),
                                       cmocka_unit_test(gives_a_cooperative_grid_its_barrier),
                                       cmocka_unit_test(lets_time_pass),
                                       cmocka_unit_test(counts_on_across_launches)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
