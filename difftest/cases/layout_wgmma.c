/* The layouts of wgmma in registers and in shared memory, as layout_probe.h finds them. */
#include "layout_probe.h"
#include "wgmma_kernels.h"

enum { N = 24 };

/* A kernel's variant is the form, or else n, times WAYS, plus one of these. */
enum { IN_REGISTERS, IN_SHARED, TRANSPOSED, WAYS };

typedef struct probe_tiles {
    alignas(1024) uint32_t a[64 * 128 / 4];
    uint32_t b[256 * 32 / 4];
} probe_tiles;

typedef struct probe_operands {
    uint64_t a, b;
    uint32_t a_registers[4];
    const void *c;
    void *d;
} probe_operands;

DW_DEVICE uint64_t fill_probe_tile(uint32_t *tile, const probe_tile *shape, const uint32_t *piece)
{
    const uint32_t words = shape->words;
    memcpy(&tile[(size_t)dw_linear_tid() * words], piece, words * sizeof *piece);
    return dw_wgmma_descriptor(tile, shape->leading_bytes, shape->stride_bytes,
                               (dw_swizzle)shape->swizzle);
}

DW_DEVICE probe_operands take_probe(const case_args *args, probe_tiles *tiles)
{
    const probe_tile *shapes = (const probe_tile *)case_in(args);
    const uint32_t *a = (const uint32_t *)&shapes[2];
    const uint32_t *b = a + shapes[0].words;
    const probe_operands ready = {fill_probe_tile(tiles->a, &shapes[0], a),
                                  fill_probe_tile(tiles->b, &shapes[1], b),
                                  {a[0], a[1], a[2], a[3]},
                                  b + shapes[1].words,
                                  case_out(args)};
    publish_operands();
    return ready;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): types and labels cannot stand in parentheses */
#define PROBE(variant, form, type, n, wgmma)                                                       \
    case variant: {                                                                                \
        type d[DW_WGMMA_ACCUMULATORS(form, n)];                                                    \
        memcpy(d, __builtin_assume_aligned(in.c, 4), sizeof d);                                    \
        dw_wgmma_pin(in.a_registers, 4);                                                           \
        WGMMA_ALONE(d, wgmma);                                                                     \
        memcpy(__builtin_assume_aligned(in.d, 4), d, sizeof d);                                    \
        break;                                                                                     \
    }

