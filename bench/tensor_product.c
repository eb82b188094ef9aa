/* The tensor cores' arithmetic on normal(0,1) inputs: the vector path against the scalar code. */
#include "bench.h"
#include "measure.h"

#include "engine/random.h"
#include "tensor/convert.h"
#include "tensor/datapath.h"
#include "tensor/mma.h"
#include "tensor/vector.h"

#include <drywarp/drywarp.h>

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { TRIALS = 9, WARPS = 32, WIDE_M = 64, WIDE_N = 256 };

static const double trial_seconds = 0.02;

/* The machine's other load does not count. */
static double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Twelve uniform numbers add up to nearly normal(6,1). Integers are uniform. */
static uint32_t draw(dw_element type)
{
    static uint64_t state = 1;
    const dw_element_info *info = &dw_elements[type];
    if (info->format == NULL) {
        return dw_random_below(&state, UINT32_MAX) >> (32 - info->bits);
    }
    float sum = -6;
    for (int i = 0; i < 12; i++) {
        sum += (float)dw_random_below(&state, 1U << 24) * 0x1p-24F;
    }
    return dw_convert(info->format, &dw_format_f32, DW_CVT_RN, dw_float_as_uint(sum))
           << (info->bits - info->format->bits);
}

static void fill(dw_element type, uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        words[i] = 0;
        for (uint32_t at = 0; at < 32; at += dw_elements[type].bits) {
            words[i] |= draw(type) << at;
        }
    }
}

/* Both of these hold the vector path's copy first, and then the scalar code's. */
static dw_mma_registers warps[2][WARPS];
static uint32_t wide_d[2][WIDE_M * WIDE_N];

static dw_line wide_lines[WIDE_M + WIDE_N];
static uint32_t wide_c[WIDE_M * WIDE_N];

typedef void workload(dw_mma_form form, bool scalar);

static void run_warps(dw_mma_form form, bool scalar)
{
    for (size_t i = 0; i < WARPS; i++) {
        (scalar ? dw_mma_compute_scalar : dw_mma_compute)(form, 90, &warps[scalar][i]);
    }
}

/* The arithmetic of the widest wgmma on the form's types, decoding included. */
static void run_wide(dw_mma_form form, bool scalar)
{
    static dw_panel panels[(WIDE_M + WIDE_N) / DW_PANEL_LINES];
    const dw_mma_info *info = dw_mma_describe(form);
    const dw_element type = info->types[DW_MMA_A];
    const dw_dot_rules *dot = dw_datapath(90, type, info->types[DW_MMA_D]);
    const dw_product_rules rules = {dot != NULL ? DW_SUM_FUSED : DW_SUM_WRAPPING, info->k, dot,
                                    false, scalar};
    memcpy(wide_d[scalar], wide_c, sizeof wide_c);
    dw_decode_panels(&rules, (dw_factor){type, false}, wide_lines, WIDE_M + WIDE_N, panels);
    dw_multiply_panels(&rules, panels, WIDE_M, &panels[WIDE_M / DW_PANEL_LINES], WIDE_N,
                       wide_d[scalar]);
}

static double nanoseconds_of(workload *work, dw_mma_form form, bool scalar)
{
    const double start = thread_seconds();
    double elapsed = 0;
    uint32_t runs = 0;
    for (; elapsed < trial_seconds; runs++) {
        work(form, scalar);
        elapsed = thread_seconds() - start;
    }
    return elapsed * 1e9 / runs;
}

/* Prints the times of one of the workload's `parts`, and returns the speed-up. */
static double compare(workload *work, dw_mma_form form, const char *shape, uint32_t parts)
{
    double vector[TRIALS];
    double scalar[TRIALS];
    for (size_t trial = 0; trial < TRIALS; trial++) {
        vector[trial] = nanoseconds_of(work, form, false) / parts;
        scalar[trial] = nanoseconds_of(work, form, true) / parts;
    }
    const dw_mma_info *info = dw_mma_describe(form);
    const double times[] = {median(vector, TRIALS), median(scalar, TRIALS)};
    for (size_t i = 0; i < 2; i++) {
        char what[64];
        snprintf(what, sizeof what, "%sk%u %s, %s", shape, info->k,
                 dw_elements[info->types[DW_MMA_A]].name,
                 i == 0 ? dw_host_vector_path()->name : "scalar");
        print_figure(what, times[i], "ns");
    }
    return times[1] / times[0];
}

static void draw_inputs(const dw_mma_info *info)
{
    for (size_t i = 0; i < WARPS; i++) {
        for (dw_mma_operand operand = DW_MMA_A; operand <= DW_MMA_C; operand++) {
            for (uint32_t word = 0; word < info->words[operand]; word++) {
                fill(info->types[operand], warps[0][i].operands[operand][word], DW_WARP_SIZE);
            }
        }
    }
    memcpy(warps[1], warps[0], sizeof warps[0]);
    for (size_t i = 0; i < WIDE_M + WIDE_N; i++) {
        fill(info->types[DW_MMA_A], wide_lines[i].words, DW_LINE_WORDS);
    }
    fill(info->types[DW_MMA_C], wide_c, sizeof wide_c / sizeof *wide_c);
}

bool bench_tensor_product(void)
{
    static const dw_mma_form forms[] = {DW_MMA_M16N8K16_F32_F16, DW_MMA_M16N8K16_F32_BF16,
                                        DW_MMA_M16N8K8_F32_TF32, DW_MMA_M16N8K32_F32_E4M3,
                                        DW_MMA_M16N8K32_S32_S8};
    if (dw_host_vector_path() == NULL) {
        puts("  this processor has no vector path");
        return true;
    }
    bool passed = true;
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        draw_inputs(dw_mma_describe(forms[i]));
        const double speed_up = compare(run_warps, forms[i], "m16n8", WARPS);
        if (forms[i] == DW_MMA_M16N8K16_F32_F16) {
            passed &= print_at_least("speed-up", speed_up, "times", 25);
        }
        compare(run_wide, forms[i], "m64n256", 1);
        if (memcmp(warps[0], warps[1], sizeof warps[0]) != 0 ||
            memcmp(wide_d[0], wide_d[1], sizeof wide_d[0]) != 0) {
            fprintf(stderr, "the paths disagree on %s\n", dw_mma_describe(forms[i])->name);
            passed = false;
        }
    }
    return passed;
}
