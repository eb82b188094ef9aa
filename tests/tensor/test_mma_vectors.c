/* mma against an H100's recorded outputs: by each path, and from a kernel. docs/tensor-cores.md
 * describes the files. */
#include "testing.h"

#include "mma_kernel.h"

#include <stdio.h>

enum { FAMILIES = 16, MOST_RECORDS = 64 };

typedef struct recording {
    size_t count;
    dw_mma_registers records[MOST_RECORDS];
} recording;

typedef struct vector_file {
    const char *path;
    dw_mma_form form;
} vector_file;

static const vector_file files[] = {
    {VECTOR_DIRECTORY "/m16n8k16.f32.e4m3.bin", DW_MMA_M16N8K16_F32_E4M3},
    {VECTOR_DIRECTORY "/m16n8k16.f32.f16.bin", DW_MMA_M16N8K16_F32_F16},
    {VECTOR_DIRECTORY "/m16n8k16.f32.bf16.bin", DW_MMA_M16N8K16_F32_BF16},
    {VECTOR_DIRECTORY "/m16n8k16.f16.f16.bin", DW_MMA_M16N8K16_F16_F16},
    {VECTOR_DIRECTORY "/m16n8k32.f32.e4m3.bin", DW_MMA_M16N8K32_F32_E4M3},
    {VECTOR_DIRECTORY "/m16n8k32.f32.e5m2.bin", DW_MMA_M16N8K32_F32_E5M2},
    {VECTOR_DIRECTORY "/m16n8k8.f32.f16.bin", DW_MMA_M16N8K8_F32_F16},
    {VECTOR_DIRECTORY "/m16n8k8.f32.tf32.bin", DW_MMA_M16N8K8_F32_TF32},
};

/* The emulator's hosts are little-endian, like the files. */
static void read_record(FILE *file, const dw_mma_info *info, dw_mma_registers *to)
{
    const dw_mma_operand order[] = {DW_MMA_A, DW_MMA_B, DW_MMA_C, DW_MMA_D};
    for (const dw_mma_operand *operand = order; operand < order + COUNT(order); operand++) {
        const uint32_t words = info->words[*operand];
        for (uint32_t i = 0; i < DW_WARP_SIZE * words; i++) {
            uint32_t *word = &to->operands[*operand][i % words][i / words];
            assert_int_equal(fread(word, sizeof *word, 1, file), 1);
        }
    }
}

/* Registers that the form does not have are zero. */
static void load(recording *gpu, const vector_file *source)
{
    FILE *file = fopen(source->path, "rb");
    if (file == NULL) {
        fail_msg("cannot open %s", source->path);
        return;
    }
    memset(gpu, 0, sizeof *gpu);
    while (ungetc(fgetc(file), file) != EOF) {
        assert_true(gpu->count < MOST_RECORDS);
        read_record(file, dw_mma_describe(source->form), &gpu->records[gpu->count++]);
    }
    fclose(file);
    assert_true(gpu->count >= FAMILIES);
}

typedef void compute(dw_mma_form form, recording *subject);

static void compute_directly(dw_mma_form form, recording *subject)
{
    for (size_t i = 0; i < subject->count; i++) {
        dw_mma_compute(form, 90, &subject->records[i]);
    }
}

static void compute_in_scalars(dw_mma_form form, recording *subject)
{
    for (size_t i = 0; i < subject->count; i++) {
        dw_mma_compute_scalar(form, 90, &subject->records[i]);
    }
}

static void compute_in_a_kernel(dw_mma_form form, recording *subject)
{
    const size_t bytes = subject->count * sizeof *subject->records;
    const mma_args args = {form, dw_malloc(bytes)};
    const dw_launch_config config = dw_config((uint32_t)subject->count, DW_WARP_SIZE);
    assert_int_equal(dw_memcpy_to_device(args.records, subject->records, bytes), DW_OK);
    assert_int_equal(dw_launch(&compute_records, &config, &args), DW_OK);
    assert_int_equal(dw_memcpy_to_host(subject->records, args.records, bytes), DW_OK);
    assert_int_equal(dw_free(args.records), DW_OK);
}

static void expect_by(compute *route, const char *how, dw_mma_form form, const recording *gpu)
{
    static recording own;
    own = *gpu;
    for (size_t i = 0; i < own.count; i++) {
        memset(own.records[i].operands[DW_MMA_D], 0xCD, sizeof own.records[i].operands[DW_MMA_D]);
    }
    route(form, &own);
    const dw_mma_info *info = dw_mma_describe(form);
    for (size_t i = 0; i < own.count; i++) {
        for (uint32_t output = 0; output < DW_WARP_SIZE * info->words[DW_MMA_D]; output++) {
            const uint32_t word = output / DW_WARP_SIZE;
            const uint32_t lane = output % DW_WARP_SIZE;
            const uint32_t actual = own.records[i].operands[DW_MMA_D][word][lane];
            const uint32_t expected = gpu->records[i].operands[DW_MMA_D][word][lane];
            if (actual != expected) {
                fail_msg("%s %s, record %zu, lane %u, d[%u]: %#x, but the GPU gave %#x", info->name,
                         how, i, lane, word, actual, expected);
            }
        }
    }
}

static void expect_recording(dw_mma_form form, const recording *gpu)
{
    expect_by(compute_directly, "directly", form, gpu);
    expect_by(compute_in_scalars, "in scalars", form, gpu);
    expect_by(compute_in_a_kernel, "in a kernel", form, gpu);
}

static void every_file_matches(void **state)
{
    (void)state;
    static recording gpu;
    for (size_t i = 0; i < COUNT(files); i++) {
        load(&gpu, &files[i]);
        expect_recording(files[i].form, &gpu);
    }
}

static void move_up(dw_warp_word *operand, size_t words)
{
    memcpy(&operand[words], operand, words * sizeof *operand);
    memset(operand, 0, words * sizeof *operand);
}

/* A half that is all zeros only adds +0. */
static void either_half_of_two_k16_is_a_k16(void **state)
{
    (void)state;
    static recording gpu;
    load(&gpu, &files[0]);
    expect_recording(DW_MMA_M16N8K32_F32_E4M3_AS_TWO_K16, &gpu);
    for (size_t i = 0; i < gpu.count; i++) {
        move_up(gpu.records[i].operands[DW_MMA_A], 2);
        move_up(gpu.records[i].operands[DW_MMA_B], 1);
    }
    expect_recording(DW_MMA_M16N8K32_F32_E4M3_AS_TWO_K16, &gpu);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_matches),
        cmocka_unit_test(either_half_of_two_k16_is_a_k16),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