#define PROBE_KERNEL(name, cases)                                                                  \
    DW_KERNEL_WITH_SHARED(name, case_args, args, probe_tiles, tiles)                               \
    {                                                                                              \
        if (!dw_target_has_wgmma()) {                                                              \
            return;                                                                                \
        }                                                                                          \
        probe_operands in = take_probe(args, tiles);                                               \
        switch (args->variant) {                                                                   \
            cases default : break;                                                                 \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define FROM_REGISTERS(variant, form, type, n)                                                     \
    PROBE((variant)*WAYS + IN_REGISTERS, form, type, n,                                            \
          dw_wgmma_rs(form, n, d, in.a_registers, in.b, true))
#define FROM_SHARED(way, form, type, modifiers)                                                    \
    PROBE((form)*WAYS + (way), form, type, N,                                                      \
          dw_wgmma_ss_explicit(form, N, d, in.a, in.b, true, modifiers))

/* X(form, D's type, k). Those that can be transposed come first. */
/* clang-format off */
#define HALF_FORMS(X) X(F32_BF16, float, 16) X(F16_F16, uint32_t, 16) X(F32_F16, float, 16)
#define FORMS(X)                                                                                   \
    HALF_FORMS(X) X(F32_TF32, float, 8) X(S32_U8_S8, int32_t, 32)                                  \
    X(S32_S8_S8, int32_t, 32) X(S32_S8_U8, int32_t, 32) X(S32_U8_U8, int32_t, 32)                  \
    X(F32_E4M3_E4M3, float, 32) X(F32_E4M3_E5M2, float, 32) X(F32_E5M2_E4M3, float, 32)            \
    X(F32_E5M2_E5M2, float, 32) X(F16_E4M3_E4M3, uint32_t, 32) X(F16_E4M3_E5M2, uint32_t, 32)      \
    X(F16_E5M2_E4M3, uint32_t, 32) X(F16_E5M2_E5M2, uint32_t, 32) X(S32_B1_AND_POPC, int32_t, 256)
/* clang-format on */

#define BOTH_WAYS(form, type, k)                                                                   \
    FROM_REGISTERS(DW_WGMMA_##form, DW_WGMMA_##form, type, N)                                      \
    FROM_SHARED(IN_SHARED, DW_WGMMA_##form, type, 0)
#define TRANSPOSING(form, type, k)                                                                 \
    FROM_SHARED(TRANSPOSED, DW_WGMMA_##form, type, DW_WGMMA_TRANSPOSE_A | DW_WGMMA_TRANSPOSE_B)
#define F32_WITH_N(form, n) FROM_REGISTERS(n, form, float, n)
#define F16_WITH_N(form, n) FROM_REGISTERS(n, form, uint32_t, n)
#define S32_WITH_N(form, n) FROM_REGISTERS(n, form, int32_t, n)

/* NOLINTBEGIN(readability-function-size): form and n are constants, so each needs its own call */
PROBE_KERNEL(probe_wgmma_forms, FORMS(BOTH_WAYS) HALF_FORMS(TRANSPOSING))
PROBE_KERNEL(probe_wgmma_f32_n, FLOAT_N(F32_WITH_N, DW_WGMMA_F32_F16))
PROBE_KERNEL(probe_wgmma_f16_n, FLOAT_N(F16_WITH_N, DW_WGMMA_F16_F16))
PROBE_KERNEL(probe_wgmma_s32_n, INTEGER_N(S32_WITH_N, DW_WGMMA_S32_S8_S8))
/* NOLINTEND(readability-function-size) */

typedef struct probed_form {
    const char *types;
    uint32_t number, k;
} probed_form;

#define ROW(form, type, k) {#form, DW_WGMMA_##form, k},
static const probed_form probed_forms[] = {FORMS(ROW)};

enum { FORM_COUNT = CASE_LENGTH(probed_forms), HALF_COUNT = 3, SWIZZLES = 4 };

static void probe_form(case_context *test, uint32_t index, uint32_t way, dw_swizzle swizzle)
{
    const probed_form *form = &probed_forms[index];
    const char *tile = case_text(test, ".swizzle%u%s", dw_swizzle_width(swizzle),
                                 way == TRANSPOSED ? ".trans" : "");
    probe_layouts(test, &probe_wgmma_forms, form->number * WAYS + way,
                  case_text(test, "m64n%dk%u.%s", N, form->k, form->types),
                  way == IN_REGISTERS ? "A" : case_text(test, "A%s", tile),
                  case_text(test, "B%s", tile));
}

CASE_BULK(layout_wgmma_registers, FORM_COUNT, 1)
{
    probe_form(test, batch, IN_REGISTERS, DW_SWIZZLE_NONE);
}

CASE_BULK(layout_wgmma_swizzles, FORM_COUNT *SWIZZLES, 1)
{
    probe_form(test, batch / SWIZZLES, IN_SHARED, (dw_swizzle)(DW_SWIZZLE_128 - batch % SWIZZLES));
}

CASE_BULK(layout_wgmma_transposed, HALF_COUNT *SWIZZLES, 1)
{
    probe_form(test, batch / SWIZZLES, TRANSPOSED, (dw_swizzle)(DW_SWIZZLE_128 - batch % SWIZZLES));
}

/* With each type of D. */
CASE_BULK(layout_wgmma_every_n, 256 / 8 * 3, 1)
{
    const dw_kernel *kernels[] = {&probe_wgmma_f32_n, &probe_wgmma_f16_n, &probe_wgmma_s32_n};
    const char *const rest[] = {"k16.f32.f16", "k16.f16.f16", "k32.s32.s8"};
    const uint32_t n = 8 * (batch / 3 + 1);
    if (batch % 3 < 2 || DW_WGMMA_HAS_N(DW_WGMMA_S32_S8_S8, n)) {
        probe_layouts(test, kernels[batch % 3], n * WAYS + IN_REGISTERS,
                      case_text(test, "m64n%u%s", n, rest[batch % 3]), "A", "B");
    }
}
