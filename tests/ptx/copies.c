/* cp.async, and bulk and tensor copies. Word i of `in` holds i + 1. */
#include "harness/ptx.h"

#define ON_BARRIER ".mbarrier::complete_tx::bytes"
#define WAIT                                                                                       \
    "{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [bar], 0; @!p bra again; }\n"
#define CLUSTER_SYNC "barrier.cluster.arrive; barrier.cluster.wait;\n"
#define SET_UP                                                                                     \
    ".shared .align 128 .b32 tile[64]; .shared .b64 bar; mbarrier.init.shared.b64 [bar], 1;\n"     \
    "createpolicy.fractional.L2::evict_first.b64 %rd9, 1.0; setp.eq.u32 %p1, %variant, 1;\n"
#define STORE_TILE(bytes)                                                                          \
    "cp.async.bulk.global.shared::cta.bulk_group.L2::cache_hint [%out], [tile], " #bytes           \
    ", %rd9;\n"                                                                                    \
    "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;\n"

static void cp_async_copies_and_fills(void **state)
{
    (void)state;
    static const char text[] = PTX_KERNEL(
        SET_UP "cp.async.ca.shared.global [tile], [%in], 4; /* @copy */\n"
               "cp.async.ca.shared::cta.global.L2::128B [tile + 4], [%in + 8], 4, %p1;\n"
               "not.pred %p2, %p1; cp.async.ca.shared.global [tile + 8], [%in], 8, %p2;\n"
               "cp.async.commit_group; mov.u32 %r1, 8;\n"
               "cp.async.cg.shared.global.L2::cache_hint [tile + 16], [%in + 16], 16, %r1, %rd9;\n"
               "cp.async.commit_group; @!%p1 cp.async.wait_group 1;\n"
               "ld.shared.u32 %r2, [tile]; st.global.u32 [%out + 48], %r2; /* @read */\n"
               "cp.async.wait_all; cp.async.cg.shared.global.L2::cache_hint [tile + 32], [%in], "
               "16, %rd9;\n"
               "cp.async.mbarrier.arrive.shared.b64 [bar];\n"
               "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [bar];\n" WAIT
               "fence.proxy.async;\n" STORE_TILE(48));
    ptx_assert_words(&(ptx_run){.text = text}, (uint32_t[]){1, 3, 0, 0, 5, 6, 0, 0, 1, 2, 3, 4, 1},
                     13);
    ptx_assert_findings(&(ptx_run){.text = text, .variant = 1},
                        "async-race @read @copy; ?uninitialized-read");
}

/* Rank 0 gathers a load of its own, a multicast, a copy and a sum from rank 1. */
static void bulk_copies_cross_a_cluster(void **state)
{
    (void)state;
    /* clang-format off */
    static const char text[] = PTX_KERNEL(
        SET_UP ".shared .align 16 .b32 source[4]; mov.u32 %r1, %cluster_ctarank;\n"
        "st.shared.v4.u32 [source], {20, 21, 22, 23}; st.shared.v4.u32 [tile + 48], {1, 1, 1, 1};\n"
        "setp.eq.u32 %p2, %r1, 0; selp.u32 %r2, 64, 16, %p2;\n"
        "mbarrier.arrive.expect_tx.shared.b64 _, [bar], %r2; fence.proxy.async;\n" CLUSTER_SYNC
        "@%p2 cp.async.bulk.prefetch.L2.global.L2::cache_hint [%in], 64, %rd9;\n"
        "@%p2 cp.async.bulk.shared::cta.global" ON_BARRIER " [tile], [%in], 16, [bar];\n"
        "@%p2 bra wait;\n"
        "mapa.shared::cluster.u32 %r3, tile, 0; mapa.shared::cluster.u32 %r4, bar, 0;\n"
        "@%p1 cp.async.bulk.shared::cta.global" ON_BARRIER " [%r3], [%in], 16, [%r4]; /* @cta */\n"
        "mov.u16 %h1, 3; cp.async.bulk.shared::cluster.global" ON_BARRIER
        ".multicast::cluster.L2::cache_hint [tile + 16], [%in + 32], 16, [bar], %h1, %rd9;\n"
        "cp.async.bulk.shared::cluster.shared::cta" ON_BARRIER " [%r3 + 32], [source], 16, [%r4];\n"
        "cp.reduce.async.bulk.shared::cluster.shared::cta" ON_BARRIER
        ".add.u32 [%r3 + 48], [source], 16, [%r4];\n"
        "wait: " WAIT "@!%p2 bra leave;\n" STORE_TILE(64)
        "cp.reduce.async.bulk.global.shared::cta.bulk_group.xor.b64 [%out], [source], 16;\n"
        "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;\n"
        "leave: " CLUSTER_SYNC);
    /* clang-format on */
    const uint32_t expected[] = {0x1 ^ 20, 0x2 ^ 21, 0x3 ^ 22, 0x4 ^ 23, 9,  10, 11, 12,
                                 20,       21,       22,       23,       21, 22, 23, 24};
    ptx_run run = {.text = text, .ctas = 2, .cluster = 2};
    ptx_assert_words(&run, expected, COUNT(expected));
    run.variant = 1;
    ptx_assert_findings(&run, "async-target @cta");
}

