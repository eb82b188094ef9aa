/* Descriptors that a differential case cannot try, since they draw a warning. */
#include "testing.h"

#include "tensor/wgmma_layout.h"

enum { PANEL = 9 };

/* The chunks that an H100 read for columns 72 to 79 of B, in units of 16 bytes. Each chunk held its
 * own number, and A was the identity. */
static const struct {
    uint64_t descriptor;
    bool transposed;
    uint32_t chunks[DW_PANEL_CHUNKS];
} late_starts[] = {
    {0x400600c400ce081f,
     false,
     {0xf06, 0xf01, 0xf0d, 0xf0a, 0xf14, 0xf13, 0xf1b, 0xf1c, 0xf22, 0xf25, 0xf29, 0xf2e, 0xf30,
      0xf37, 0xf3f, 0xf38}},
    {0x400600c400ce081f,
     true,
     {0x8ec, 0x8f5, 0x8fa, 0x903, 0x908, 0x911, 0x91e, 0x927, 0x9b1, 0x9be, 0x9c7, 0x9cc, 0x9d5,
      0x9da, 0x9e3, 0x9e8}},
    {0xc00401d10048019b,
     false,
     {0x11f4, 0x11f5, 0x11f6, 0x11f7, 0x11f9, 0x11f8, 0x11fb, 0x11fa, 0x11fd, 0x11fc, 0x11ff,
      0x11fe, 0x1200, 0x1201, 0x1202, 0x1203}},
    {0xc00401d10048019b,
     true,
     {0x2bd, 0x2bf, 0x2c0, 0x2c2, 0x2c4, 0x2c6, 0x2c9, 0x2cb, 0x48c, 0x48e, 0x491, 0x493, 0x495,
      0x497, 0x498, 0x49a}},
    {0x80060018018c057f,
     false,
     {0x654, 0x658, 0x65b, 0x65c, 0x65f, 0x661, 0x662, 0x665, 0x666, 0x66a, 0x669, 0x66e, 0x66d,
      0x673, 0x670, 0x677}},
    {0x80060018018c057f,
     true,
     {0x898, 0x89c, 0x8a1, 0x8a5, 0x8aa, 0x8ae, 0x8b3, 0x8b7, 0x8b3, 0x8b7, 0x8b8, 0x8bc, 0x8c1,
      0x8c5, 0x8ca, 0x8ce}},
};

static void a_late_start_reads_what_the_gpu_reads(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(late_starts); i++) {
        const dw_wgmma_matrix matrix =
            dw_wgmma_matrix_of(late_starts[i].descriptor, late_starts[i].transposed);
        uint32_t offsets[DW_PANEL_CHUNKS];
        dw_wgmma_locate_panel(&matrix, PANEL, offsets);
        for (size_t chunk = 0; chunk < DW_PANEL_CHUNKS; chunk++) {
            assert_int_equal(offsets[chunk], late_starts[i].chunks[chunk] * DW_CHUNK_BYTES);
        }
        assert_true(dw_wgmma_overruns_rows(&matrix, (PANEL + 1) * DW_PANEL_LINES));
    }
}

static void a_step_within_a_row_is_no_overrun(void **state)
{
    (void)state;
    const dw_wgmma_matrix along_k = {.start = 1024 + 96, .swizzle = DW_SWIZZLE_128};
    const dw_wgmma_matrix along_n = {.start = 64, .swizzle = DW_SWIZZLE_128, .transposed = true};
    assert_false(dw_wgmma_overruns_rows(&along_k, 256));
    assert_false(dw_wgmma_overruns_rows(&along_n, 32));
    assert_true(dw_wgmma_overruns_rows(&along_n, 40));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_late_start_reads_what_the_gpu_reads),
        cmocka_unit_test(a_step_within_a_row_is_no_overrun),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
