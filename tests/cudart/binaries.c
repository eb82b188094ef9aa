/* The readers of fat binaries and cubins. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "images.h"

#include <cmocka.h>

static void expect_ptx(const buffer *fatbin, uint32_t arch, const char *text)
{
    dw_image image;
    assert_int_equal(dw_fatbin_extract(bytes_of(fatbin), DW_IMAGE_PTX, arch, &image), DW_FATBIN_OK);
    assert_string_equal((const char *)image.data, text);
    assert_int_equal(image.bytes, strlen(text));
    free(image.data);
}

static uint32_t expect_refusal(dw_bytes fatbin, dw_image_kind kind, uint32_t arch,
                               dw_fatbin_status status)
{
    dw_image image;
    assert_int_equal(dw_fatbin_extract(fatbin, kind, arch, &image), status);
    assert_null(image.data);
    return image.arch;
}

static void chooses_the_best_ptx(void **state)
{
    (void)state;
    buffer fatbin = {0};
    add_image(&fatbin, DW_IMAGE_PTX, 1000, PLAIN, text_bytes("100"));
    add_image(&fatbin, DW_IMAGE_PTX, 900, PLAIN, text_bytes("90"));
    add_image(&fatbin, DW_IMAGE_CUBIN, 750, PLAIN, text_bytes("code"));
    add_image(&fatbin, DW_IMAGE_PTX, 901, PLAIN, text_bytes("90a"));
    add_image(&fatbin, DW_IMAGE_PTX, 800, PLAIN, text_bytes("80"));
    expect_ptx(&fatbin, 901, "90a");
    expect_ptx(&fatbin, 900, "90");
    expect_ptx(&fatbin, 890, "80");
    const dw_bytes all = bytes_of(&fatbin);
    assert_int_equal(expect_refusal(all, DW_IMAGE_PTX, 750, DW_FATBIN_OTHER_TARGET), 800);
    assert_int_equal(expect_refusal(all, DW_IMAGE_CUBIN, 800, DW_FATBIN_OTHER_TARGET), 750);
}

static void check_packing(uint32_t packing, bool is_built_in)
{
    static const char text[] = "ret; ret; ret; ret; ret; ret; ret; ret; ret; ret; ret; ret;";
    buffer fatbin = {0};
    add_image(&fatbin, DW_IMAGE_PTX, 900, packing, text_bytes(text));
    if (!is_built_in) {
        expect_refusal(bytes_of(&fatbin), DW_IMAGE_PTX, 900, DW_FATBIN_NO_DECODER);
        return;
    }
    expect_ptx(&fatbin, 900, text);
    static const struct {
        uint64_t stated;
        dw_fatbin_status status;
    } sizes[] = {{sizeof text, DW_FATBIN_MALFORMED},
                 {sizeof text - 2, DW_FATBIN_MALFORMED},
                 {DW_FATBIN_MOST_IMAGE_BYTES + 1, DW_FATBIN_TOO_LARGE}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        put(&fatbin, FIRST_ENTRY + 56, sizes[i].stated, 8);
        expect_refusal(bytes_of(&fatbin), DW_IMAGE_PTX, 900, sizes[i].status);
    }
}

static void unpacks(void **state)
{
    (void)state;
    uint32_t built_in = 0;
#ifdef DW_HAVE_LZ4
    built_in |= LZ4;
#endif
#ifdef DW_HAVE_ZSTD
    built_in |= ZSTD;
#endif
    check_packing(LZ4, (built_in & LZ4) != 0);
    check_packing(ZSTD, (built_in & ZSTD) != 0);
}

static void refuses_what_is_cut_short_or_too_large(void **state)
{
    (void)state;
    buffer fatbin = {0};
    add_image(&fatbin, DW_IMAGE_PTX, 900, PLAIN, text_bytes("ret;"));
    expect_refusal(bytes_of(&fatbin), DW_IMAGE_CUBIN, 900, DW_FATBIN_NO_IMAGE);
    for (size_t count = 0; count < fatbin.count; count++)
        expect_refusal((dw_bytes){fatbin.data, count}, DW_IMAGE_PTX, 900, DW_FATBIN_MALFORMED);
    put(&fatbin, FIRST_ENTRY + 8, UINT64_MAX - 63, 8);
    expect_refusal(bytes_of(&fatbin), DW_IMAGE_PTX, 900, DW_FATBIN_MALFORMED);
    put(&fatbin, 8, UINT64_MAX, 8);
    expect_refusal(bytes_of(&fatbin), DW_IMAGE_PTX, 900, DW_FATBIN_TOO_LARGE);
}

static void reads_a_kernels_usage(void **state)
{
    (void)state;
    const dw_cubin_usage written = {168, 24, 3};
    const buffer cubin = make_cubin(written);
    dw_cubin_usage usage = {0};
    assert_true(dw_cubin_find(bytes_of(&cubin), "store", &usage));
    assert_memory_equal(&usage, &written, sizeof usage);
    assert_false(dw_cubin_find(bytes_of(&cubin), "stor", &usage));
    for (size_t count = 0; count < cubin.count; count++)
        assert_false(dw_cubin_find((dw_bytes){cubin.data, count}, "store", &usage));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(chooses_the_best_ptx),
                                       cmocka_unit_test(unpacks),
                                       cmocka_unit_test(refuses_what_is_cut_short_or_too_large),
                                       cmocka_unit_test(reads_a_kernels_usage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