/* `in` begins with a map of a matrix. Its box is loaded from one place, stored at another, and then
 * added there. */
static void tensor_copies_take_coordinates(void **state)
{
    (void)state;
    enum { COLUMNS = 8, ROWS = 6, WORDS = COLUMNS * ROWS };
    /* clang-format off */
    static const char text[] = PTX_KERNEL(
        SET_UP "prefetch.tensormap [%in]; mov.u32 %r1, -1; mov.u32 %r2, 4;\n"
        "cp.async.bulk.prefetch.tensor.2d.L2.global.tile [%in, {0, 0}];\n"
        "mbarrier.arrive.expect_tx.shared.b64 _, [bar], 48;\n"
        "cp.async.bulk.tensor.2d.shared::cluster.global.tile" ON_BARRIER
        ".L2::cache_hint [tile], [%in, {%r2, %r1}], [bar], %rd9;\n" WAIT
        "@%p1 cp.async.bulk.tensor.1d.global.shared::cta.bulk_group"
        " [%in, {0}], [tile]; /* @rank */\n"
        "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%in, {0, 3}], [tile];\n"
        "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;\n"
        "cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.tile.bulk_group"
        " [%in, {0, 3}], [tile];\n"
        "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;\n");
    /* clang-format on */
    uint32_t words[WORDS];
    for (uint32_t i = 0; i < WORDS; i++) {
        words[i] = 100 + i;
    }
    uint32_t *matrix = device_words(WORDS);
    assert_int_equal(dw_memcpy_to_device(matrix, words, sizeof words), DW_OK);
    dw_tensor_map map;
    const dw_tensor_map_config config = dw_tensor_map_2d(DW_DATA_U32, matrix, COLUMNS, ROWS, 4, 3);
    assert_int_equal(dw_tensor_map_encode_tiled(&map, &config), DW_OK);
    ptx_run run = {.text = text, .input = &map, .input_bytes = sizeof map};
    ptx_assert_findings(&run, "");
    for (uint32_t i = 0; i < WORDS; i++) {
        const uint32_t row = i / COLUMNS;
        const uint32_t doubled = row == 3 ? 0 : 2 * (100 + i - 4 * COLUMNS + 4);
        assert_int_equal(read_word(matrix + i), row >= 3 && i % COLUMNS < 4 ? doubled : 100 + i);
    }
    run.variant = 1;
    ptx_assert_findings(&run, "tensor-map @rank");
    dw_free(matrix);
}

static void what_is_not_modelled_is_refused_by_name(void **state)
{
    (void)state;
    ptx_assert_refused(PTX_KERNEL("cp.async.bulk.tensor.3d.shared::cluster.global.im2col" ON_BARRIER
                                  " [%r1], [%in, {0, 0, 0}], [%r2], {%h1}; /* @refused */\n"),
                       "`.im2col` is not modelled");
    ptx_assert_refused(PTX_KERNEL("tensormap.replace.tile.rank.global.b1024.b32 [%in], 1;\n"),
                       "changing a tensor map");
    ptx_assert_refused(PTX_KERNEL("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic"
                                  ".release.gpu.sync.aligned [%in], [%r1], 128;\n"),
                       "changing a tensor map");
    ptx_assert_refused(PTX_KERNEL("multimem.st.global.f32 [%in], %f1;\n"), "several GPUs");
}

static void malformed_forms_are_refused(void **state)
{
    (void)state;
    ptx_assert_refused(PTX_KERNEL("cp.async.cg.shared.global [%r1], [%in], 8;\n"), "16 bytes");
    ptx_assert_refused(PTX_KERNEL("cp.async.ca.global.shared [%in], [%r1], 8;\n"), "only from");
    ptx_assert_refused(PTX_KERNEL("cp.async.wait_group %r1;\n"), "a constant");
    ptx_assert_refused(PTX_KERNEL("cp.async.bulk.global.global [%out], [%in], 16;\n"), "between");
    ptx_assert_refused(PTX_KERNEL("cp.async.bulk.global.shared::cta [%out], [%r1], 16;\n"),
                       "`.bulk_group`");
    ptx_assert_refused(PTX_KERNEL("cp.reduce.async.bulk.global.shared::cta.bulk_group.min.f32 "
                                  "[%out], [%r1], 16;\n"),
                       "no such reduction");
    ptx_assert_refused(PTX_KERNEL("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f16 "
                                  "[%out], [%r1], 16;\n"),
                       "`.noftz`");
    ptx_assert_refused(PTX_KERNEL("cp.async.bulk.prefetch.tensor.2d.L2.global [%in, {0}];\n"),
                       "needs 2");
    ptx_assert_refused(PTX_KERNEL("cp.async.bulk.prefetch.tensor.1d.L2.global [%in];\n"),
                       "coordinates");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(cp_async_copies_and_fills),
                                       cmocka_unit_test(bulk_copies_cross_a_cluster),
                                       cmocka_unit_test(tensor_copies_take_coordinates),
                                       cmocka_unit_test(what_is_not_modelled_is_refused_by_name),
                                       cmocka_unit_test(malformed_forms_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
