/* wgmma, in a kernel, against an H100's recorded outputs. docs/wgmma.md describes the files. */
#include "testing.h"

#include <drywarp/drywarp.h>

#include <stdio.h>

enum { RECORDS = 16 };

typedef struct record {
    uint32_t a[DW_WARPGROUP_SIZE][4];
    uint32_t b[DW_WARP_SIZE][2];
    float c[DW_WARPGROUP_SIZE][4];
    uint32_t d[DW_WARPGROUP_SIZE][4];
} record;

typedef struct record_args {
    dw_wgmma_form form;
    record *records;
} record_args;

typedef struct tile {
    alignas(16) uint32_t halves[2][DW_WARP_SIZE];
} tile;

/* Leaves D in place of C. */
DW_KERNEL_WITH_SHARED(multiply_records, record_args, args, tile, shared)
{
    record *own = &args->records[dw_ctaid().x];
    const uint32_t thread = dw_linear_tid();
    if (thread < DW_WARP_SIZE) {
        shared->halves[0][thread] = own->b[thread][0];
        shared->halves[1][thread] = own->b[thread][1];
    }
    dw_fence_proxy_async();
    dw_syncthreads();
    const uint64_t b = dw_wgmma_descriptor(shared, sizeof shared->halves[0], 0, DW_SWIZZLE_NONE);
    const uint32_t *a = own->a[thread];
    float *d = own->c[thread];
    dw_wgmma_fence();
    switch (args->form) {
    case DW_WGMMA_F32_F16: dw_wgmma_rs(DW_WGMMA_F32_F16, 8, d, a, b, true); break;
    case DW_WGMMA_F32_BF16: dw_wgmma_rs(DW_WGMMA_F32_BF16, 8, d, a, b, true); break;
    case DW_WGMMA_F32_E4M3_E4M3: dw_wgmma_rs(DW_WGMMA_F32_E4M3_E4M3, 8, d, a, b, true); break;
    default: dw_wgmma_rs(DW_WGMMA_F32_E5M2_E5M2, 8, d, a, b, true); break;
    }
    dw_wgmma_commit_group();
    dw_wgmma_wait_group(0);
}

static void expect_file(dw_wgmma_form form, const char *path)
{
    static record records[RECORDS];
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        fail_msg("cannot open %s", path);
        return;
    }
    assert_int_equal(fread(records, sizeof *records, RECORDS, file), RECORDS);
    assert_int_equal(fgetc(file), EOF);
    fclose(file);

    const record_args args = {form, dw_malloc(sizeof records)};
    const dw_launch_config config = dw_config(RECORDS, DW_WARPGROUP_SIZE);
    assert_int_equal(dw_memcpy_to_device(args.records, records, sizeof records), DW_OK);
    assert_int_equal(dw_launch(&multiply_records, &config, &args), DW_OK);
    assert_int_equal(dw_memcpy_to_host(records, args.records, sizeof records), DW_OK);
    assert_int_equal(dw_free(args.records), DW_OK);
    for (size_t i = 0; i < RECORDS; i++) {
        assert_memory_equal(records[i].c, records[i].d, sizeof records[i].d);
    }
}

static void sixteen_bit_forms(void **state)
{
    (void)state;
    expect_file(DW_WGMMA_F32_F16, VECTOR_DIRECTORY "/m64n8k16.f32.f16.bin");
    expect_file(DW_WGMMA_F32_BF16, VECTOR_DIRECTORY "/m64n8k16.f32.bf16.bin");
}

static void eight_bit_forms(void **state)
{
    (void)state;
    expect_file(DW_WGMMA_F32_E4M3_E4M3, VECTOR_DIRECTORY "/m64n8k32.f32.e4m3.bin");
    expect_file(DW_WGMMA_F32_E5M2_E5M2, VECTOR_DIRECTORY "/m64n8k32.f32.e5m2.bin");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sixteen_bit_forms),
        cmocka_unit_test(eight_bit_forms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
