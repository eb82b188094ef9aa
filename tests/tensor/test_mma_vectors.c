/* mma against an H100's recorded outputs, both directly and from a kernel. docs/tensor-cores.md
 * describes the files. */
#include "testing.h"

#include "mma_kernel.h"

#include <stdio.h>

enum { RECORDS = 64 };

typedef struct recording {
    dw_mma_inputs in[RECORDS];
    uint32_t d[RECORDS][DW_WARP_SIZE][4];
} recording;

/* The emulator's hosts are little-endian, like the files. */
static void read_words(FILE *file, void *to, size_t count)
{
    assert_int_equal(fread(to, sizeof(uint32_t), count, file), count);
}

/* Registers that the form does not have are zero. */
static void load(recording *gpu, const char *path, dw_mma_form form)
{
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        fail_msg("cannot open %s", path);
        return;
    }
    memset(gpu, 0, sizeof *gpu);
    for (size_t i = 0; i < RECORDS; i++) {
        for (size_t lane = 0; lane < DW_WARP_SIZE; lane++) {
            read_words(file, gpu->in[i].a[lane], dw_mma_describe(form)->a_registers);
        }
        for (size_t lane = 0; lane < DW_WARP_SIZE; lane++) {
            read_words(file, gpu->in[i].b[lane], dw_mma_describe(form)->b_registers);
        }
        read_words(file, gpu->in[i].c, sizeof gpu->in[i].c / sizeof(uint32_t));
        read_words(file, gpu->d[i], sizeof gpu->d[i] / sizeof(uint32_t));
    }
    assert_int_equal(fgetc(file), EOF);
    fclose(file);
}

typedef void compute(dw_mma_form form, mma_record records[RECORDS]);

static void compute_directly(dw_mma_form form, mma_record records[RECORDS])
{
    for (size_t i = 0; i < RECORDS; i++) {
        dw_mma_compute(form, 90, &records[i].in, records[i].d);
    }
}

static void compute_in_a_kernel(dw_mma_form form, mma_record records[RECORDS])
{
    const size_t bytes = RECORDS * sizeof *records;
    const mma_args args = {form, dw_malloc(bytes)};
    const dw_launch_config config = dw_config(RECORDS, DW_WARP_SIZE);
    assert_int_equal(dw_memcpy_to_device(args.records, records, bytes), DW_OK);
    assert_int_equal(dw_launch(&compute_records, &config, &args), DW_OK);
    assert_int_equal(dw_memcpy_to_host(records, args.records, bytes), DW_OK);
    assert_int_equal(dw_free(args.records), DW_OK);
}

static void expect_by(compute *route, const char *how, dw_mma_form form, const recording *gpu)
{
    static mma_record records[RECORDS];
    for (size_t i = 0; i < RECORDS; i++) {
        records[i] = (mma_record){.in = gpu->in[i]};
    }
    route(form, records);
    for (size_t i = 0; i < RECORDS; i++) {
        for (uint32_t output = 0; output < DW_WARP_SIZE * 4; output++) {
            const uint32_t actual = records[i].d[output / 4][output % 4];
            const uint32_t expected = gpu->d[i][output / 4][output % 4];
            if (actual != expected) {
                fail_msg("%s, record %zu, lane %u, d[%u]: %#x, but the GPU gave %#x", how, i,
                         output / 4, output % 4, actual, expected);
            }
        }
    }
}

static void expect_recording(dw_mma_form form, const recording *gpu)
{
    expect_by(compute_directly, "directly", form, gpu);
    expect_by(compute_in_a_kernel, "in a kernel", form, gpu);
}

static void expect_file(dw_mma_form form, const char *path)
{
    static recording gpu;
    load(&gpu, path, form);
    expect_recording(form, &gpu);
}

static void m16n8k16_f16(void **state)
{
    (void)state;
    expect_file(DW_MMA_M16N8K16_F32_F16, VECTOR_DIRECTORY "/m16n8k16.f32.f16.bin");
}

static void m16n8k16_bf16(void **state)
{
    (void)state;
    expect_file(DW_MMA_M16N8K16_F32_BF16, VECTOR_DIRECTORY "/m16n8k16.f32.bf16.bin");
}

static void m16n8k16_e4m3(void **state)
{
    (void)state;
    expect_file(DW_MMA_M16N8K16_F32_E4M3, VECTOR_DIRECTORY "/m16n8k16.f32.e4m3.bin");
}

static void m16n8k32_e4m3(void **state)
{
    (void)state;
    expect_file(DW_MMA_M16N8K32_F32_E4M3, VECTOR_DIRECTORY "/m16n8k32.f32.e4m3.bin");
}

static void move_to_second_half(dw_mma_inputs *in)
{
    for (size_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        in->a[lane][2] = in->a[lane][0];
        in->a[lane][3] = in->a[lane][1];
        in->b[lane][1] = in->b[lane][0];
        in->a[lane][0] = in->a[lane][1] = in->b[lane][0] = 0;
    }
}

/* A half that is all zeros only adds +0. */
static void either_half_of_two_k16_is_a_k16(void **state)
{
    (void)state;
    static recording gpu;
    load(&gpu, VECTOR_DIRECTORY "/m16n8k16.f32.e4m3.bin", DW_MMA_M16N8K16_F32_E4M3);
    expect_recording(DW_MMA_M16N8K32_F32_E4M3_AS_TWO_K16, &gpu);
    for (size_t i = 0; i < RECORDS; i++) {
        move_to_second_half(&gpu.in[i]);
    }
    expect_recording(DW_MMA_M16N8K32_F32_E4M3_AS_TWO_K16, &gpu);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(m16n8k16_f16),
        cmocka_unit_test(m16n8k16_bf16),
        cmocka_unit_test(m16n8k16_e4m3),
        cmocka_unit_test(m16n8k32_e4m3),
        cmocka_unit_test(either_half_of_two_k16_is_a_k16),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
